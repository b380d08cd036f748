"""Sends the rows of a file that have not been sent before, wherever in the file they now are."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, pairwise
from pathlib import Path

import msgspec
import xxhash
from msgspec.structs import replace

from moodtide.actions.feeding.intake import Intake, choices_of
from producers.feeding.memory import Known, Memory
from producers.feeding.snapshots import Snapshot
from producers.importing.csv_table import UNFINISHED
from producers.importing.files import ImportFile, Parse, Row
from producers.importing.plans import Plan
from producers.sources.parsed import Rejection
from producers.sources.rows.pages import parse_rows
from producers.sources.sandbox.faults import FAULTS
from schemas.messages.pages import ImportedPage
from schemas.settings.sources.fed import Folder

PAGES_AT_ONCE = 8  # at most these are sent again after a kill


class UnsentRows(ImportFile):
    """Leaves out the rows that the memory knows.

    Later rows may change how a file is read. A rejected row is then tried again, but never one
    that gave a document, since it could get another id.
    """

    def __init__(
        self,
        path: Path,
        taken: Snapshot,
        folder: Folder,
        intake: Intake,
        memory: Memory,
        known: Known,
    ) -> None:
        project, choices = intake.pipeline.project.folder, choices_of(folder)
        super().__init__(path, folder.name, project, choices, taken.content)
        self._is_unended = taken.is_unended
        self._intake, self._memory, self._known = intake, memory, known
        self._seed = seed_of(folder)
        self.sent = 0
        # Rejected rows that do not reach the log. The others become dead letters.
        self.unreadable: Counter[str] = Counter()
        self.first_unreadable: dict[str, str] = {}

    def pages(self, parse: Parse = parse_rows) -> Iterator[ImportedPage | Rejection]:
        for page in super().pages(parse):
            if isinstance(page, Rejection):
                self._note_unreadable(page)
                continue
            rows, has_sent = page.body.splitlines(keepends=True), self._memory.has_sent
            is_new = [not has_sent(self._known, *digests) for digests in self._digests(page)]
            if any(is_new):
                lines = list(compress(page.lines, is_new))
                yield replace(page, lines=lines, body=b"".join(compress(rows, is_new)))

    def send(self) -> None:
        """Raises `InputError` at damage, after sending the rows before it."""
        pages: list[ImportedPage] = []
        rejected: set[str] = set()

        def note(row: Rejection) -> None:
            rejected.add(row.item)
            if row.reason in FAULTS:
                self._note_unreadable(row)

        try:
            for page in self._intake.checked(self, note):
                pages.append(page)
                if len(pages) == PAGES_AT_ONCE:
                    full, pages = pages, []
                    self._send(full, rejected)
        finally:
            self._send(pages, rejected)

    def _used_cells(self, plan: Plan) -> Iterator[Row | Rejection]:
        """A last row that lacks both its end and some cells is cut, however long it has rested."""
        if not self._is_unended:
            yield from super()._used_cells(plan)
            return
        for item, following in pairwise(chain(super()._used_cells(plan), [None])):
            if following is None and isinstance(item, tuple) and item[2]:
                yield Rejection(f"{plan.table.place} {item[0]}", UNFINISHED, "it lacks cells")
            elif item is not None:
                yield item

    def _note_unreadable(self, row: Rejection) -> None:
        self.unreadable[row.reason] += 1
        self.first_unreadable.setdefault(row.reason, row.item)

    def _send(self, pages: list[ImportedPage], rejected: set[str]) -> None:
        self._intake.send(self.path, pages)
        digests = [
            if_rejected if f"{page.place} {line}" in rejected else if_accepted
            for page in pages
            for line, (if_accepted, if_rejected) in zip(
                page.lines, self._digests(page), strict=True
            )
        ]
        self._memory.note_sent(self._known, digests)
        self.sent += len(digests)

    def _digests(self, page: ImportedPage) -> Iterator[tuple[bytes, bytes]]:
        """What each row is remembered by, if it is accepted and if it is rejected."""
        plan = xxhash.xxh3_64_intdigest(msgspec.json.encode([page.columns, page.dialect]))
        for row in page.body.splitlines():
            yield (
                xxhash.xxh3_64_digest(row, self._seed),
                xxhash.xxh3_64_digest(row, self._seed ^ plan),
            )


def seed_of(folder: Folder) -> int:
    """Changes with the settings that say how rows are read, so that all are then sent again."""
    given = {
        key: value for key, value in vars(choices_of(folder)).items() if value not in (None, {})
    }
    return xxhash.xxh3_64_intdigest(msgspec.json.encode(given, order="sorted"))
