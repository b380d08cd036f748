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


class NoDataError(InputError):
    """The file is sound, but holds nothing of what is wanted."""


class Input:
    unfinished = False  # whether its writer may yet add to its last row

    def __init__(self, path: Path) -> None:
        self.label = "Standard input" if path == STANDARD_INPUT else str(path)
        self._disk: BinaryIO | None = None
        with self._explaining():
            self._path = path if path != STANDARD_INPUT and path.is_file() else self._copy(path)
            self.size = self._path.stat().st_size

    @property
    def position(self) -> int:
        """How far the latest pass has read, in bytes on disk."""
        return self._disk.tell() if self._disk and not self._disk.closed else self.size

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with self._explaining(), self._path.open("rb") as disk:
            self._disk = disk
            zipped = disk.peek().startswith(_GZIP)
            yield io.BufferedReader(gzip.GzipFile(fileobj=disk)) if zipped else disk

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For a library that takes only a path. A gzipped file is unpacked to a temporary one."""
        with self.open() as stream:
            if stream is not self._disk:
                with tempfile.NamedTemporaryFile(prefix="moodtide-") as copy:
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
