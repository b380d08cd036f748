"""Finds a file's tables by what it holds: names such as `posts.txt` and `posts.json` say little."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from producers.importing.csv_table import CsvTable, Line
from producers.importing.inputs import SQLITE, Input, NoDataError
from producers.importing.json_reader import JsonReader
from producers.importing.json_tables import JsonLines, lists_in
from producers.importing.lines import Lines
from producers.importing.tables import HeaderScorer, Table
from schemas.messages.pages import MAX_PAGE_BYTES

_HEAD_LINES = 60
_OPENS_DOCUMENT = re.compile(r'\[\s*(?:[{\]]|$)|\{\s*(?:["}]|$)')

_OPENS_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|table)\b", re.IGNORECASE)


@contextmanager
def tables_in(
    file: Input, score_header: HeaderScorer, encoding: str | None = None
) -> Iterator[Sequence[Table]]:
    if file.start().startswith(b"PK\x03\x04"):
        # The library is slow to load, and most files are text.
        from producers.importing.workbooks import sheets_in

        with sheets_in(file, score_header) as sheets:
            yield sheets
        return
    if file.start().startswith(b"\xd0\xcf\x11\xe0"):
        from producers.importing.old_workbooks import old_sheets_in

        yield old_sheets_in(file, score_header, encoding)
        return
    if file.start() == SQLITE:
        from producers.importing.databases import tables_of_database

        with tables_of_database(file) as found:
            yield found
        return
    lines = Lines(file, encoding)
    with closing(JsonReader(lines.pieces, file.label)) as reader:
        tables = _text_tables(lines, reader, file.label, score_header)
        for table in tables:
            table.encoding, table.unfinished = lines.encoding.upper(), file.unfinished
        yield tables


def _text_tables(
    lines: Lines, reader: JsonReader, label: str, score_header: HeaderScorer
) -> Sequence[Table]:
    head = _head(lines)
    texts = [text for _, line in head if (text := line.strip().removeprefix("\ufeff"))]
    if not texts:
        raise NoDataError(f"{label} is empty.")
    if _OPENS_MARKUP.match(texts[0]):  # as many a site's "export to Excel" is
        raise NoDataError(f"{label} is HTML or XML. If a spreadsheet opens it, save it as .xlsx.")
    if _are_json_lines(texts):
        return [JsonLines(lines)]
    if _OPENS_DOCUMENT.match(texts[0]) or texts[1:2] in (["["], ["{"]):
        return lists_in(reader, score_header)
    return [CsvTable(lines, head, score_header)]


def _head(lines: Lines) -> list[Line]:
    head, size = [], 0
    for number, line in lines:
        if not line.isspace():
            head.append((number, line))
            size += len(line)
        if len(head) == _HEAD_LINES or size > 2 * MAX_PAGE_BYTES:
            break
    return head


def _are_json_lines(texts: list[str]) -> bool:
    """Some lines may be damaged, the first too. One line alone may be a whole document."""
    whole = [text.startswith("{") and text.endswith("}") for text in texts]
    return len(texts) > 1 and (whole[0] or sum(whole) * 2 >= len(whole))
