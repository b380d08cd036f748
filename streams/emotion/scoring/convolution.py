"""The half of the small model that knows which words are alike, and reads them in their clause.

Each channel of the first layer looks for one pattern of WIDTH characters, and of the word that
starts in their middle. What these add to each channel is worked out once, so that layer only looks
up rows of integers and adds them. The second layer reads the matches of a whole clause together.
A channel of either layer gives its best match in the text.

Every product is of whole numbers that floats hold exactly, so no sum depends on its order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Reals
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.shares import LOGIT_ONE
from streams.emotion.scoring.vocabulary import ALPHABET, PADDING, REACH, Vocabulary

DIMENSIONS = 128  # of a character
WORD_DIMENSIONS = 192
WORD_LEVELS = 7  # a word's numbers go this far either way, which keeps the file small
WIDTH = 5
CHANNELS = 256
STRIDE = 4  # places, whose best matches make one step of a clause
CLAUSE_STEPS = 3
CLAUSE_CHANNELS = 128
HEAD_ONE = 1 << 16  # the fixed point of `head`

_LARGEST_TAP = 2000
_LARGEST_WORD_TAP = 2 * _LARGEST_TAP
# Below any sum of real taps that could count, and still within 16 bits against them.
_NO_MATCH = -2 * WIDTH * _LARGEST_TAP
_EXACT = 1 << 24  # the whole numbers that 32-bit floats hold
_MATCH_UNIT = 16  # of the matches that the second layer reads
_LARGEST_MATCH = _EXACT // (CHANNELS * 128) - 1
_TOGETHER = 64  # texts
_CACHED_PLACES = 512  # whose matches fit the processor's cache
_BLOCK = 128  # rows of the alphabet
_CACHE_LINE = 64  # bytes

_Singles = NDArray[np.float32]


class Trained(NamedTuple):
    """A network's numbers, in the shapes of `Convolution`. Its word vectors are whole already."""

    embeddings: Reals
    filters: Reals
    offsets: Reals
    word_vectors: Reals
    word_filters: Reals
    clause_filters: Reals
    clause_offsets: Reals
    head: Reals


@dataclass(frozen=True, eq=False)
class Convolution:
    vocabulary: Vocabulary
    embeddings: NDArray[np.int8]  # ALPHABET by DIMENSIONS
    filters: NDArray[np.int8]  # WIDTH by DIMENSIONS by CHANNELS
    offsets: NDArray[np.int32]  # added to a channel's match, which then counts if above 0
    word_vectors: NDArray[np.int8]  # WORDS by WORD_DIMENSIONS
    word_filters: NDArray[np.int16]  # WORD_DIMENSIONS by CHANNELS
    clause_filters: NDArray[np.int8]  # CHANNELS by CLAUSE_STEPS by CLAUSE_CHANNELS
    clause_offsets: NDArray[np.int32]
    head: NDArray[np.int32]  # CHANNELS and then CLAUSE_CHANNELS, by emotions

    @classmethod
    def rounded(cls, vocabulary: Vocabulary, trained: Trained) -> "Convolution":
        embeddings, embedding_unit = _bytes(trained.embeddings)
        filters, filter_unit = _bytes(trained.filters)
        clause_filters, clause_unit = _bytes(trained.clause_filters)
        product = embedding_unit * filter_unit
        tap = product * _divisor(embeddings.astype(np.float32) @ filters.astype(np.float32))
        most = _EXACT // (WORD_LEVELS * WORD_DIMENSIONS)
        clause_unit *= tap * _MATCH_UNIT
        units = np.repeat([tap, clause_unit], [CHANNELS, CLAUSE_CHANNELS])
        return cls(
            vocabulary,
            embeddings,
            filters,
            np.rint(trained.offsets / tap).astype(np.int32),
            trained.word_vectors.astype(np.int8),
            np.rint(trained.word_filters / product).clip(-most, most).astype(np.int16),
            clause_filters,
            np.rint(trained.clause_offsets / clause_unit).astype(np.int32),
            np.rint(trained.head * units[:, None] * LOGIT_ONE * HEAD_ONE).astype(np.int32),
        )

    def logits(self, texts: Sequence[str]) -> NDArray[np.int64]:
        """Returns the fixed-point logits of `marked` texts."""
        if not self.head.any():
            return np.zeros((len(texts), len(EMOTIONS)), np.int64)
        steps = np.array([_steps(text) for text in texts], np.intp)
        order = np.argsort(steps)
        best = np.empty((len(texts), len(self.head)))
        for start in range(0, len(texts), _TOGETHER):
            some = order[start : start + _TOGETHER]
            best[some] = self._best([texts[place] for place in some.tolist()], steps[some])
        logits: NDArray[np.int64] = np.rint(best @ self.head / HEAD_ONE).astype(np.int64)
        return logits

    def _best(self, texts: Sequence[str], steps: NDArray[np.intp]) -> _Singles:
        """Returns each channel's best match in texts of about one length, the longest last."""
        characters, words = self._rows(texts, steps[-1])
        matches = np.empty((steps[-1], len(texts), CHANNELS), np.int16)
        at_once = max(1, _CACHED_PLACES // (STRIDE * len(texts)))
        for first in range(0, len(matches), at_once):
            some = words[STRIDE * first : STRIDE * (first + at_once)]
            found = self._matches(characters[STRIDE * first :], some)
            _by_step(found).max(axis=1, out=matches[first : first + at_once])
        patterns = self._patterns(matches)
        clauses = self._clauses(patterns)
        clauses[np.arange(len(clauses))[:, None] >= steps] = 0
        return np.hstack([self._patterns(matches.max(axis=0)), clauses.max(axis=0, initial=0)])

    def pushes(self, text: str, towards: NDArray[np.float64]) -> NDArray[np.float64]:
        """Shares out each match's part in `logits @ towards` among the characters that made it."""
        pushes = np.zeros(len(text) + STRIDE + WIDTH)
        if self.head.any():
            characters, words = self._rows([text], _steps(text))
            characters, words = characters[:, 0], words[:, 0]
            matches = self._matches(characters, words)
            patterns = self._patterns(_by_step(matches).max(axis=1))
            parts = patterns * self._gains(patterns, self.head @ towards)
            steps, channels = np.nonzero(parts)
            starts = STRIDE * steps + _by_step(matches).argmax(axis=1)[steps, channels]
            places = starts + np.arange(WIDTH)[:, None]
            taps, word_taps = self._taps
            made = taps[np.arange(WIDTH)[:, None], characters[places], channels].clip(0)
            made[WIDTH // 2] += word_taps[words[starts], channels].clip(0)
            np.add.at(pushes, places, parts[steps, channels] * made / made.sum(axis=0).clip(1))
        return pushes[WIDTH // 2 :][: len(text)] / (LOGIT_ONE * HEAD_ONE)

    def _gains(self, patterns: _Singles, head: NDArray[np.float64]) -> NDArray[np.float64]:
        """Returns how fast the lead grows with each of one text's patterns."""
        clauses, taps = self._clauses(patterns), np.arange(CLAUSE_STEPS)[:, None]
        leads = np.zeros((len(patterns) + CLAUSE_STEPS - 1, CLAUSE_STEPS, CLAUSE_CHANNELS))
        leads[clauses.argmax(axis=0) + taps, taps, np.arange(CLAUSE_CHANNELS)] = (
            head[CHANNELS:] * (clauses.max(axis=0) > 0) / _MATCH_UNIT
        )
        inside = leads[CLAUSE_STEPS // 2 :][: len(patterns)].reshape(len(patterns), -1)
        gains: NDArray[np.float64] = inside @ self._clause_filters.T
        gains[patterns.argmax(axis=0), np.arange(CHANNELS)] += head[:CHANNELS]
        return gains

    def _rows(
        self, texts: Sequence[str], steps: int
    ) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
        """Returns characters and words by place and text. The characters have a margin."""
        inside = self.vocabulary.characters_in(texts, STRIDE * steps)
        characters = np.full((STRIDE * steps + WIDTH - 1, len(texts)), PADDING, np.intp)
        characters[WIDTH // 2 : -(WIDTH // 2)] = inside.T
        return characters, np.ascontiguousarray(self.vocabulary.words_in(inside).T)

    def _matches(
        self, characters: NDArray[np.intp], words: NDArray[np.uint16]
    ) -> NDArray[np.int16]:
        """Returns every channel's match at each of the words' places."""
        taps, word_taps = self._taps
        matches: NDArray[np.int16] = word_taps.take(words, axis=0)
        for place in range(WIDTH):
            matches += taps[place].take(characters[place : place + len(words)], axis=0)
        return matches

    def _patterns(self, matches: NDArray[np.int16]) -> _Singles:
        """Returns what counts of the channels' matches."""
        patterns: _Singles = matches.astype(np.float32)
        patterns += self.offsets.astype(np.float32)
        patterns.clip(0, np.inf, out=patterns)  # which is quicker than `maximum` with a number
        return patterns

    def _clauses(self, patterns: _Singles) -> _Singles:
        """Returns each channel's match of the clause around each step."""
        read = patterns * np.float32(1 / _MATCH_UNIT)
        np.rint(read, out=read).clip(0, _LARGEST_MATCH, out=read)
        products = read.reshape(-1, CHANNELS) @ self._clause_filters
        by_step = products.reshape(*read.shape[:-1], CLAUSE_STEPS, -1)
        before, here, after = (by_step[..., step, :] for step in range(CLAUSE_STEPS))
        clauses: _Singles = here + self.clause_offsets.astype(np.float32)
        clauses[1:] += before[:-1]
        clauses[:-1] += after[1:]
        return clauses

    @cached_property
    def _clause_filters(self) -> _Singles:
        return self.clause_filters.reshape(CHANNELS, -1).astype(np.float32)

    @cached_property
    def _taps(self) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """Holds what a character adds to a channel from each place, and what a word adds."""
        embeddings, filters = self.embeddings.astype(np.float32), self.filters.astype(np.float32)
        # All the products at once would take 26 MB, so each block is multiplied twice.
        divisor = max(_divisor(embeddings[some] @ filters) for some in _blocks(ALPHABET))
        taps = _aligned(WIDTH, ALPHABET, CHANNELS)
        for some in _blocks(ALPHABET):
            taps[:, some] = embeddings[some] @ filters / divisor
        taps[:, PADDING] = 0
        taps[WIDTH // 2, PADDING] = _NO_MATCH

        word_taps = _aligned(len(self.word_vectors), CHANNELS)
        filters = self.word_filters.astype(np.float32)
        for some in _blocks(len(word_taps)):
            products = self.word_vectors[some].astype(np.float32) @ filters / divisor
            word_taps[some] = products.clip(-_LARGEST_WORD_TAP, _LARGEST_WORD_TAP)
        return taps, word_taps


def _steps(text: str) -> int:
    return -(-min(len(text), REACH) // STRIDE)


def _by_step(matches: NDArray[np.int16]) -> NDArray[np.int16]:
    return matches.reshape(-1, STRIDE, *matches.shape[1:])


def _bytes(values: Reals) -> tuple[NDArray[np.int8], float]:
    """Returns the values as bytes, and what 1 stands for."""
    unit = float(np.abs(values).max()) / 127
    return np.rint(values / unit).astype(np.int8), unit


def _blocks(rows: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, rows, _BLOCK)]


def _aligned(*shape: int) -> NDArray[np.int16]:
    """Starts on a line of the cache, so that no row of taps reaches into one more."""
    size = int(np.prod(shape))
    spare = np.empty(size + _CACHE_LINE, np.int16)
    return spare[-spare.ctypes.data % _CACHE_LINE // spare.itemsize :][:size].reshape(shape)


def _divisor(products: NDArray[np.floating]) -> int:
    return int(max(products.max(), -products.min())) // _LARGEST_TAP + 1
