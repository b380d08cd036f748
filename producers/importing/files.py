"""A user's file, cut into pages for the log."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from producers.importing.columns import fit_of
from producers.importing.formats import tables_in
from producers.importing.inputs import Input
from producers.importing.names import new_run, path_in, stem_of
from producers.importing.plans import Choices, Plan, plan_tables
from producers.importing.tables import Grid, Table, too_large
from producers.importing.traces import traces_in
from producers.sources.parsed import Parsed, Rejection
from producers.sources.rows.former_ids import Trace
from producers.sources.rows.identity import WEIBO_ZONE
from producers.sources.rows.pages import columns_read, narrowed, parse_rows
from producers.sources.sandbox.faults import FAULTS
from producers.sources.values import UnusableError, read_json, storable
from schemas.errors import InputError
from schemas.messages.pages import MAX_PAGE_BYTES, ImportedPage

CHUNK_BYTES = 256 * 1024
# Each row also has a line number in the page, so that very short rows need a bound of their own.
CHUNK_ROWS = 5000

_FEWER_CELLS = "the row has fewer cells than the header"

Parse = Callable[[ImportedPage, ZoneInfo], Parsed]
Row = tuple[int, bytes, bool]  # its line, its used cells, and whether it has too few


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
        content: Input | None = None,  # read in place of what is at `path`
    ) -> None:
        self._input, self._choices = content or Input(path), choices or Choices()
        self.label, self.size = self._input.label, self._input.size
        self.path = path_in(project, path)  # which never goes to the log
        self.name, self.stem = storable(path.name), stem_of(path)
        self.source = storable(self.stem[:100] if source is None else source)
        if not 1 <= len(self.source) <= 100:
            raise InputError("A source's name takes 1 to 100 characters.")
        self.run = new_run(self.path)
        self.position = 0  # how far `pages` has come, in bytes on disk
        self.repeated_headers = 0
        with self._planned() as (plans, notes):
            self.notes = notes
            self.platforms = {platform for plan in plans for platform in plan.platforms}

    def pages(self, parse: Parse = parse_rows) -> Iterator[ImportedPage | Rejection]:
        """Raises `InputError` on reaching damage, after a page of the rows before it."""
        self.repeated_headers = 0
        with self._planned() as (plans, _):
            for plan in plans:
                yield from self._pages_of(plan, parse)
                self.repeated_headers += plan.table.repeated_headers

    def traces(self) -> Iterator[Trace]:
        with self._planned() as (plans, _):
            for plan in plans:
                yield from traces_in(plan) if plan.platforms else ()

    @contextmanager
    def _planned(self) -> Iterator[tuple[list[Plan], list[str]]]:
        with self._tables() as tables:
            yield plan_tables(tables, self._choices, self.label)

    def _tables(self) -> AbstractContextManager[Sequence[Table]]:
        score_header = partial(fit_of, chosen=self._choices.columns)
        return tables_in(self._input, score_header, self._choices.encoding)

    def _pages_of(self, plan: Plan, parse: Parse) -> Iterator[ImportedPage | Rejection]:
        rows: list[Row] = []
        size, damage = 0, None
        try:
            for item in self._used_cells(plan):
                if isinstance(item, Rejection):
                    yield item
                    continue
                if rows and (size + len(item[1]) >= CHUNK_BYTES or len(rows) == CHUNK_ROWS):
                    yield from self._without_slipped(plan, rows, parse)
                    rows, size = [], 0
                rows.append(item)
                size += len(item[1]) + 1
        except InputError as error:
            damage = error
        yield from self._without_slipped(plan, rows, parse)
        if damage:
            raise damage

    def _used_cells(self, plan: Plan) -> Iterator[Row | Rejection]:
        return used_cells(plan)

    def _without_slipped(
        self, plan: Plan, rows: list[Row], parse: Parse
    ) -> Iterator[ImportedPage | Rejection]:
        """If a short row gives no document, its cells may have slipped from other headings."""
        kept = {line: row for line, row, _ in rows}
        if short := {line: row for line, row, is_short in rows if is_short}:
            for found in parse(self._page(plan, short), WEIBO_ZONE).rejections:
                del kept[line := int(found.item.rpartition(" ")[2])]
                detail = found.detail if found.reason in FAULTS else _FEWER_CELLS
                yield Rejection(f"{plan.table.place} {line}", found.reason, detail)
        if kept:
            yield self._page(plan, kept)

    def _page(self, plan: Plan, rows: dict[int, bytes]) -> ImportedPage:
        self.position = self._input.position
        return page_of(plan, rows, self.source, self.name, self.run)


def used_cells(plan: Plan) -> Iterator[Row | Rejection]:
    """A row whose cells cannot be told apart is rejected here, so that none of it is sent."""
    table, translation = plan.table, plan.translation
    columns = columns_read({} if translation else plan.columns)
    width = len(table.names) if isinstance(table, Grid) else 0
    for item in table.rows():
        if isinstance(item, Rejection):
            yield item
            continue
        line, raw = item
        try:
            cells = read_json(raw)
            row = narrowed(translation.cells(cells) if translation else cells, columns)
        except UnusableError as error:
            yield Rejection(f"{table.place} {line}", error.reason, error.detail)
        else:
            fits = len(row) < MAX_PAGE_BYTES
            yield ((line, row, len(cells) < width) if fits else too_large(f"{table.place} {line}"))


def page_of(plan: Plan, rows: dict[int, bytes], source: str, file: str, run: str) -> ImportedPage:
    """`rows` are the used cells, by line."""
    return ImportedPage(
        source=source,
        file=file,
        run=run,
        columns={} if plan.translation else plan.columns,
        dialect=plan.dialect,
        place=storable(plan.table.place)[-100:],
        lines=list(rows),
        body=b"\n".join(rows.values()) + b"\n",
    )
