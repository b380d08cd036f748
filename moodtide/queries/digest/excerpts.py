"""Cuts a post down to a quotation that names no account."""

import re
import unicodedata
from collections.abc import Collection

from schemas.formats.folding import simplify
from streams.text.cleaning import HASHTAG, visible, without_boilerplate
from streams.text.credits import without_credits

LENGTH = 150  # characters
_READ = 5000
_LEAD_IN = 40  # characters before a phrase that lies too deep for an excerpt from the start
_MASK = "@…"
# Wider than what scoring drops, since half a name that is left over still names someone.
_ACCOUNT = re.compile(r"@[\w·.-]+")
_CARD = re.compile(r"([\w·.-]{1,40})的(?:微博(?:视频|直播|音频|图片|投票)|秒拍视频)(?!\w)")
_NOT_HAN = re.compile(r"[^\u3400-\u9fff]")
_SENTENCE_END = re.compile(r"[。！？!?；;།]")


def quotable(title: str, text: str) -> str:
    """As it was written, less accounts, bylines, links, Weibo's notices and outer hashtags."""
    written = f"【{title}】{text}" if title and text else title or text
    written = written[:_READ]
    plain = comparable(written)
    kept = without_credits(without_boilerplate(_without_cards(plain)))
    kept = _without_outer_hashtags(_ACCOUNT.sub("@", kept))
    return " ".join(_as_written(kept, plain, written).replace("@", _MASK).split())


def masked(text: str) -> str:
    """For words that were taken from posts, and are not a quotation."""
    return _ACCOUNT.sub(_MASK, text)


def excerpt(text: str, phrases: Collection[str] = (), length: int = LENGTH) -> str:
    """From its start, or from shortly before the first of the phrases if it would lose that."""
    if len(text) <= length:
        return text
    plain = comparable(text).lower()
    places = [at + len(phrase) for phrase in phrases if (at := plain.find(phrase)) >= 0]
    start = 0
    if (found := min(places, default=0)) > length:
        ends = [end.end() for end in _SENTENCE_END.finditer(text, found - 2 * length // 3, found)]
        start = _whole(text, ends[-1] if ends else found - _LEAD_IN)
    end = _whole(text, start + length)
    if end < len(text):
        ends = [
            stop.end() for stop in _SENTENCE_END.finditer(text, max(found, end - _LEAD_IN), end)
        ]
        end = ends[-1] if ends else end
    return ("…" if start else "") + text[start:end].strip() + ("…" if end < len(text) else "")


def comparable(text: str) -> str:
    """As `simplify`, but character for character, so that places in it are places in the text."""
    forms = {sign: unicodedata.normalize("NFKC", sign) for sign in set(_NOT_HAN.findall(text))}
    plain = text.translate({ord(sign): form for sign, form in forms.items() if len(form) == 1})
    return "".join(
        simple if len(simple := simplify(run)) == len(run) else run
        for run in re.split(r"([\u3400-\u9fff]+)", plain)
    )


def _without_cards(text: str) -> str:
    """A video's card names its owner, and the name may stand alone elsewhere too."""
    for owner in set(_CARD.findall(text)):
        text = re.sub(rf"(?<!\S){re.escape(owner)}(?!\S)", " ", text)
    return _CARD.sub(" ", text)


def _without_outer_hashtags(text: str) -> str:
    """A post of nothing but hashtags keeps them."""
    pieces = HASHTAG.split(text)  # words and hashtags in turn
    said = [at for at in range(0, len(pieces), 2) if pieces[at].strip(" \n|./")]
    if not said:
        return text
    inner = enumerate(pieces[said[0] : said[-1] + 1])
    return "".join(f"#{piece}#" if at % 2 else piece for at, piece in inner)


def _as_written(kept: str, plain: str, written: str) -> str:
    """What is kept of `plain` gets its traditional characters and full-width marks back."""
    signs, place = [], 0
    for sign in visible(kept):
        if sign.isspace() or sign in "@#" or (at := plain.find(sign, place)) < 0:
            signs.append(sign)
        else:
            signs.append(written[at])
            place = at + 1
    return "".join(signs)


def _whole(text: str, place: int) -> int:
    """A cut before a vowel sign or a subjoined letter would break a Tibetan stack."""
    while place < len(text) and unicodedata.category(text[place]).startswith("M"):
        place += 1
    return place
