"""An imported page keeps its other rows, so that a replay can read them in another time zone."""

import html
import json
import re
from itertools import chain, repeat
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from producers.sources.erased import Erased
from producers.sources.parsed import Parsed, Rejection
from producers.sources.rows.pages import cells_of, columns_read, narrowed, parse_rows
from producers.sources.values import UnusableError, read_json, read_text
from schemas.formats.cells import guard
from schemas.messages.documents import Document
from schemas.messages.pages import ImportedPage

Cells = dict[str, object]

_STRING = re.compile(r'(?<=")(?:[^"\\]|\\.)+')  # or what lies between two


def redact_rows(
    page: ImportedPage, erased: Erased, zone: ZoneInfo, readable: bool = True
) -> tuple[ImportedPage, list[str]]:
    """Returns the page, and the items that it has lost.

    Columns that give no key go too: an earlier release logged them, and they can quote anything.
    """
    columns = columns_read(page.columns)
    raws = page.body.split(b"\n")
    rows = [_read(raw, columns) for raw in raws]
    changed = any(has_more for _, has_more in rows)
    if readable and not changed and _is_clean(page, erased, zone):
        return page, []
    bare = replace(page, columns={})
    parsed_as = bare if readable else without_markup(bare)
    kept, lost = [], []
    for line, raw, (cells, _) in zip(chain(page.lines, repeat("?")), raws, rows, strict=False):
        before = raw if cells is None else _encoded(cells)
        document = _document(before, parsed_as, zone) if cells else None
        if cells is None:
            after = _redact_broken(before, erased)
        elif document and erased.covers(document.id, document.posted_at):
            after = b""  # a blank line, so that the other rows keep their numbers
        elif document and parsed_as.dialect == bare.dialect:
            after = _redact_row(before, cells, document, bare, erased, zone)
        else:
            after = _redact_unread(cells, document, erased)
        kept.append(after)
        changed |= after != before
        if after != before and not (after and document):
            lost.append(f"{page.place} {line}")
    return (replace(bare, body=b"\n".join(kept)) if changed else page), lost


def without_markup(page: ImportedPage) -> ImportedPage:
    """Gives the same ids and times without the HTML parser, which may be what hung."""
    return replace(page, dialect=replace(page.dialect, html=False))


def _is_clean(page: ImportedPage, erased: Erased, zone: ZoneInfo) -> bool:
    """Most pages are, and one parse of them all is much quicker than one for each row."""
    parsed = _parse(page, zone)
    return not parsed.rejections and all(
        not erased.covers(one.id, one.posted_at) and erased.unquoted(one) is one
        for one in parsed.documents
    )


def _read(raw: bytes, columns: dict[str, str]) -> tuple[Cells | None, bool]:
    """Returns the row's cells, and whether it holds anything else."""
    try:
        cells = cells_of(row := read_json(raw), columns)
    except UnusableError:
        return None, False
    used = {columns[key]: cell for key, cell in cells.items()}
    if any(cell and isinstance(cell, list | dict) for cell in used.values()):
        return cells_of(read_json(narrowed(row, columns)), columns), True
    return cells, row.keys() != used.keys() and _values_in(row) > _values_in(used)


def _values_in(value: object) -> int:
    return sum(map(_values_in, value.values())) if value and isinstance(value, dict) else 1


def _redact_row(
    raw: bytes,
    cells: Cells,
    document: Document,
    page: ImportedPage,
    erased: Erased,
    zone: ZoneInfo,
) -> bytes:
    if (left := erased.unquoted(document)) == document:
        return raw
    cells = cells | {"text": _as_cell(left.text, page), "quoted": _as_cell(left.quoted, page)}
    if document.id.startswith("row-"):  # which is a hash of the text that it had
        cells["id"] = document.id
    if (again := _document(_encoded(cells), page, zone)) and again.whole != left.whole:
        cells["whole"] = left.whole
    return _encoded(cells)


def _redact_unread(cells: Cells, document: Document | None, erased: Erased) -> bytes:
    """With no `document`, a row is taken for a copy of an erased one by its id or whole text."""
    text = read_text(cells.get("text"))
    is_copy = erased.is_in(text) and not erased.quotation(text) and "//" not in text[:2]
    if not document and (is_copy or read_text(cells.get("id")) in erased.ids):
        return b""
    left = {
        key: _redact_cell(key, cell, erased) if isinstance(cell, str) else cell
        for key, cell in cells.items()
    }
    if document and document.id.startswith("row-") and left != cells:
        left["id"] = document.id
    return _encoded(left)


def _redact_cell(key: str, cell: str, erased: Erased) -> str:
    if key in ("title", "text"):
        return erased.own_text(cell)
    # A shifted row may have the text in any column, but a count or a name is no quotation.
    return erased.quotation(cell) if key == "quoted" or erased.is_in(cell) else cell


def _redact_broken(raw: bytes, erased: Erased) -> bytes:
    """A line that is not a JSON object loses the erased texts among its strings."""

    def redacted(found: re.Match[str]) -> str:
        try:
            text = json.loads(f'"{found[0]}"', strict=False)
        except ValueError:
            text = found[0]
        left = erased.quotation(text)
        return found[0] if left == text else json.dumps(left)[1:-1]

    if not erased.is_in(raw.decode(errors="replace")):
        return raw
    line = _STRING.sub(redacted, '"' + raw.decode(errors="surrogateescape"))
    return line[1:].encode(errors="surrogateescape")


def _document(raw: bytes, page: ImportedPage, zone: ZoneInfo) -> Document | None:
    return next(iter(_parse(replace(page, body=raw), zone).documents), None)


def _parse(page: ImportedPage, zone: ZoneInfo) -> Parsed:
    try:
        return parse_rows(page, zone)
    except Exception:  # a row that crashes the parser is a dead letter like any other
        return Parsed(rejections=[Rejection("", "crash")])


def _as_cell(text: str, page: ImportedPage) -> str:
    if page.dialect.html:
        text = html.escape(text).replace("\n", "<br>")
    return guard(text) if page.dialect.guarded else text


def _encoded(cells: Cells) -> bytes:
    """Unlike msgspec, this writes NaN and half an emoji as `read_json` will read them back."""
    text = json.dumps(cells, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")
