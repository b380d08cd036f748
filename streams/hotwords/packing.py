"""Turns a block into bytes, and back."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from streams.core.labels import EMOTIONS, MOOD
from streams.hotwords.blocks import Block, Members, narrowed
from streams.hotwords.counts import UNITS, Frequencies, TermCounts, spellings
from streams.hotwords.tally import Mentions, Tally
from streams.text.voices import Speakers

_decode = msgspec.msgpack.Decoder(list[tuple[str, memoryview, list[str]]]).decode


def pack(block: Block) -> bytes:
    return msgspec.msgpack.encode(
        [
            ("", b"", array.tolist())
            if array.dtype == object
            else (array.dtype.str, array.tobytes(), [])
            for array in _arrays(block)
        ]
    )


def unpack(packed: memoryview) -> Block:
    """Takes the arrays in the order in which `_arrays` gives them."""
    arrays = (
        np.frombuffer(numbers, of).copy() if of else spellings(strings)
        for of, numbers, strings in _decode(packed)
    )

    def take(count: int, of: type | None = None) -> list[NDArray[Any]]:
        return [next(arrays).astype(of) if of else next(arrays) for _ in range(count)]

    documents, newest, mark = next(arrays).tolist()
    times, ids, moods, lots = take(4)
    members = Members(times, ids, moods.reshape(-1, len(MOOD) + len(EMOTIONS)), lots)
    speakers = Speakers(*take(2, np.intp), *take(1))
    grams, campaigns = Frequencies(*take(1), *take(1, np.int64)), take(1)[0]
    mentions = {
        unit: Mentions(TermCounts(documents, *take(3), *take(4, np.int64)), *take(4))
        for unit in UNITS
    }
    return Block(Tally(mentions, grams, campaigns, speakers), members, newest, mark)


def _arrays(block: Block) -> Iterator[NDArray[Any]]:
    tally, speakers = block.tally, block.tally.speakers
    yield np.array([block.counted.documents, block.newest, block.mark], np.uint64)
    yield from block.members
    yield from (narrowed(speakers.groups), narrowed(speakers.authors), speakers.articles)
    yield from (tally.grams.hashes, narrowed(tally.grams.counts), tally.campaigns)
    for unit in UNITS:
        counts = tally.mentions[unit].counts
        yield from (counts.terms, counts.hashes, counts.phrases)
        yield from map(narrowed, (*counts.measures, *tally.mentions[unit].columns))
