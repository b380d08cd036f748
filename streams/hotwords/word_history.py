"""One word: its place among the top words over time, and the words that come with it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from streams.core.grid import Span
from streams.hotwords.counter import Counter
from streams.hotwords.ranking import HotWord, rising, top_words, without_pieces
from streams.store.generations import Generation
from streams.watches.selection import Selection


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
