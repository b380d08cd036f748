"""The documents that a program has sent, as files to import."""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import structs

from producers.feeding.held import Held
from producers.importing.columns import fit_of
from producers.importing.files import ImportFile, Parse
from producers.importing.headings import plain
from producers.importing.json_tables import JsonLines
from producers.importing.plans import Choices
from producers.importing.tables import Table, flattened
from producers.sources.parsed import Rejection
from producers.sources.rows.pages import parse_rows
from producers.sources.values import UnusableError, read_json
from schemas.errors import InputError
from schemas.messages.pages import ImportedPage

Item = tuple[int, bytes]  # its number, and its JSON


class Batch(ImportFile):
    def __init__(self, items: Sequence[Item], place: str, source: str, choices: Choices) -> None:
        self._table = JsonLines([(n, raw.decode(errors="surrogateescape")) for n, raw in items])
        self._table.place = place
        super().__init__(
            Path("inbox"), source, choices=choices, content=Held("It", io.BytesIO(), 0)
        )

    def pages(self, parse: Parse = parse_rows) -> Iterator[ImportedPage | Rejection]:
        """Row numbers and a date order are not inferred, or an id would depend on other items."""
        order = self._choices.date_order
        for page in super().pages(parse):
            if isinstance(page, ImportedPage):
                dialect = structs.replace(page.dialect, numbered=False, date_order=order)
                yield structs.replace(page, dialect=dialect)
            else:
                yield page

    def _tables(self) -> AbstractContextManager[Sequence[Table]]:
        return nullcontext([self._table])


def items_in(body: bytes, by_line: bool, most: int) -> list[Item] | None:
    """JSON Lines, or else a list of objects or one object, from 1 on. None if there are more."""
    if by_line:
        lines = ((n, line) for n, line in enumerate(io.BytesIO(body), 1) if line.strip())
        return items if len(items := list(islice(lines, most + 1))) <= most else None
    try:
        value = read_json(body)
    except UnusableError as error:
        raise InputError(
            f"The body is not JSON: {error.detail}. For JSON Lines, send "
            "`Content-Type: application/x-ndjson`."
        ) from error
    if len(values := value if isinstance(value, list) else [value]) > most:
        return None
    texts = (json.dumps(one, ensure_ascii=False) for one in values)
    return [(n, text.encode(errors="backslashreplace")) for n, text in enumerate(texts, 1)]


def batches_of(
    items: Iterable[Item], place: str, source: str, choices: Choices
) -> Iterator[Batch | Rejection]:
    """A batch for each set of keys, so that no item is read by the columns of another."""
    shapes: dict[frozenset[str], list[Item]] = defaultdict(list)
    for number, raw in items:
        try:
            if not isinstance(row := read_json(raw), dict):
                raise UnusableError("not a JSON object", "send each document as one object")
            shapes[frozenset(flattened(row))].append((number, raw))
        except UnusableError as error:
            yield Rejection(f"{place} {number}", error.reason, error.detail)
    for names, alike in shapes.items():
        present = {"", *map(plain, names)}
        columns = {k: name if plain(name) in present else "" for k, name in choices.columns.items()}
        try:
            yield Batch(alike, place, source, replace(choices, columns=columns))
        except InputError as error:
            reason, detail = _why_not(names, columns, error)
            yield from (Rejection(f"{place} {number}", reason, detail) for number, _ in alike)


def _why_not(names: Iterable[str], columns: dict[str, str], error: InputError) -> tuple[str, str]:
    if fit_of(list(names), columns).suffices:
        return "unclear keys", str(error)
    return "missing keys", "a document needs posted_at, and text or title"
