"""One word: its place among the top words over time, and the words that come with it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from streams.core.grid import Span
from streams.hotwords.counter import Counter
from streams.hotwords.ranking import HotWord, rising, top_words, without_pieces
from streams.store.generations import Generation
from streams.text.language import HAN
from streams.watches.patterns import Pattern
from streams.watches.selection import Selection

_HAN = re.compile(f"[{HAN}]")
_BEGINS, _ENDS = r"(?:^|[\t\n])", r"(?:[\t\n]|$)"
_TSHEG = "\u0f0b"


def ranks_of(
    generation: Generation, selection: Selection, word: str, buckets: Sequence[Span]
) -> list[int | None]:
    """Returns the word's rank in each bucket, or None where it is a stop word or too rare."""
    counter = Counter(generation, replace(selection, word=None))
    return [top_words(one).place_of(word) for one in counter.count_buckets(buckets)]


def companions_of(
    generation: Generation, selection: Selection, word: str, span: Span, limit: int
) -> list[HotWord]:
    """The words that rise most in its documents, over all documents of the same days."""
    whole = Counter(generation, replace(selection, word=None))
    background = whole.history(
        range(whole.days.number(span[0]), whole.days.number(span[1] - 1) + 1)
    )
    counted = Counter(generation, selection).count(span)
    others = (
        hot
        for hot in rising(counted, "word", background)
        if not (hot.word in word or word in hot.word)
    )
    return list(islice(without_pieces(others, lambda hot: hot.word), limit))


def pattern_of(cut_word: str, known: bool) -> Pattern:
    """Returns the pattern for a word, which is given as `Segmenter.cut` leaves it.

    A Chinese phrase may stand anywhere: 曝王|嘉尔用 holds 王嘉尔. A Chinese word that is `known`
    to the dictionary must begin or end at a cut: 中国|家庭 lacks 国家. Other words must do both.
    """
    signs = cut_word.replace("\t", "").replace(_TSHEG, "")
    # A cut in Tibetan takes the place of a tsheg.
    word = rf"[\t{_TSHEG}]?".join(rf"\x{{{ord(sign):x}}}" for sign in signs)
    before = "" if _HAN.match(signs[0]) else _BEGINS
    after = "" if _HAN.match(signs[-1]) else _ENDS
    traces = signs[0], signs[-1]
    if known and not (before or after):
        return Pattern(f"{_BEGINS}{word}|{word}{_ENDS}", traces)
    return Pattern(before + word + after, traces)
