"""How a file would be read, from its first rows, and what the user must settle before that."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from producers.importing.columns import clear_columns, fit_of
from producers.importing.files import page_of, used_cells
from producers.importing.formats import tables_in
from producers.importing.inputs import Input
from producers.importing.plans import Choices, Plan, plan_tables
from producers.importing.reasons import Reason, Reasons, shortened
from producers.importing.tables import UNDECODABLE, Table, flattened
from producers.sources.parsed import Rejection
from producers.sources.rows.pages import parse_rows
from producers.sources.values import UnusableError, read_json
from schemas.errors import InputError
from schemas.messages.documents import Document
from schemas.messages.pages import Dialect

ROWS = 200
_MOST_BYTES = 1024 * 1024
_DOCUMENTS_SHOWN = 6
_LONGEST_TEXT = 400
_EXAMPLE_ROWS = 20
_EXAMPLES = 3
_MOST_UNUSED_COLUMNS = 300

# The choice that settles a refusal of the file, which names its flag, or of a row.
_FLAG = re.compile(r"--(encoding|platform|sheet)\b")
_CURES = {
    "ambiguous date": "date_order",
    "ambiguous count": "decimal_mark",
    UNDECODABLE: "encoding",
}


class Column(msgspec.Struct):
    name: str
    keys: list[str]  # what it is read as
    examples: list[str]


class Preview(msgspec.Struct, kw_only=True):
    format: str = ""
    encoding: str = ""  # of a text file
    sheets: list[str] = []
    sheets_read: list[str] = []
    sheet: str = ""  # the one that is shown
    columns: list[Column] = []
    dialect: Dialect = Dialect()
    problem: str = ""  # why it cannot be imported with these choices
    unclear: list[str] = []  # the keys for which the user must choose a column
    questions: list[str] = []  # the other fields of `Choices` that the user should settle
    cautions: list[str] = []
    rows: int = 0  # that were looked at
    accepted: int = 0
    documents: list[Document] = []  # the first few, shortened
    reasons: list[Reason] = []


def preview_of(file: Input, choices: Choices, zone: ZoneInfo, latest: int) -> Preview:
    """Where the file is refused, it holds the problem, and all that could be learnt before it."""
    found = Preview()
    try:
        with tables_in(file, partial(fit_of, chosen=choices.columns), choices.encoding) as tables:
            found.sheets = [table.name for table in tables if table.name]
            try:
                plans, _ = plan_tables(tables, choices, file.label)
            except InputError:
                _describe_refused(found, tables, choices)
                raise
            found.sheets_read = [plan.table.name for plan in plans if plan.table.name]
            _describe(found, plans[0].table, plans[0].read)
            _read_first_rows(found, plans[0], zone, latest)
    except InputError as error:
        found.problem, found.questions = str(error), _FLAG.findall(str(error))
        if "encoding" in found.questions:  # its headings mean nothing yet
            found.columns, found.unclear = [], []
    return found


def _describe_refused(found: Preview, tables: Sequence[Table], choices: Choices) -> None:
    shown = [one for one in tables if one.name == choices.sheet] or [
        one for one in tables if not one.hidden
    ]
    if table := max(shown, key=lambda one: len(one.names), default=None):
        columns, unclear = clear_columns(table, choices.columns)
        _describe(found, table, {key: [column] for key, column in columns.items()})
        found.unclear = unclear if len(table.names) > 1 else []


def _describe(found: Preview, table: Table, read: dict[str, list[str]]) -> None:
    found.format, found.encoding, found.sheet = table.description, table.encoding, table.name
    rows = _example_rows(table)
    for number, name in enumerate(table.names):
        keys = [key for key, columns in read.items() if name in columns]
        if keys or number < _MOST_UNUSED_COLUMNS:
            cells = dict.fromkeys(filter(None, (shortened(row.get(name)) for row in rows)))
            found.columns.append(Column(name, keys, list(cells)[:_EXAMPLES]))


def _example_rows(table: Table) -> list[dict[str, Any]]:
    rows = []
    for item in islice(table.rows(), _EXAMPLE_ROWS):
        with suppress(UnusableError):
            if isinstance(item, tuple) and isinstance(row := read_json(item[1]), dict):
                rows.append(flattened(row))
    return rows


def _read_first_rows(found: Preview, plan: Plan, zone: ZoneInfo, latest: int) -> None:
    reasons, size = Reasons(), 0
    for item in islice(used_cells(plan), ROWS):
        if isinstance(item, Rejection):
            reasons.add(item)
            continue
        line, row, _ = item
        parsed = parse_rows(page_of(plan, {line: row}, "", "", ""), zone, latest)
        for rejection in parsed.rejections:
            reasons.add(rejection, row.decode())
        found.accepted += len(parsed.documents)
        found.documents += map(_shown, parsed.documents[: _DOCUMENTS_SHOWN - len(found.documents)])
        if (size := size + len(row)) > _MOST_BYTES:
            break
    found.dialect, found.cautions = plan.dialect, plan.cautions
    found.rows, found.reasons = found.accepted + reasons.rows.total(), reasons.commonest_first()
    found.questions = [_CURES[reason] for reason in reasons.rows if reason in _CURES]


def _shown(document: Document) -> Document:
    texts = {key: getattr(document, key)[:_LONGEST_TEXT] for key in ("title", "text", "quoted")}
    return msgspec.structs.replace(document, author="", **texts)
