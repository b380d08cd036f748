"""A file that another program may be writing, as it was at one moment, up to its last whole row."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from producers.feeding.held import GZIP, Held

_PIECE_BYTES = 256 * 1024
# A writer that stops at a multiple of this has most likely flushed a full buffer.
_BLOCK_BYTES = 4096
_SQLITE = b"SQLite format"
_PACKED = (GZIP, b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # whose readers notice a missing end
_OPENS_JSON = re.compile(rb'[\x80-\xff]{0,4}\s*(?:\[\s*[{\]]|\{\s*["}])')


class RewrittenError(Exception):
    """The file was rewritten while it was copied, so the copy may splice two versions."""


@dataclass(frozen=True)
class Snapshot:
    content: Held | None  # None for SQLite, whose own locks show a reader whole transactions
    ends_row: bool = False  # whether the file ends with a line end
    is_cut: bool = False  # whether `content` leaves out a last line
    is_unended: bool = False  # whether `content` has a last line that may be cut


@contextmanager
def snapshot(path: Path, label: str, *, is_settled: bool, ends_rows: bool) -> Iterator[Snapshot]:
    """A last line with no end is taken if the file `is_settled`, unless its writer `ends_rows`.

    The copy has no name, so a kill leaves nothing of it.
    """
    with path.open("rb") as file, TemporaryFile(prefix="moodtide-") as copy:
        if (start := file.read(256)).startswith(_SQLITE):
            yield Snapshot(None)
            return
        size = _copy(file, copy)
        copy.seek(0)
        start = copy.read(256)
        if start.startswith(_PACKED) or _is_closed_json(start, copy, size):
            yield Snapshot(Held(label, copy, size))
            return
        whole = _last_line_end(start, copy, size)
        is_midway = whole < size and (ends_rows or size % _BLOCK_BYTES == 0)
        if is_settled and not is_midway:
            yield Snapshot(Held(label, copy, size), 0 < whole == size, is_unended=whole < size)
        else:
            yield Snapshot(Held(label, copy, whole, True), 0 < whole == size, whole < size)


def _copy(file: BinaryIO, copy: BinaryIO) -> int:
    """Reads twice. What has only been appended meanwhile does no harm."""
    left = size = file.seek(0, 2)
    file.seek(0)
    while left and (piece := file.read(min(left, _PIECE_BYTES))):
        left -= copy.write(piece)
    file.seek(0)
    copy.seek(0)
    pieces = iter(lambda: copy.read(_PIECE_BYTES), b"")
    if left or any(piece != file.read(len(piece)) for piece in pieces):
        raise RewrittenError
    return size


def _is_closed_json(start: bytes, copy: BinaryIO, size: int) -> bool:
    """JSON shows by itself whether it is whole. The zeros are those of UTF-16."""
    if not _OPENS_JSON.match(start.replace(b"\0", b"")):
        return False
    copy.seek(max(0, size - 256))
    return copy.read().rstrip(b"\0 \t").endswith((b"]", b"}"))


def _last_line_end(start: bytes, copy: BinaryIO, size: int) -> int:
    """Only in UTF-16 may the byte of a line end be part of another character."""
    ends = [b"\n", b"\r"]
    if order := _utf16_order(start):
        ends = [end.encode(f"utf-16-{order}") for end in "\n\r"]
    width = len(ends[0])
    for first in reversed(range(0, size, _PIECE_BYTES)):
        copy.seek(first)
        piece = copy.read(_PIECE_BYTES)
        limit = len(piece)
        while (at := max(piece.rfind(end, 0, limit) for end in ends)) >= 0:
            if at % width == 0:
                return first + at + width
            limit = at + width - 1
    return 0


def _utf16_order(start: bytes) -> str:
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "le" if start[0] == 0xFF else "be"
    even, odd = (start.rstrip(b"\0")[first::2].count(0) for first in (0, 1))
    return "" if max(even, odd) < 2 else "le" if odd > even else "be"
