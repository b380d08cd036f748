"""CSV, JSON Lines and the XML corpus, which can go to a pipe."""

import codecs
import csv
import re
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, Protocol

import msgspec
from lxml import etree

from moodtide.export.cells import CELL_UNITS, MOST_ROWS, csv_cell, fitted, joined
from moodtide.export.table import Table
from moodtide.terminal import counted

# XML 1.0 has no way to write these, not even as references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Sink(Protocol):
    def write(self, data: bytes, /) -> object: ...


def write_json_lines(table: Table, file: Sink) -> None:
    for row in table:
        file.write(msgspec.json.encode(row) + b"\n")


def write_csv(table: Table, file: Sink) -> None:
    """Without a byte order mark, Excel would not take it for UTF-8."""
    file.write(codecs.BOM_UTF8)
    writer = csv.writer(SimpleNamespace(write=lambda line: file.write(line.encode())))
    writer.writerow(table.columns)
    too_long = 0
    for row in table:
        cells = [csv_cell(row[column]) for column in table.columns]
        too_long += any(isinstance(c, str) and fitted(c) != c for c in cells)
        writer.writerow(cells)
    if table.rows_read > MOST_ROWS:
        table.warnings.append(
            f"The file is whole, but Excel opens only its first {MOST_ROWS:,} rows."
        )
    if too_long:
        table.warnings.append(
            f"The file is whole, but Excel will break {counted(too_long, 'row')} with over "
            f"{CELL_UNITS:,} characters in a cell."
        )


def write_corpus(table: Table, file: Sink) -> None:
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<corpus>\n')
    mended = 0
    for row in table:
        texts = _elements(row)
        mended += any(map(_NOT_XML.search, (row["id"], *texts.values())))
        document = etree.Element("document", id=_NOT_XML.sub("\ufffd", row["id"]))
        document.set("whole", str(row["whole"]).lower())
        for name, text in texts.items():
            etree.SubElement(document, name).text = _NOT_XML.sub("\ufffd", text)
        file.write(etree.tostring(document, encoding="utf-8", pretty_print=True))
    file.write(b"</corpus>\n")
    if mended:
        table.warnings.append(
            f"In {counted(mended, 'document')}, U+FFFD stands for characters that XML cannot hold."
        )


def _elements(row: Mapping[str, Any]) -> dict[str, str]:
    return {
        "title": row["title"],
        "time": row["posted_at"].isoformat() if row["posted_at"] else "",
        "source": joined(row["sources"]),
        "url": row["url"],
        "body": row["text"],
        **({"words": row["words"]} if "words" in row else {}),
    }
