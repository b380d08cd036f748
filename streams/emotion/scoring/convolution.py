"""The half of the small model that knows which characters are alike: a convolution over them.

Each channel looks for one pattern of WIDTH characters, and gives its best match in the text. What
a character adds to each channel from each place is worked out once, so scoring only looks up rows
of integers and adds them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.shares import LOGIT_ONE

ALPHABET = 5120
DIMENSIONS = 128
WIDTH = 5
CHANNELS = 256
REACH = 160  # characters of one text; the rest is left to the n-grams
PADDING, UNKNOWN = 0, 1  # their rows of the alphabet
HEAD_ONE = 1 << 16  # the fixed point of `head`

_LARGEST_TAP = 2000
# Below any sum of real taps, even with their help, and still within 16 bits against them.
_NO_MATCH = -2 * WIDTH * _LARGEST_TAP
_LAST_CHARACTER = 0x20000  # past the emoji
_TOGETHER = 8  # texts, whose matches then fit the processor's cache
_BLOCK = 128  # rows of the alphabet
_CACHE_LINE = 64  # bytes


@dataclass(frozen=True, eq=False)
class Convolution:
    alphabet: NDArray[np.uint32]  # the code point of each row of `embeddings`
    embeddings: NDArray[np.int8]  # ALPHABET by DIMENSIONS
    filters: NDArray[np.int8]  # WIDTH by DIMENSIONS by CHANNELS
    offsets: NDArray[np.int32]  # added to each channel's best match, which then counts if above 0
    head: NDArray[np.int32]  # CHANNELS by emotions

    @classmethod
    def rounded(
        cls,
        alphabet: NDArray[np.uint32],
        embeddings: NDArray[np.floating],
        filters: NDArray[np.floating],
        offsets: NDArray[np.floating],
        head: NDArray[np.floating],
    ) -> "Convolution":
        """Rounds a trained network's numbers to integers."""
        steps = [float(np.abs(each).max()) / 127 for each in (embeddings, filters)]
        rows, columns = (np.rint(embeddings / steps[0]), np.rint(filters / steps[1]))
        tap = steps[0] * steps[1] * _divisor(rows @ columns)
        return cls(
            alphabet,
            rows.astype(np.int8),
            columns.astype(np.int8),
            np.rint(offsets / tap).astype(np.int32),
            np.rint(head * tap * LOGIT_ONE * HEAD_ONE).astype(np.int32),
        )

    def logits(self, texts: Sequence[str]) -> NDArray[np.int64]:
        """Returns the fixed-point logits of `marked` texts."""
        if not self.head.any():
            return np.zeros((len(texts), len(EMOTIONS)), np.int64)
        lengths = np.array([min(len(text), REACH) for text in texts], np.intp)
        order = np.argsort(lengths)
        rows = self._rows(texts)[order].T
        best = np.empty((len(texts), CHANNELS), np.int16)
        for start in range(0, len(texts), _TOGETHER):
            some = slice(start, start + _TOGETHER)
            longest = lengths[order[some][-1]]
            best[order[some]] = self._matches(rows[: longest + WIDTH - 1, some]).max(axis=0)
        # Whole numbers this small are exact in floats, in any order. `@` would wake BLAS's
        # threads, which then spin on every core until the next batch.
        found = np.maximum(best + self.offsets, 0).astype(float)
        sums = np.einsum("tc,ec->te", found, np.ascontiguousarray(self.head.T, float))
        logits: NDArray[np.int64] = np.rint(sums / HEAD_ONE).astype(np.int64)
        return logits

    def pushes(self, text: str, towards: NDArray[np.float64]) -> NDArray[np.float64]:
        """Shares out each channel's part in `logits @ towards` among the characters it matched."""
        pushes = np.zeros(len(text) + WIDTH - 1)
        if self.head.any():
            [rows] = self._rows([text])
            matches = self._matches(rows[: len(pushes)])
            parts = np.maximum(matches.max(axis=0) + self.offsets, 0) * (self.head @ towards)
            places = matches.argmax(axis=0) + np.arange(WIDTH)[:, None]
            taps = self._taps[np.arange(WIDTH)[:, None], rows[places], np.arange(CHANNELS)].clip(0)
            np.add.at(pushes, places, parts * taps / taps.sum(axis=0).clip(1))
        return pushes[WIDTH // 2 : -(WIDTH // 2)] / (LOGIT_ONE * HEAD_ONE)

    def _rows(self, texts: Sequence[str]) -> NDArray[np.intp]:
        return np.pad(rows_of(texts, self._index), [(0, 0), (WIDTH // 2, WIDTH // 2)])

    def _matches(self, rows: NDArray[np.intp]) -> NDArray[np.int16]:
        """Returns every channel's match at each place along the first axis."""
        places = len(rows) - WIDTH + 1
        matches: NDArray[np.int16] = self._taps[0].take(rows[:places], axis=0)
        for place in range(1, WIDTH):
            matches += self._taps[place].take(rows[place : place + places], axis=0)
        return matches

    @cached_property
    def _index(self) -> NDArray[np.intp]:
        return index_of(self.alphabet)

    @cached_property
    def _taps(self) -> NDArray[np.int16]:
        """Holds what a character adds to a channel from each place in the pattern.

        The products are exact in 32 bits.
        """
        embeddings, filters = self.embeddings.astype(np.float32), self.filters.astype(np.float32)
        # All the products at once would take 26 MB, so each block is multiplied twice.
        blocks = [slice(start, start + _BLOCK) for start in range(0, ALPHABET, _BLOCK)]
        divisor = max(_divisor(embeddings[some] @ filters) for some in blocks)
        taps = _aligned(WIDTH * ALPHABET * CHANNELS).reshape(WIDTH, ALPHABET, CHANNELS)
        for some in blocks:
            taps[:, some] = embeddings[some] @ filters / divisor
        taps[:, PADDING] = 0
        taps[WIDTH // 2, PADDING] = _NO_MATCH
        return taps


def index_of(alphabet: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Returns the row of the alphabet for each code point."""
    index = np.full(_LAST_CHARACTER + 1, UNKNOWN, np.intp)
    index[alphabet.clip(max=_LAST_CHARACTER)] = np.arange(len(alphabet))
    index[[0, _LAST_CHARACTER]] = PADDING, UNKNOWN
    return index


def rows_of(texts: Sequence[str], index: NDArray[np.intp]) -> NDArray[np.intp]:
    """REACH rows of the alphabet for each text, which is cut or padded to that."""
    characters = np.array(texts, f"<U{REACH}").view(np.uint32).reshape(-1, REACH)
    return index.take(characters, mode="clip")


def _aligned(size: int) -> NDArray[np.int16]:
    """Starts on a line of the cache, so that no row of taps reaches into one more."""
    spare = np.empty(size + _CACHE_LINE, np.int16)
    return spare[-spare.ctypes.data % _CACHE_LINE // spare.itemsize :][:size]


def _divisor(products: NDArray[np.floating]) -> int:
    return int(max(products.max(), -products.min())) // _LARGEST_TAP + 1
