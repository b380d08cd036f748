"""How copies of a document merge, on the real engine."""

from itertools import permutations

import pytest
from msgspec.structs import replace

from schemas.settings.watches import Watch
from tests.support.bench import NOW, Bench, article, imported
from tests.support.invented import DAY, HOUR, START, post


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    watches = (Watch(name="coffee", any=("咖啡",)), Watch(name="from b", sources=("b",)))
    return Bench(shared_clickhouse, watches=watches)


def test_copies_merge_to_the_same_row_in_any_order(bench):
    copies = [
        ("a", {"text": "整篇咖啡", "fetched_at": START + 10, "likes": 1, "reposts": 7}),
        ("b", {"text": "改过的整篇", "fetched_at": START + 20, "likes": 9}),
        ("a", {"text": "截断", "whole": False, "fetched_at": START + 30, "likes": 5}),
        ("a", {"text": "最早的", "fetched_at": START + 1, "region": "浙江"}),
    ]
    # Each order is a document of its own, and each step is an insert of its own.
    for step in zip(*permutations(copies), strict=True):
        for source in "ab":
            rows = [
                post(START, serial=n, **row) for n, (at, row) in enumerate(step) if at == source
            ]
            bench.write(imported(rows, source))

    sql = "SELECT text, likes, comments, reposts, region, sources, watches FROM documents "
    expected = [("改过的整篇", 5, None, 7, "浙江", ["a", "b"], ["all", "from b"])] * 24
    assert bench.select(sql + f"WHERE posted_at = {START}") == expected
    bench.database.run(f"SYSTEM START MERGES {bench.database.name}.copies")
    bench.database.run("OPTIMIZE TABLE copies FINAL")
    assert bench.select(sql + f"WHERE posted_at = {START}") == expected


def test_an_article_keeps_its_earliest_time_and_its_latest_text(shared_clickhouse):
    def copy(place, day):
        date = [f"2025-03-{day:02} 08:00", f"2025-03-{day + 1:02} 09:00", ""][place]
        page = article(date, f"第{'一二三'[place]}版", NOW - 2 + place)
        return replace(page, url=f"https://news.example.org/{day}.html")

    orders = {1: (0, 1, 2), 4: (2, 1, 0), 7: (1, 2, 0)}  # by the article's first day
    bench = Bench(shared_clickhouse)
    for step in range(3):
        bench.feed(*(copy(order[step], day) for day, order in orders.items()))

    starts = [START + (day - 1) * DAY for day in orders]
    documents = "SELECT posted_at, text FROM documents ORDER BY 1"
    assert bench.select(documents) == [(start + 8 * HOUR, "第三版") for start in starts]
    days = "SELECT time, documents FROM series WHERE grain = '1d' AND kind = 'all' ORDER BY 1"
    assert bench.select(days) == [(start, 1) for start in starts]
    lists = "SELECT DISTINCT starts_at FROM hot_words WHERE span = 'day' ORDER BY 1"
    assert bench.select(lists) == [(start,) for start in starts]


def test_an_undated_article_is_stored_and_joins_no_series(shared_clickhouse):
    bench = Bench(shared_clickhouse).feed(article(""))
    assert bench.select("SELECT dated, kind FROM documents") == [(False, "news")]
    assert bench.select("SELECT * FROM series") == []


def test_many_rows_with_ids_of_our_own_are_each_one_document(bench):
    rows = [{"posted_at": "2025-03-05 10:00", "text": f"第{number}行"} for number in range(4000)]
    bench.write(imported(rows, "many"), imported(rows, "many"))
    assert bench.select("SELECT count() FROM documents WHERE sources = ['many']") == [(4000,)]


def test_a_date_in_the_future_is_a_dead_letter_and_the_rest_go_on(bench):
    rows = [{"posted_at": "2099-01-01", "text": "未来"}, post(START + DAY, "现在")]
    bench.write(imported(rows, "future"))
    assert bench.select("SELECT text FROM documents WHERE sources = ['future']") == [("现在",)]
    assert bench.select("SELECT source, reason FROM dead_letters") == [
        ("future", "date in the future")
    ]


def test_an_author_is_stored_only_as_a_salted_hash(bench, shared_clickhouse):
    page = imported([post(START + 2 * DAY, "你好", author="someone-marked")], "authors")
    other = Bench(shared_clickhouse)
    hashes = []
    for store in (bench, other):
        store.write(page)
        assert "someone-marked" not in repr(store.database.rows("SELECT * FROM copies"))
        hashes.append(store.database.value("SELECT author FROM merged WHERE sources = ['authors']"))
    assert 0 not in hashes
    assert hashes[0] != hashes[1]
    assert "author" not in {row[0] for row in bench.select("DESCRIBE documents")}
