"""Accounts for every row of an imported file."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec import structs

from moodtide.actions.importing.rejected_rows import RejectedRows
from producers.importing.files import ImportFile
from producers.importing.reasons import Reasons
from producers.sources.parsed import Rejection
from producers.sources.rows.guarded import GuardedParser
from producers.sources.rows.pages import span_of
from producers.sources.sandbox.faults import FAULTS
from schemas.errors import InputError
from schemas.messages.documents import Document
from schemas.messages.pages import ImportedPage
from streams.enrich.admission import FUTURE_SECONDS


class Tally:
    """Reads each page as a worker will, while the rows' lines and contents are at hand."""

    def __init__(
        self,
        file: ImportFile,
        rejected_folder: Path | None,  # None to list no rejected row
        zone: ZoneInfo,
        on_rejection: Callable[[Rejection], None] = lambda _: None,
    ) -> None:
        self.file, self._zone, self._on_rejection = file, zone, on_rejection
        self.accepted = 0  # rows that gave a document
        self.time_range: list[int] = []  # the earliest and the latest of their times; 0 for undated
        self.stored = 0  # documents that were not there before
        self.reasons = Reasons()
        self.rejected = self.reasons.rows
        self.examples: dict[str, Rejection] = {}  # the first for each reason
        self.listing = RejectedRows(rejected_folder, file.stem, file.path)
        self.error: InputError | None = None  # why the rest of the file was not read
        self._spans: Counter[str] = Counter()  # the accepted rows of each page

    @property
    def read(self) -> int:
        return self.accepted + self.rejected.total() + self.file.repeated_headers

    @property
    def repeated(self) -> int:
        return self.read - self.stored - self.rejected.total()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.error = error
        finally:
            self.listing.rest()

    def pages(self, parser: GuardedParser) -> Iterator[tuple[ImportedPage, list[Document]]]:
        """A row that crashes or hangs the parser is left out, since it would a worker too."""
        for item in self.file.pages(parser.parse):
            if isinstance(item, Rejection):
                self._reject(item)
                continue
            parsed = parser.parse(item, self._zone, int(time.time()) + FUTURE_SECONDS)
            page = self._note_rejected(item, parsed.rejections) if parsed.rejections else item
            if page.lines:
                self._note_accepted(page, parsed.documents)
                yield page, parsed.documents

    def take_back(self, letter: Rejection) -> None:
        """Counts as rejected the row, or else the page, that a worker has given up."""
        rows = 1
        if not letter.item:
            span = next((one for one in self._spans if letter.detail.startswith(f"{one}: ")), "")
            rows = self._spans.pop(span, 0)
            letter = Rejection(span, letter.reason, letter.detail.removeprefix(f"{span}: "))
        if rows:
            self.accepted -= rows
            self._reject(letter, rows=rows)

    def _note_accepted(self, page: ImportedPage, documents: list[Document]) -> None:
        self.accepted += len(documents)
        self._spans[span_of(page)] += len(documents)
        if times := self.time_range + [document.posted_at or 0 for document in documents]:
            self.time_range = [min(times), max(times)]

    def _note_rejected(self, page: ImportedPage, rejections: list[Rejection]) -> ImportedPage:
        rows = {
            f"{page.place} {line}": (line, raw)
            for line, raw in zip(page.lines, page.body.split(b"\n"), strict=False)
        }
        for found in rejections:
            self._reject(found, rows[found.item][1].decode())
            if found.reason in FAULTS:
                del rows[found.item]
        body = b"".join(raw + b"\n" for _, raw in rows.values())
        return structs.replace(page, lines=[line for line, _ in rows.values()], body=body)

    def _reject(self, row: Rejection, content: str = "", rows: int = 1) -> None:
        self.reasons.add(row, content, rows)
        summary = row.detail.partition("\n")[0] if row.reason in FAULTS else row.detail
        self.examples.setdefault(row.reason, replace(row, detail=summary))
        self.listing.add(row, content)
        self._on_rejection(row)
