"""The words that moved a text's score most."""

import re
from collections.abc import Iterator, Sequence
from math import atanh
from typing import NamedTuple

from streams.core.labels import SCALE
from streams.emotion.scoring.scorer import Score, Scorer
from streams.text.grammar import is_exclamation, is_readable
from streams.text.words import Segmenter

MOST_CUES = 5
LONGEST_TEXT = 10_000  # characters; the rest has no cues
_LEAST_SHARE = 0.25  # of the push of the text's strongest cue

# They say nothing alone, and change the word that follows.
_NEGATIONS = (
    *("不", "没", "没有", "别", "未", "无", "不是", "不要", "不会", "不能", "不想", "不敢"),
    *("不太", "不够", "不再", "毫无", "毫不", "并不", "从不", "绝不"),
)
_INTENSIFIERS = (
    *("真的", "真是", "非常", "特别", "十分", "超级", "极其", "相当", "实在", "简直"),
    *("这么", "那么", "如此", "有点儿", "有点", "越来越"),
    *"很太好真超巨最挺蛮更",
)
_MODIFIERS = frozenset(_NEGATIONS + _INTENSIFIERS)
_EMPHASIS = re.compile(rf"^(?:{'|'.join(_INTENSIFIERS)})+(?=..)")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")


class Word(NamedTuple):
    start: int
    end: int
    push: float


def leaning_of(emotion: str | None, polarity: float) -> str:
    """What a score's cues push towards. A polarity-only scorer names no emotion."""
    return emotion or ("positive" if polarity >= 0 else "negative")


def cues_of(
    scorer: Scorer, segmenter: Segmenter, said: Sequence[str], leanings: Sequence[str]
) -> list[list[str]]:
    """Returns each text's cues, the strongest first. The texts come from `scored_words`."""
    texts = [text[:LONGEST_TEXT] for text in said]
    places = [list(word_places(text, segmenter)) for text in texts]
    weigh = _by_characters if scorer.knows_emotions else _by_words_alone
    return [
        _strongest(text, words, segmenter)
        for text, words in zip(texts, weigh(scorer, texts, places, leanings), strict=True)
    ]


def word_places(text: str, segmenter: Segmenter) -> Iterator[tuple[int, int]]:
    end = 0
    for word in segmenter.words(text):
        if (start := text.find(word, end)) >= 0:  # the segmenter respells İ
            end = start + len(word)
            yield start, end


def stem_of(cue: str) -> str:
    """Strips a cue of its emphasis: 太可怕 is 可怕, and 啊啊啊啊 is 啊啊."""
    return _DRAWN_OUT.sub(r"\1\1", _EMPHASIS.sub("", cue))


_Places = Sequence[Sequence[tuple[int, int]]]


def _by_characters(
    scorer: Scorer, texts: Sequence[str], places: _Places, leanings: Sequence[str]
) -> Iterator[list[Word]]:
    for pushes, words in zip(scorer.pushes(texts, leanings) if texts else (), places, strict=True):
        sums = [0.0, *pushes.cumsum().tolist()]
        yield [Word(start, end, sums[end] - sums[start]) for start, end in words]


def _by_words_alone(
    scorer: Scorer, texts: Sequence[str], places: _Places, leanings: Sequence[str]
) -> Iterator[list[Word]]:
    """A polarity-only scorer has no pushes, so each word is scored as a text of its own."""
    for text, words, leaning in zip(texts, places, leanings, strict=True):
        sign = 1 if leaning == "positive" else -1
        prior, *alone = map(_log_odds, scorer.score(["", *(text[a:b] for a, b in words)]))
        yield [Word(a, b, sign * (odds - prior)) for (a, b), odds in zip(words, alone, strict=True)]


def _log_odds(score: Score) -> float:
    return 2 * atanh(score.polarity / (SCALE + 1))


def _strongest(text: str, words: Sequence[Word], segmenter: Segmenter) -> list[str]:
    pushes: dict[str, float] = {}
    for start, end, push in _with_modifiers(text, words, segmenter):
        cue = text[start:end]
        # Rounded, since the order of a sum differs between processors.
        pushes[cue] = max(round(push, 6), pushes.get(cue, 0))
    least = _LEAST_SHARE * max(pushes.values(), default=0)
    ranked = sorted(pushes, key=lambda cue: -pushes[cue])
    return [cue for cue in ranked[:MOST_CUES] if pushes[cue] >= least and pushes[cue] > 0]


def _is_telling(text: str, place: Word, segmenter: Segmenter) -> bool:
    """A model also leans on function words and scraps, which tell a reader nothing."""
    start, end, _ = place
    word = text[start:end].lower()
    if not word[0].isalnum():  # an emoticon or an emoji
        return True
    if len(word) > 1:
        return segmenter.is_term(word) or is_exclamation(word)
    # Alone, 好 is praise.
    if word.isascii() or (word in _MODIFIERS and word != "好"):
        return False
    around = word, text[max(start - 1, 0) : end], text[start : end + 1]  # 热搜 is cut in two
    return not any(map(segmenter.is_stop_word, around)) and is_readable(word)


def _with_modifiers(text: str, words: Sequence[Word], segmenter: Segmenter) -> list[Word]:
    """Returns the telling words. Each takes in the modifiers before it that push the same way."""
    joined: list[Word] = []
    for word in reversed(words):
        if (
            joined
            and word.push > 0
            and word.end == joined[-1].start
            and text[word.start : word.end] in _MODIFIERS
            and text[word.end].isalpha()
        ):
            joined[-1] = Word(word.start, joined[-1].end, word.push + joined[-1].push)
        elif _is_telling(text, word, segmenter):
            joined.append(word)
    return joined[::-1]
