"""Accounts for every row of an imported file."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

from moodtide.actions.importing.rejected_rows import RejectedRows
from producers.importing.files import ImportFile
from producers.sources.parsed import Rejection
from schemas.errors import InputError
from schemas.messages.documents import Document
from schemas.messages.pages import ImportedPage
from streams.enrich.admission import admit


class Tally:
    """Reads each page as a worker will, while the rows' lines and contents are at hand."""

    def __init__(self, file: ImportFile, rejected_folder: Path, zone: ZoneInfo) -> None:
        self.file, self._zone = file, zone
        self.accepted = 0  # rows that gave a document
        self.time_range: list[int] = []  # the earliest and the latest of their times; 0 for undated
        self.stored = 0  # documents that were not there before
        self.rejected: Counter[str] = Counter()  # by reason
        self.examples: dict[str, Rejection] = {}  # the first for each reason
        self.listing = RejectedRows(rejected_folder, file.stem, file.path)
        self.error: InputError | None = None  # why the rest of the file was not read

    @property
    def read(self) -> int:
        return self.accepted + self.rejected.total() + self.file.repeated_headers

    @property
    def repeated(self) -> int:
        return self.read - self.stored - self.rejected.total()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            with closing(self.listing):
                yield
        except InputError as error:
            self.error = error

    def check(self, item: ImportedPage | Rejection) -> list[Document]:
        if isinstance(item, Rejection):
            self._reject(item)
            return []
        try:
            documents, rejections = admit(item, int(time.time()), self._zone)
        except Exception as error:  # a worker makes the page a dead letter, with the traceback
            for line in item.lines:
                self._reject(Rejection(f"{item.place} {line}", "crash", repr(error)))
            return []
        self.accepted += len(documents)
        if times := self.time_range + [document.posted_at or 0 for document in documents]:
            self.time_range = [min(times), max(times)]
        if rejections:
            places = (f"{item.place} {line}" for line in item.lines)
            rows = dict(zip(places, item.body.split(b"\n"), strict=False))
            for found in rejections:
                self._reject(found, rows[found.item].decode())
        return documents

    def _reject(self, row: Rejection, content: str = "") -> None:
        self.rejected[row.reason] += 1
        self.examples.setdefault(row.reason, row)
        self.listing.add(row, content)
