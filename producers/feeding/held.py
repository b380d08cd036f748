"""Bytes that this process alone holds, to be read as a file is."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from producers.importing.inputs import Input

GZIP = b"\x1f\x8b"


class Held(Input):
    """The first `size` bytes of an open file, which need have no name."""

    def __init__(self, label: str, stream: BinaryIO, size: int, unfinished: bool = False) -> None:
        self.label, self.size, self.unfinished = label, size, unfinished
        self._stream, self._disk = stream, None

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with self._explaining(), io.BufferedReader(_Pass(self._stream, self.size)) as held:
            zipped = held.peek().startswith(GZIP)
            yield io.BufferedReader(gzip.GzipFile(fileobj=held)) if zipped else held


class _Pass(io.RawIOBase):
    """Has a position of its own, since several passes may be open at once."""

    def __init__(self, stream: BinaryIO, size: int) -> None:
        self._stream, self._size, self._at = stream, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._at = max(0, (0, self._at, self._size)[whence] + offset)
        return self._at

    def readinto(self, buffer: Any, /) -> int:
        self._stream.seek(self._at)
        piece = self._stream.read(max(0, min(len(buffer), self._size - self._at)))
        buffer[: len(piece)] = piece
        self._at += len(piece)
        return len(piece)
