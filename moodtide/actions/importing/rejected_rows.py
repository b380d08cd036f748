"""The file in which an import lists the rows that it rejected."""

import csv
import filecmp
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TextIO

from producers.importing.folders import REJECTED_SUFFIX
from producers.sources.parsed import Rejection
from producers.sources.values import storable
from schemas.formats.cells import guard

_COLUMNS = ("file", "line", "reason", "detail", "content")
# A spreadsheet's cell holds 32,767 halves of a character at worst.
_LONGEST_CONTENT = 16_000
_LONGEST_STEM = 50


class RejectedRows:
    """Made at the first row, under a name that nothing has. Failing to write stops no import."""

    def __init__(self, folder: Path | None, stem: str, file: str) -> None:
        self.path: Path | None = None
        self.problem = ""
        self._folder, self._stem, self._file = folder, stem[:_LONGEST_STEM], file
        self._stream: TextIO | None = None
        self._earlier: Path | None = None

    def add(self, row: Rejection, content: str) -> None:
        """`content` is the cells that are used, where they could be told from the rest."""
        if self.problem or not self._folder:
            return
        content = content[:_LONGEST_CONTENT] + "…" * (len(content) > _LONGEST_CONTENT)
        cells = (self._file, row.item.removeprefix("line "), row.reason, row.detail, content)
        try:
            self._stream = self._stream or self._open(self._folder)
            csv.writer(self._stream).writerow(guard(storable(cell)) for cell in cells)
        except OSError as error:
            self._fail(error)

    def rest(self) -> None:
        """Closes the file until the next row, since a folder may have thousands of lists."""
        stream, self._stream = self._stream, None
        try:
            if stream:
                stream.close()
        except OSError as error:
            self._fail(error)

    def close(self) -> None:
        """Importing a file again leaves no second list of the same rows."""
        self.rest()
        with suppress(OSError):
            if self.path and self._earlier and filecmp.cmp(self.path, self._earlier, shallow=False):
                self.path.unlink()
                self.path, self._earlier = self._earlier, None

    def _open(self, folder: Path) -> TextIO:
        if self.path:
            return self.path.open("a", encoding="utf-8", newline="")
        folder.mkdir(exist_ok=True)
        numbers = count(2)
        path = folder / f"{self._stem}{REJECTED_SUFFIX}"
        while True:
            try:
                stream = path.open("x", encoding="utf-8-sig", newline="")
            except FileExistsError:
                self._earlier = path
                path = folder / f"{self._stem}.{next(numbers)}{REJECTED_SUFFIX}"
            else:
                self.path = path
                csv.writer(stream).writerow(_COLUMNS)
                return stream

    def _fail(self, error: OSError) -> None:
        self.problem = f"Cannot list the rejected rows in {self._folder}: {error.strerror}."
