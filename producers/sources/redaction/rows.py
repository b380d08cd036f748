"""An imported page keeps its other rows, so that a replay can read them in another time zone."""

import html
import json
from itertools import chain, repeat
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from producers.sources.erased import Erased
from producers.sources.parsed import Parsed, Rejection
from producers.sources.rows.pages import cells_of, columns_read, parse_rows
from producers.sources.values import UnusableError, read_json, read_text
from schemas.formats.cells import guard
from schemas.messages.documents import Document
from schemas.messages.pages import ImportedPage

Cells = dict[str, object]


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
    kept, lost = [], []
    for line, raw, (cells, _) in zip(chain(page.lines, repeat("?")), raws, rows, strict=False):
        before = raw if cells is None else _encoded(cells)
        document = _document(before, bare, zone) if cells and readable else None
        kept.append(after := _redact_row(before, cells, document, bare, erased, zone))
        changed |= after != before
        if before and not after:
            lost.append(f"{page.place} {line}")
    return (replace(bare, body=b"\n".join(kept)) if changed else page), lost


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
    return cells, row.keys() != used.keys() and _values_in(row) > _values_in(used)


def _values_in(value: object) -> int:
    return sum(map(_values_in, value.values())) if isinstance(value, dict) else 1


def _redact_row(
    raw: bytes,
    cells: Cells | None,
    document: Document | None,
    page: ImportedPage,
    erased: Erased,
    zone: ZoneInfo,
) -> bytes:
    """A blank line stands for a row that is gone, so the others keep their numbers."""
    if cells is None or document is None:
        is_named = cells and read_text(cells.get("id")) in erased.ids
        return b"" if is_named or erased.is_in(raw.decode(errors="replace")) else raw
    if erased.covers(document.id, document.posted_at):
        return b""
    if (left := erased.unquoted(document)) == document:
        return raw
    cells = cells | {"text": _as_cell(left.text, page), "quoted": _as_cell(left.quoted, page)}
    if document.id.startswith("row-"):  # which is a hash of the text that it had
        cells["id"] = document.id
    if (again := _document(_encoded(cells), page, zone)) and again.whole != left.whole:
        cells["whole"] = left.whole
    return _encoded(cells)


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
