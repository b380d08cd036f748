"""What each word means, and its file: one line that names the format, then compressed integers."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from streams.core.arrays import Reals

BUILTIN_MODEL = Path(__file__).with_name("builtin.model")

_HEADER = b"moodtide-meanings/1\n"
_VECTOR_ONE = 40  # the fixed points of the file
_STANCE_ONE = 16


@dataclass(frozen=True, eq=False)
class Meanings:
    """A clause means the sum of its words' vectors. A word that says little has a short one."""

    words: list[str]
    vectors: Reals
    stances: Reals  # above 0 for a word of people's own remarks, below for news

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def pieces(self, tokens: Iterable[str]) -> list[str]:
        """A Chinese word that the table lacks is read as its characters."""
        return [
            piece
            for token in tokens
            for piece in ([token] if token in self.rows or token.isascii() else token)
            if piece.isalnum()
        ]

    def known(self, pieces: Iterable[str]) -> list[int]:
        return [self.rows[piece] for piece in pieces if piece in self.rows]

    def to_bytes(self) -> bytes:
        table = np.column_stack([self.vectors * _VECTOR_ONE, self.stances * _STANCE_ONE])
        levels = table.round().clip(-127, 127).astype(np.int8)
        return _HEADER + zlib.compress(msgspec.msgpack.encode((self.words, levels.tobytes())), 9)

    @classmethod
    def from_bytes(cls, raw: bytes) -> "Meanings":
        body = zlib.decompress(raw.removeprefix(_HEADER))
        words, levels = msgspec.msgpack.decode(body, type=tuple[list[str], bytes])
        table = np.frombuffer(levels, np.int8).reshape(len(words), -1).astype(np.float32)
        return cls(words, table[:, :-1] / _VECTOR_ONE, table[:, -1] / _STANCE_ONE)


@cache
def builtin_meanings() -> Meanings:
    return Meanings.from_bytes(BUILTIN_MODEL.read_bytes())


def unit(vectors: Reals) -> Reals:
    """Each at a length of 1, unless it has none."""
    scaled: Reals = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6)
    return scaled
