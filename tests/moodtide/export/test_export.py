"""`moodtide export`, on one stored project."""

import csv
import errno
import gzip
import io
import json
import os
import stat
from datetime import datetime
from functools import partial
from operator import itemgetter
from zoneinfo import ZoneInfo

import msgspec
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from lxml import etree

from moodtide.export import parquet, text_formats, xlsx
from moodtide.export.table import Table
from moodtide.export.writing import FORMATS, write_file, write_standard_output
from schemas.errors import InputError, ServiceAwayError
from streams.watches import scanning
from tests.support.bench import Asker
from tests.support.invented import DAY, START, ZONE, mid_at
from tests.support.takeaway import DOCUMENTS, HOSTILE

ODD = ("--source", "odd")  # an undated article, and the hostile post


@pytest.fixture(scope="module")
def ask(stored_project, tmp_path_factory):
    return Asker(stored_project, tmp_path_factory.mktemp("exported"))


@pytest.fixture
def export(ask, tmp_path):
    def to(name, *args):
        ask("export", *args, "-o", str(tmp_path / name))
        return tmp_path / name

    return to


def table_of(*texts, zone=ZONE, time=START):
    row = {"id": "1", "posted_at": datetime.fromtimestamp(time, zone), "whole": True}
    row |= {"title": "", "url": "", "sources": []}
    rows = [row | {"text": text} for text in texts]
    return Table(
        "documents", {"id": str, "posted_at": datetime, "text": str, "whole": bool}, rows, zone
    )


def cells_of(path):
    header, *rows = openpyxl.load_workbook(path).active.iter_rows()
    return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("filters", "condition", "limit"),
    [
        ((), "true", DOCUMENTS),
        (
            ("--watch", "phone", "--from", "2025-03-05"),
            f"has(watches, 'phone') AND posted_at >= {START + 4 * DAY}",
            DOCUMENTS,
        ),
        (("--limit", "700"), "true", 700),
    ],
)
def test_documents_come_oldest_first_however_they_are_portioned(
    ask, stored_project, monkeypatch, filters, condition, limit
):
    monkeypatch.setattr(scanning, "DOCUMENTS_A_READ", 550)
    stored = stored_project.select(
        f"SELECT id, text, likes, polarity FROM documents WHERE {condition} ORDER BY posted_at, id"
    )
    keys = itemgetter("id", "text", "likes", "polarity")
    assert list(map(keys, ask.rows("export", *filters))) == stored[-limit:] != []


@pytest.mark.parametrize(
    "question",
    [
        ("trend", "--source", "file", "--from", "2025-03-01 05:30", "--to", "2025-03-03 01:10"),
        ("trend", "--every", "1d", "--limit", "1"),
        ("turns",),
    ],
)
def test_series_are_what_the_commands_give(ask, question):
    assert ask.rows("export", *question) == ask.rows(*question)


def test_hot_words_have_no_default_limit_and_say_their_range(ask, monkeypatch):
    monkeypatch.setattr("moodtide.queries.catalog.hot.RANKING_LIMIT", 5)
    exported, top = ask.rows("export", "hot"), ask.rows("hot")
    assert len(exported) > len(top) == 5
    assert [{key: row[key] for key in top[0]} for row in exported[:5]] == top
    assert exported[0]["ends_at"] == "2025-03-06T00:00:00+08:00"


def test_csv_suits_excel_and_pandas(export):
    path = export("posts.CSV", *ODD, "--from", "2025-03-01")
    assert path.read_bytes().startswith("\ufeffid,posted_at,".encode())
    (cells,) = csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""))
    assert (cells["id"], cells["text"]) == (f"{mid_at(START, 9999)}\t", f"'{HOSTILE}")
    frame = pd.read_csv(path, parse_dates=["posted_at"])
    assert frame["id"].tolist() == [int(mid_at(START, 9999))]
    assert frame["posted_at"][0].timestamp() == START


def test_xlsx_has_real_types(export):
    undated, hostile = cells_of(export("posts.xlsx", *ODD))
    assert (hostile["id"].value, hostile["id"].data_type) == (mid_at(START, 9999), "s")
    assert hostile["text"].data_type == "s"
    assert openpyxl.utils.escape.unescape(hostile["text"].value) == HOSTILE
    assert hostile["posted_at"].value.replace(tzinfo=ZONE).timestamp() == START
    assert hostile["posted_at"].number_format.endswith('"+08:00"')
    assert [hostile[key].value for key in ("likes", "comments", "whole")] == [7, None, True]
    assert (undated["posted_at"].value, undated["article"].value) == (None, True)


def test_xlsx_takes_no_text_for_markup(tmp_path):
    texts = ["<r><t>&</r>", "{=1+1}", "#N/A", "http://example.org/"]
    write_file(table_of(*texts), tmp_path / "a.xlsx", "xlsx")
    cells = [row["text"] for row in cells_of(tmp_path / "a.xlsx")]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_xlsx_shows_the_offset_of_summer_time(tmp_path):
    table = table_of("夏", zone=ZoneInfo("America/New_York"), time=START + 120 * DAY)
    write_file(table, tmp_path / "a.xlsx", "xlsx")
    assert cells_of(tmp_path / "a.xlsx")[0]["posted_at"].number_format.endswith('"-04:00"')


def test_parquet_has_real_types(export, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_A_GROUP", 1000)
    path = export("posts.parquet")
    assert pq.ParquetFile(path).num_row_groups == 2
    undated, hostile, *others = pq.read_table(path).to_pylist()
    assert len(others) == DOCUMENTS - 2
    assert hostile["posted_at"].isoformat() == "2025-03-01T00:00:00+08:00"
    values = [hostile[key] for key in ("id", "text", "likes", "comments", "sources")]
    assert values == [mid_at(START, 9999), HOSTILE, 7, None, ["odd"]]
    assert undated["posted_at"] is None


@pytest.mark.parametrize("what", ["documents", "trend", "turns", "hot"])
def test_every_column_has_the_type_of_its_values_even_with_no_rows(ask, export, what):
    rows = ask.rows("export", what, "--limit", "5")
    assert rows
    full = pq.read_table(export("full.parquet", what, "--limit", "5"))
    assert json.loads(msgspec.json.encode(full.to_pylist())) == rows
    empty = pq.read_table(export("empty.parquet", what, "--to", "2020-01-01"))
    assert (empty.num_rows, empty.schema) == (0, full.schema)


def test_the_corpus_is_well_formed_whatever_the_text(ask):
    done = ask("export", "--format", "xml", "--words", *ODD)
    undated, hostile = etree.fromstring(done.stdout_bytes)
    assert {element.tag: element.text for element in undated} == {
        "title": "展览",
        "time": None,
        "source": "odd",
        "url": "https://news.example.org/1.html",
        "body": "本市今天举行了咖啡展览。",
        "words": "展览 本市 今天 举行 了 咖啡 展览",
    }
    assert hostile.findtext("body") == HOSTILE.replace("\x1b", "\ufffd")
    assert "In 1 document, U+FFFD" in done.stderr


def test_a_name_with_gz_is_compressed(export):
    lines = gzip.decompress(export("posts.jsonl.gz", *ODD).read_bytes()).split(b"\n")[:-1]
    assert [json.loads(line)["article"] for line in lines] == [True, False]


def test_it_warns_of_gaps(ask):
    assert "Gap in search from 2025-03-02 00:00" in ask("export", "trend").stderr
    assert "Gap" not in ask("export", "trend", "--to", "2025-03-02").stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("-o", "a.xls"), "tells no format"),
        (("-o", "a.xlsx", "--format", "csv"), "does not fit"),
        (("-o", "a.xlsx.gz"), "compressed already"),
        (("--format", "parquet"), "needs a file"),
        (("trend", "-o", "a.xml"), "only `documents`"),
        (("trend", "--words"), "only with an export of `documents`"),
        (("--rising",), "only with an export of `hot`"),
        (("--watch", "nothing", "-o", "a.csv"), "There is no watch"),
    ],
)
def test_a_wrong_request_writes_nothing(ask, tmp_path, monkeypatch, args, message):
    monkeypatch.chdir(tmp_path)
    assert message in ask("export", *args, status=1).stderr
    assert os.listdir() == []  # noqa: PTH208


def test_a_text_too_long_for_a_cell_is_told_of(tmp_path):
    fits, too_long = "长" * 32_767, "😀" * 16_384
    write_file(table := table_of(fits, too_long), tmp_path / "a.xlsx", "xlsx")
    cells = [(row["text"].value, row["whole"].value) for row in cells_of(tmp_path / "a.xlsx")]
    assert cells == [(fits, True), (too_long[:-1], False)]
    assert "cut in 1 row, first in row 3" in table.warnings[0]
    write_file(table := table_of(fits, too_long), tmp_path / "a.csv", "csv")
    assert pd.read_csv(tmp_path / "a.csv")["text"].tolist() == [fits, too_long]
    assert "Excel will break 1 row" in table.warnings[0]


def test_more_rows_than_a_sheet_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 2)
    monkeypatch.setattr(text_formats, "MOST_ROWS", 2)
    counted = table_of("一", "二", "三")
    counted.count = lambda: 3
    for table in (counted, table_of("一", "二", "三")):
        with pytest.raises(InputError, match="sheet holds 2 rows"):
            write_file(table, tmp_path / "a.xlsx", "xlsx")
    assert (counted.rows_read, list(tmp_path.iterdir())) == (0, [])
    write_file(table_of("一", "二"), tmp_path / "a.xlsx", "xlsx")
    write_file(table := table_of("一", "二", "三"), tmp_path / "a.csv", "csv")
    assert "only its first 2 rows" in table.warnings[0]


def failing_after(rows, error):
    yield from rows
    raise error


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("error", [ServiceAwayError("ClickHouse", "gone"), KeyboardInterrupt()])
def test_an_export_that_fails_leaves_the_old_file(tmp_path, form, error):
    (old := tmp_path / f"a.{form}").write_text("old")
    table = table_of("一", "二")
    table.rows = failing_after(table.rows, error)
    with pytest.raises(type(error)):
        write_file(table, old, form)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("rows", [1, 300])
def test_a_disk_that_takes_no_more_is_told_of(tmp_path, form, rows):
    resource = pytest.importorskip("resource")
    table = table_of(*(os.urandom(1500).hex() for _ in range(rows)))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE)
    limit((2000, usual[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot write .*too large"):
            write_file(table, tmp_path / f"a.{form}", form)
    finally:
        limit(usual)
    assert list(tmp_path.iterdir()) == []


def test_a_closed_pipe_is_told_of(monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", pipe)
        with pytest.raises(InputError, match=f"not complete: {os.strerror(errno.EPIPE)}"):
            write_standard_output(table_of("一"), "csv")


def test_only_an_ordinary_file_is_replaced_and_it_keeps_its_link_and_mode(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(InputError, match="not an ordinary file"):
        write_file(table_of("一"), tmp_path / "pipe.csv", "csv")
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    write_file(table_of("一"), link, "csv")
    assert link.is_symlink()
    assert "一" in real.read_text("utf-8")
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
