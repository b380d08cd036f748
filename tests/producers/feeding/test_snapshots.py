"""Wherever a writer stops, the rows that are read are whole ones."""

import csv
import gzip
import io
import json
from contextlib import suppress
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from producers.feeding import snapshots
from producers.feeding.snapshots import RewrittenError, snapshot
from producers.importing.files import ImportFile
from producers.sources.rows.pages import parse_rows
from schemas.errors import InputError
from schemas.messages.pages import ImportedPage

TEXTS = [
    "新馆今天开放，大家都很高兴",
    '他说"上午"\n2026-08-19 11:00,不是一行\n好😀',
    "上海的队伍排得太长了}",
]
ROWS = [{"posted_at": f"2026-08-19 10:0{n}", "text": text} for n, text in enumerate(TEXTS)]


def as_csv():
    text = io.StringIO()
    csv.writer(text).writerows([ROWS[0], *(row.values() for row in ROWS)])
    return text.getvalue()


def as_workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [ROWS[0], *(row.values() for row in ROWS)]:
        book.active.append(list(row))
    book.save(saved)
    return saved.getvalue()


def texts_in(path, is_settled=False, ends_rows=False):
    texts = []
    with (
        snapshot(path, "It", is_settled=is_settled, ends_rows=ends_rows) as taken,
        suppress(InputError),
    ):
        for page in ImportFile(path, content=taken.content).pages():
            if isinstance(page, ImportedPage):
                texts += (one.text for one in parse_rows(page, ZoneInfo("UTC")).documents)
    return texts


FILES = {
    "csv": as_csv().encode(),
    "gb18030": as_csv().encode("gb18030"),
    "utf-16": as_csv().encode("utf-16"),  # in which 上 holds the byte of a line end
    "gzip": gzip.compress(as_csv().encode()),
    "jsonl": "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS).encode(),
    "json": json.dumps(ROWS, ensure_ascii=False, indent=1).encode(),
    "xlsx": as_workbook(),
}


@pytest.mark.parametrize("form", FILES)
def test_a_file_that_is_cut_anywhere_gives_only_whole_rows(form, save):
    whole, counts = FILES[form], set()
    for size in [*range(0, len(whole), 199 if form == "xlsx" else 1), len(whole)]:
        texts = texts_in(save(whole[:size]))
        assert texts == TEXTS[: len(texts)], size
        counts.add(len(texts))
    assert texts == TEXTS
    assert counts == ({0, 3} if form in ("json", "xlsx", "gzip") else {0, 1, 2, 3})


def test_a_last_row_with_no_end_is_taken_once_settled_unless_the_writer_is_midway(save):
    unended = FILES["csv"].rstrip()
    assert texts_in(save(unended), is_settled=True) == TEXTS
    assert texts_in(save(unended), is_settled=True, ends_rows=True) == TEXTS[:2]
    assert texts_in(save(unended.ljust(4096, b"!")), is_settled=True) == TEXTS[:2]


def test_a_copy_that_splices_two_versions_is_refused(save, monkeypatch):
    path = save(b"a" * 100_000)

    class Copy(io.BytesIO):
        def write(self, piece):
            path.write_bytes(b"b" * 100_000)
            return super().write(piece)

    monkeypatch.setattr(snapshots, "TemporaryFile", lambda prefix: Copy())
    with pytest.raises(RewrittenError):
        texts_in(path)
