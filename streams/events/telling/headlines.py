"""Picks the hashtag, title or sentence that an event's voices echo and that says who did what."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import sqrt
from typing import NamedTuple

from schemas.formats.folding import simplify
from streams.events.telling.documents import Document, reads_as_news
from streams.events.telling.keywords import Keyword
from streams.text import cleaning
from streams.text.language import HAN
from streams.text.tokens import TIBETAN

LONGEST = 60  # characters; three times as many in Tibetan, which spells its syllables out
_KEYWORDS = 12  # that a headline is measured by
_TITLES = 12  # the most echoed, which are looked at
_TEXTS = 8  # whose sentences are
_SPELLINGS = 4  # of a hashtag, that are looked at
_OPENING = 300  # characters. A text says early what it is about
_FULL_LENGTH = 9  # signs: fewer seldom say both who and what
_WORDY = 30
_CORE = 0.7  # of the voices use a word that says what the event is about
_WITHOUT_THE_CORE = 0.7
_VERBATIM = 0.5
_LONGEST_SLOGAN = 16  # characters
_PART_OF_A_NAME = 0.5  # of the voices
_LEAST = 1e-3  # so that an event with no keywords still has a best candidate
_GOOD_ENOUGH = 0.4  # for a title, so that no sentence is looked at
# How far each of these is trusted, beside a hashtag or a title that is a plain statement.
_NO_VERB = 0.6
_KEYWORDS_ONLY = 0.6  # as in #某某 香港#
_SENTENCE_OF_NEWS = 0.8
_SENTENCE = 0.45
_ASIDE = 0.5

_SENTENCE_END = re.compile(r"(?<=[。!?;།])[\s”)]*|\n|\.{3,}|…+|\s{2,}")
_LAST_CLAUSE = re.compile(r"[ ,;་]+[^ ,;་]*$")
_SPACED_MARK = re.compile(f" ?([,:;!?、]) ?(?=[{HAN}“《])")
_SIGN = re.compile(rf"[{HAN}]|[a-z]+|\d[\d.]*|[\u0f40-\u0fbc]+")
_BETWEEN_WORDS = re.compile(rf"(?<=[{HAN}]) | (?=[{HAN}])")
# Chat, a question or a how-to, which tell of no deed.
_ASIDES = re.compile(r"[我你咱俺啊呀吧吗呢嘛啦哦]|哈哈|[?~]|真的|觉得|感觉|指南|攻略|盘点|速览")
_NO_NAME = re.compile(r"[a-z]{2}$|[\u0f00-\u0fff]")  # initials, or Tibetan, which it never has
_EDGES = " ,、:;。|丨-—~!"
_DECORATION = re.compile(f"[{cleaning.PICTOGRAPH}\ufe0f\u200d#【】]")
_CHINESE_MARKS = str.maketrans(",:;!?()", "，：；！？（）")
_MARK_IN_CHINESE = re.compile(rf"(?<=[{HAN}”》])[,:;!?()]|[,:;!?()](?=[{HAN}“《])")


class _Candidate(NamedTuple):
    text: str
    echo: float  # the share of the voices that have these very words
    trust: float


def headline_of(
    documents: Sequence[Document], voices: Sequence[int], ranked: Iterable[Keyword]
) -> str:
    """`voices` numbers each document's. It is empty only if no document has any words."""
    keywords = list(islice(ranked, _KEYWORDS))
    merit, best = _best(_titles(documents, voices), keywords, (0, ""))
    if merit < _GOOD_ENOUGH:
        merit, best = _best(_sentences(documents, keywords), keywords, (merit, best))
    headline = _presented(_as_written(best, documents))
    name = _name_left_out(headline.lower(), documents, keywords)
    return f"{headline}（{name}）" if name else headline


def _name_left_out(
    headline: str, documents: Sequence[Document], keywords: Sequence[Keyword]
) -> str:
    """A slogan omits its product, which nearly every post names and the dictionary lacks."""
    import rjieba

    def is_absent(word: str) -> bool:
        return word not in headline if word.isascii() else set(headline).isdisjoint(word)

    absent = [one for one in keywords if is_absent(one.word)]
    names = (
        one.word
        for one in absent
        if one.share >= _CORE and not (rjieba.has_word(one.word) or _NO_NAME.match(one.word))
    )
    if not 0 < len(headline) <= _LONGEST_SLOGAN or not (name := next(names, "")):
        return ""
    # In full, as 荣耀Robot Phone for `phone`.
    words = sorted((one.word for one in absent if one.share >= _PART_OF_A_NAME), key=len)
    run = re.compile(f"(?:(?:{'|'.join(map(re.escape, reversed(words)))}) ?)+", re.IGNORECASE)
    runs = Counter(
        found.strip()
        for one in documents
        for found in dict.fromkeys(run.findall(simplify(one.text)))
        if name in found.lower()
    )
    return max(
        runs, key=lambda found: runs[found] * len(found) ** 2 * (runs[found] > 1), default=""
    )


def _best(
    candidates: Iterable[_Candidate], keywords: Sequence[Keyword], best: tuple[float, str]
) -> tuple[float, str]:
    """Judging the form is slow, and is skipped where a perfect one would not be enough."""
    fits = [(_fit(one, keywords), one.text) for one in candidates]
    for fit, text in sorted(fits, key=lambda pair: -pair[0]):
        if fit > best[0] and (merit := round(fit * _form(text.lower()), 9)) > best[0]:
            best = merit, text
    return best


def _fit(candidate: _Candidate, keywords: Sequence[Keyword]) -> float:
    """How much of the event it says, and how much of it is the event."""
    text = candidate.text.lower()
    held = [one for one in keywords if one.word in text]
    said, whole = (sum(one.weight for one in some) + _LEAST for some in (held, keywords))
    precision = min(1, sum(one.share * len(one.word) for one in held) / len(text))
    fit = said / whole * sqrt(max(precision, candidate.echo, _LEAST))
    if any(one.share >= _CORE and one not in held for one in keywords[:2]):
        fit *= _WITHOUT_THE_CORE
    # What most voices repeat word for word is the event, even if it has none of the keywords.
    if candidate.echo > 0.5:
        fit = max(fit, _VERBATIM * candidate.echo)
    return round(fit * candidate.trust, 12)


@lru_cache(maxsize=4096)
def _form(text: str) -> float:
    signs = sum(1.5 if sign.isascii() else 1 for sign in _SIGN.findall(text))
    form: float = min(1, (signs / _FULL_LENGTH) ** 1.4, (_WORDY / max(signs, 1)) ** 1.5)
    if TIBETAN.search(text):
        return form
    if not _has_verb(text):
        form *= _NO_VERB
    if signs < 2 * _FULL_LENGTH and _BETWEEN_WORDS.search(text):
        form *= _KEYWORDS_ONLY
    return form * _ASIDE if _ASIDES.search(text) else form


def _has_verb(text: str) -> bool:
    import rjieba  # its tagger, whichever engine cuts

    return any(tag[0] in "vailz" for _, tag in rjieba.tag(text))


def _titles(documents: Sequence[Document], voices: Sequence[int]) -> Iterator[_Candidate]:
    tags: dict[str, set[int]] = defaultdict(set)
    titles: dict[str, set[int]] = defaultdict(set)
    firsts: dict[str, Document] = {}
    for document, voice in zip(documents, voices, strict=True):
        if title := document.cut.title.partition("\n")[0].strip():
            titles[title].add(voice)
            firsts.setdefault(title, document)
        for tag in document.cut.hashtags:
            tags[tag].add(voice)
    everyone = len(set(voices))
    for heard in (tags, titles):
        for name in sorted(heard, key=lambda name: -len(heard[name]))[:_TITLES]:
            if text := _title_of(firsts[name]) if heard is titles else name:
                yield _Candidate(text, len(heard[name]) / everyone, 1)


def _title_of(document: Document) -> str:
    title = document.title or document.text.partition("【")[2].partition("】")[0]
    return _tidied(simplify(title))


def _as_written(text: str, documents: Sequence[Document]) -> str:
    """A stored hashtag is in lower case, and some of those who use it keep its capitals."""
    if text.upper() != text:
        holders = islice((one for one in documents if text in one.cut.hashtags), _SPELLINGS)
        written = simplify("\n".join(f"{one.title} {one.text}" for one in holders))
        spellings = re.findall(re.escape(text), written, re.IGNORECASE)
        text = next((one for one in spellings if one != text), text)
    return _tidied(text)


def _sentences(documents: Sequence[Document], keywords: Sequence[Keyword]) -> Iterator[_Candidate]:
    """No sentence of an article says it better than its title."""

    def fit(document: Document) -> float:
        opening = document.cut.body[: 2 * _OPENING].replace("\t", "")
        return -_trust(document, opening) * sum(
            one.weight for one in keywords if one.word in opening
        )

    untitled = (one for one in documents if not (one.cut.article and one.title))
    for document in sorted(untitled, key=fit)[:_TEXTS]:
        text = cleaning.own_words(simplify(document.text[:_OPENING]))
        for sentence in filter(None, map(_tidied, _SENTENCE_END.split(text))):
            yield _Candidate(sentence, 0, _trust(document, sentence))


def _trust(document: Document, text: str) -> float:
    return _SENTENCE_OF_NEWS if document.news or reads_as_news(text) else _SENTENCE


def _tidied(text: str) -> str:
    bare = cleaning.EMOTICON.sub(" ", cleaning.MENTION.sub(" ", cleaning.without_boilerplate(text)))
    spaced = " ".join(_DECORATION.sub(" ", bare).split())
    return _SPACED_MARK.sub(r"\1", spaced).strip(_EDGES)


def _presented(text: str) -> str:
    """Cuts it short after a clause, and gives Chinese its own punctuation back."""
    longest = 3 * LONGEST if TIBETAN.search(text) else LONGEST
    if len(text) > longest:
        clauses = _LAST_CLAUSE.sub("", text := text[: longest - 1])
        text = (clauses if 2 * len(clauses) > longest else text) + "…"
    return _MARK_IN_CHINESE.sub(lambda mark: mark[0].translate(_CHINESE_MARKS), text)
