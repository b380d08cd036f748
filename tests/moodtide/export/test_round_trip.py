"""Exported documents import again unchanged."""

import json
from itertools import chain
from zoneinfo import ZoneInfo

import pytest

from producers.importing.files import ImportFile
from producers.sources.parsing import parse
from schemas.messages.pages import FetchedPage
from streams.watches.scanning import Scan
from streams.watches.selection import Selection
from tests.support import samples, weibo_samples
from tests.support.bench import NOW, Asker, Bench, article, imported
from tests.support.invented import START, ZONE, post

AWKWARD = [
    *("=1+1", "'=1+1", "'Tis", "@小禾 你好", "-_-", "4381312410216312", "007", "1e5", "3/4"),
    *("TRUE", "nan", "null", "#N/A", '一,"二"\n三\t四', "\x1b[2J _x0041_ _x001B_ \uffff \u2028 😀"),
    *("<br /> &amp; <b>", "བཀྲ་ཤིས་བདེ་ལེགས།", ""),
]
ROWS = [
    *(post(START + n, text, quoted=text, region="浙江") for n, text in enumerate(AWKWARD)),
    *(post(START, f"咖啡{'真好太香很苦不错'[n : n + 2]}", n + 1, author="一人") for n in range(7)),
    post(START + 100, "没有说完", whole=False, likes=0, comments=3),
    {
        "id": "7",
        "posted_at": "2025-03-01 00:00",
        "text": "别处的帖子",
        "url": "https://a.example/7",
    },
    {"posted_at": "1988-09-11 01:30", "title": "=夏令时的文章", "text": ""},
]


def weibo(url, body):
    body = json.dumps(body).encode()
    return FetchedPage(source="file", layout="weibo", url=url, fetched_at=NOW, body=body)


COMMENTS = f"{weibo_samples.MOBILE}/comments/hotflow?id={samples.MID}"
PAGES = [
    imported(ROWS),
    imported(ROWS[len(AWKWARD) :][2:4]),  # a portion is counted in copies
    article("", source="file"),
    weibo(samples.TIMELINE, samples.cards(samples.post(isLongText=True))),
    weibo(COMMENTS, {"ok": 1, "data": {"data": [weibo_samples.comment()]}}),
]


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    bench = Bench(shared_clickhouse)
    bench.write(*PAGES)
    return bench


@pytest.fixture(scope="module")
def exports(bench, tmp_path_factory):
    """The pages of each format's file."""
    ask, pages = Asker(bench, folder := tmp_path_factory.mktemp("trip")), {}
    for form in ("jsonl", "csv", "xlsx"):
        ask("export", "-o", str(folder / f"file.{form}"))
        pages[form] = list(ImportFile(folder / f"file.{form}").pages())
    return pages


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("zone", [ZONE, ZoneInfo("America/New_York")])
def test_every_format_gives_the_documents_that_json_lines_do(exports, form, zone):
    assert [parse(page, zone) for page in exports[form]] == [
        parse(page, ZONE) for page in exports["jsonl"]
    ]


def stored(bench):
    flags = Scan(bench.database, Selection(), None, None).rows(["id", "whole", "article"])
    columns = "* EXCEPT folded, tupleElement(folded, 'text')"  # the rest tells when it was read
    return list(flags), bench.database.rows(
        f"SELECT {columns} FROM documents ORDER BY posted_at, id"
    )


def test_documents_of_one_second_are_not_lost_between_portions(bench, monkeypatch):
    monkeypatch.setattr("streams.watches.scanning.DOCUMENTS_A_READ", 3)
    scan = Scan(bench.database, Selection(), (START, START + 1), None)
    expected = bench.select(f"SELECT id FROM documents WHERE posted_at = {START} ORDER BY id")
    assert [(row["id"],) for row in scan.rows(["id"])] == expected
    assert len(expected) > 7


def test_a_new_project_in_another_zone_gets_the_same_documents(bench, exports, clickhouse):
    other = Bench(clickhouse, timezone="America/New_York")
    other.write(*exports["csv"])
    assert other.select("SELECT item, reason FROM dead_letters") == []
    flags, documents = stored(other)
    assert (flags, documents) == stored(bench)
    assert len(documents) == len(ROWS) + 3
    assert [sum(row[key] for row in flags) for key in ("whole", "article")] == [len(flags) - 2, 2]


def test_nothing_changes_in_the_same_project_not_even_the_voices(bench, exports):
    """The view `merged` is all that series and hot words are made of."""
    stamped = "first_pages, last_pages, likes, comments, reposts"  # with offsets and fetch times
    sql = f"SELECT * EXCEPT ({stamped}) FROM merged ORDER BY id"
    before = bench.database.rows(sql), stored(bench)
    bench.write(*chain(*exports.values()))
    assert (bench.database.rows(sql), stored(bench)) == before
