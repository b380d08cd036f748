"""Opens a file, a pipe or standard input, unzipped, as often as it is needed."""

import gzip
import io
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from producers.importing.names import STANDARD_INPUT
from schemas.errors import InputError

SQLITE = b"SQLite format 3\0"
_GZIP = b"\x1f\x8b"

MAX_UNPACKED_BYTES = 2 * 1024**3
# Real sheets unpack to under 30 times their size. A small file is harmless at any ratio.
MAX_RATIO = 100
_HARMLESS_BYTES = 32 * 1024**2


def most_unpacked(size: int) -> int:
    """What a packed file of this size may unpack to, without being taken for a bomb."""
    return min(MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, size * MAX_RATIO))


class NoDataError(InputError):
    """The file is sound, but holds nothing of what is wanted."""


class _CountingReader(io.BufferedReader):
    """The parts of a workbook are read in turns, so its offset says little of what is left."""

    bytes_read = 0

    def read(self, size: int | None = -1, /) -> bytes:
        return self._counted(super().read(size))

    def read1(self, size: int = -1, /) -> bytes:
        return self._counted(super().read1(size))

    def _counted(self, piece: bytes) -> bytes:
        self.bytes_read += len(piece)
        return piece


class Input:
    unfinished = False  # whether its writer may yet add to its last row

    def __init__(self, path: Path, label: str = "", scratch: Path | None = None) -> None:
        """`scratch` is a folder to unpack into, for a caller that may be killed and clears up."""
        self._scratch = scratch
        self.label = label or ("Standard input" if path == STANDARD_INPUT else str(path))
        self._disk: _CountingReader | None = None
        with self._explaining():
            self._path = path if path != STANDARD_INPUT and path.is_file() else self._copy(path)
            self.size = self._path.stat().st_size

    @property
    def position(self) -> int:
        """How far the latest pass has read, in bytes on disk."""
        disk = self._disk
        return min(disk.bytes_read, self.size) if disk and not disk.closed else self.size

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with self._explaining(), _CountingReader(io.FileIO(self._path)) as disk:
            self._disk = disk
            zipped = disk.peek().startswith(_GZIP)
            yield io.BufferedReader(gzip.GzipFile(fileobj=disk)) if zipped else disk

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For a library that takes only a path. A gzipped file is unpacked to a temporary one."""
        with self.open() as stream:
            if stream is not self._disk:
                with tempfile.NamedTemporaryFile(prefix="moodtide-", dir=self._scratch) as copy:
                    shutil.copyfileobj(stream, copy)
                    copy.flush()
                    yield Path(copy.name)
                return
        yield self._path

    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(16)

    def _copy(self, path: Path) -> Path:
        """Copies a pipe to a temporary file, because a file's start is read more than once."""
        if path == STANDARD_INPUT and sys.stdin.isatty():
            raise InputError("`-` reads standard input, and nothing is piped into it.")
        if path != STANDARD_INPUT and not path.is_fifo():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}.")
        copy = tempfile.NamedTemporaryFile(prefix="moodtide-")  # noqa: SIM115
        weakref.finalize(self, copy.close)
        if path == STANDARD_INPUT:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        else:
            with path.open("rb") as pipe:
                shutil.copyfileobj(pipe, copy)
        copy.flush()
        return Path(copy.name)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{self.label} is cut short or damaged ({error}): "
                "copy or download the gzip file again."
            ) from error
        except OSError as error:
            raise InputError(f"Cannot read {self.label}: {error.strerror}.") from error
