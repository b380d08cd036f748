"""The one judge of whether a text holds a phrase, for watches, searches and focused crawls."""

import re
from collections.abc import Callable, Iterable, Sequence

from schemas.formats import tibetan
from schemas.formats.folding import comparable, fold
from schemas.settings.watches import ALL, Kind, Watch

# Whether `text[start:end]` is no mere piece of the Chinese words that it touches.
WordTest = Callable[[str, int, int], bool]

HAN = "\u3400-\u9fff"
# Chinese needs no space after a link, so it ends before an emoticon, a hashtag or a mention.
LINK = re.compile(
    r"(?:https?://|(?<![A-Za-z]))t\.cn/[A-Za-z0-9]+"
    r'|(?:https?://|(?<![A-Za-z])www\.)(?:[!"$-?A-Z\\^-~]|[#@](?=[!-~]))+'
    r"|(?<![A-Za-z0-9._-])[A-Za-z0-9._-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z]{2,20}){1,3}"
)
# Weibo writes these by itself: links, and the names in a chain of reposts or replies.
_ADDRESS = re.compile(rf"{LINK.pattern}|(?:// ?|回复)@[\w·-]{{1,30}} ?:")
_HINT_OF_ADDRESS = re.compile(r"@|://|www\.|t\.cn/")
_MARK_OF_ADDRESS = re.compile("[./@]")  # in a phrase, which may be a mere piece of one
_LETTER = "[a-zß-öø-ɏ\u0300-\u036f\u0386-\u04ff\u1e00-\u1eff]"  # with Greek and Cyrillic
# Some write a space where the script changes, as in 小米 SU 7, and some write none.
_SEAM = re.compile(rf"(?<=[{HAN}])(?=[a-z0-9])|(?<=[a-z])(?=[{HAN}0-9])|(?<=[0-9])(?=[{HAN}a-z])")
ALIKE_MARKS = ("'‘’", "·•‧・", '"“”')  # within each group, any one stands for the others
_LOOK_ALIKES = [re.compile(f"[{marks}]") for marks in ALIKE_MARKS]


def watched_text(title: str, text: str, quoted: str) -> str:
    """What watches and searches are matched in. Each part has been through `simplify`."""
    return f"{title}\n{text}\n{quoted}"


class Phrases:
    """Finds any one of these folded phrases in a text that has been through `comparable`."""

    def __init__(self, phrases: Iterable[str], is_whole: WordTest | None = None) -> None:
        patterns = {phrase: _pattern(phrase) for phrase in phrases}
        # Without the tests of what stands beside a phrase, a search is several times as quick.
        self._any = re.compile("|".join(patterns.values()))
        self._each = [
            (re.compile(_unbroken(phrase, pattern)), bool(_MARK_OF_ADDRESS.search(phrase)))
            for phrase, pattern in patterns.items()
        ]
        self._is_whole = is_whole

    def are_in(self, text: str) -> bool:
        if not self._any.search(text):
            return False
        prose = _ADDRESS.sub("\n", text) if _HINT_OF_ADDRESS.search(text) else text
        return any(
            not self._is_whole or self._is_whole(found.string, *found.span())
            for pattern, is_address in self._each
            for found in pattern.finditer(text if is_address else prose)
        )


def _pattern(phrase: str) -> str:
    pattern = tibetan.whole_syllables(_SEAM.sub(" ", phrase)).replace(re.escape(" "), " ?")
    for marks in _LOOK_ALIKES:
        pattern = marks.sub(marks.pattern, pattern)
    return pattern


def _unbroken(phrase: str, pattern: str) -> str:
    """It finds "ai" in "ai芯片" and "ai2" but not in "said", and "5g" not in "15g" or "2.5g"."""
    for kind, barred in ((_LETTER, f"(?<!{_LETTER})"), ("[0-9]", r"(?<![0-9])(?<![0-9]\.)")):
        if re.match(kind, phrase):
            pattern = barred + pattern
        if re.match(kind, phrase[-1]):
            pattern += f"(?!{kind})"
    return pattern


class Matcher:
    """Finds the watches that a text belongs to. Facets have been through `facets.resolved`.

    `Watch.sources` is left to the store: a document's sources grow as more copies arrive.
    Without `is_whole`, which takes a segmenter, `Watch.whole_words` has no effect.
    """

    def __init__(self, watches: Sequence[Watch], is_whole: WordTest | None = None) -> None:
        self._rules = [(watch, _conditions(watch, is_whole)) for watch in watches]

    def match(self, simplified: str, kind: Kind) -> list[str]:
        """`simplified` has been through `simplify`."""
        if not self._rules:
            return [ALL]
        folded = comparable(simplified)
        return [ALL] + [
            watch.name
            for watch, conditions in self._rules
            if watch.kind in (None, kind)
            and all(phrases.are_in(folded) == wanted for phrases, wanted in conditions)
        ]


def _conditions(watch: Watch, is_whole: WordTest | None) -> list[tuple[Phrases, bool]]:
    """Phrases, and whether a text must hold one of them or none."""
    if isinstance(watch.within, str):
        raise TypeError(f"the facet {watch.name!r} is not resolved")
    return [
        (Phrases(map(fold, group), is_whole if one.whole_words else None), wanted)
        for one in watch.line
        for groups, wanted in (((one.any, *zip(one.all)), True), ((one.none,), False))
        for group in groups
        if group
    ]
