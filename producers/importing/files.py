"""A user's file, cut into pages for the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from producers.importing.columns import fit_of
from producers.importing.formats import tables_in
from producers.importing.inputs import Input
from producers.importing.names import new_run, path_in, stem_of
from producers.importing.plans import Choices, Plan, plan_tables
from producers.importing.tables import Grid, Rows, too_large
from producers.sources.parsed import Rejection
from producers.sources.rows.identity import WEIBO_ZONE
from producers.sources.rows.pages import columns_read, narrowed, parse_rows
from producers.sources.values import UnusableError, read_json, storable
from schemas.errors import InputError
from schemas.messages.pages import MAX_PAGE_BYTES, ImportedPage

CHUNK_BYTES = 256 * 1024
# Each row also has a line number in the page, so that very short rows need a bound of their own.
CHUNK_ROWS = 5000


class ImportFile:
    """Raises `InputError` at once where the start of the file shows that it cannot be read.

    Nothing of it is held until `pages`, so that a folder of any size can be checked first.
    """

    def __init__(
        self,
        path: Path,
        source: str | None = None,
        project: Path = Path(),
        choices: Choices | None = None,
    ) -> None:
        self._input, self._choices = Input(path), choices or Choices()
        self.label, self.size = self._input.label, self._input.size
        self.path = path_in(project, path)  # which never goes to the log
        self.name, self.stem = storable(path.name), stem_of(path)
        self.source = storable(self.stem[:100] if source is None else source)
        if not 1 <= len(self.source) <= 100:
            raise InputError("A source's name takes 1 to 100 characters.")
        self.run = new_run(self.path)
        self.position = 0  # how far `pages` has come, in bytes on disk
        self.repeated_headers = 0
        with self._planned() as (_, notes):
            self.notes = notes

    def pages(self) -> Iterator[ImportedPage | Rejection]:
        """Raises `InputError` on reaching damage, after a page of the rows before it."""
        self.repeated_headers = 0
        with self._planned() as (plans, _):
            for plan in plans:
                yield from self._pages_of(plan)
                self.repeated_headers += plan.table.repeated_headers

    @contextmanager
    def _planned(self) -> Iterator[tuple[list[Plan], list[str]]]:
        score_header = partial(fit_of, chosen=self._choices.columns)
        with tables_in(self._input, score_header, self._choices.encoding) as tables:
            yield plan_tables(tables, self._choices, self.label)

    def _pages_of(self, plan: Plan) -> Iterator[ImportedPage | Rejection]:
        rows: dict[int, bytes] = {}
        size, damage = 0, None
        try:
            for item in self._used_cells(plan):
                if isinstance(item, Rejection):
                    yield item
                    continue
                line, row = item
                if rows and (size + len(row) >= CHUNK_BYTES or len(rows) == CHUNK_ROWS):
                    yield self._page(plan, rows)
                    rows, size = {}, 0
                rows[line] = row
                size += len(row) + 1
        except InputError as error:
            damage = error
        if rows:
            yield self._page(plan, rows)
        if damage:
            raise damage

    def _used_cells(self, plan: Plan) -> Rows:
        """A row whose cells cannot be told apart is rejected here, so that none of it is sent."""
        table, columns = plan.table, columns_read(plan.columns)
        width = len(table.names) if isinstance(table, Grid) else 0
        for item in table.rows():
            if isinstance(item, Rejection):
                yield item
                continue
            line, raw = item
            try:
                row = narrowed(cells := read_json(raw), columns)
                if len(cells) < width:
                    self._check_short(plan, row)
            except UnusableError as error:
                yield Rejection(f"{table.place} {line}", error.reason, error.detail)
            else:
                fits = len(row) < MAX_PAGE_BYTES
                yield (line, row) if fits else too_large(f"{table.place} {line}")

    def _check_short(self, plan: Plan, row: bytes) -> None:
        """If it gives no document, its cells may have slipped from under other headings."""
        if rejections := parse_rows(self._page(plan, {0: row}), WEIBO_ZONE).rejections:
            raise UnusableError(rejections[0].reason, "the row has fewer cells than the header")

    def _page(self, plan: Plan, rows: dict[int, bytes]) -> ImportedPage:
        self.position = self._input.position
        return ImportedPage(
            source=self.source,
            file=self.name,
            run=self.run,
            columns=plan.columns,
            dialect=plan.dialect,
            place=storable(plan.table.place)[-100:],
            lines=list(rows),
            body=b"\n".join(rows.values()) + b"\n",
        )
