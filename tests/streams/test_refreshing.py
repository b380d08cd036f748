"""Same pages, same results: series and hot words on the real engine."""

from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from benchmarks.snapshot import mismatches
from streams.core.grid import GRAINS
from streams.emotion.series.refresh import refresh_series, series_of
from streams.hotwords.lists import words_of
from streams.watches.changes import Change
from streams.watches.selection import Selection
from tests.support.bench import Bench, imported
from tests.support.invented import DAY, HOUR, INCIDENT, START, post
from tests.support.takeaway import FIRE, ODD, ROWS, WATCHES

ALWAYS = (0, 4_000_000_000)


@pytest.mark.parametrize("order", ["oldest first", "newest first"])
def test_results_do_not_depend_on_order_or_batching(stored_project, shared_clickhouse, order):
    rows = sorted(ROWS + FIRE, key=lambda row: row["posted_at"], reverse=order == "newest first")
    bench = Bench(shared_clickhouse, watches=WATCHES)
    bench.feed(imported(rows[:560]), *ODD)
    for first, last in ((500, -20), (-20, None)):
        bench.feed(imported(rows[first:last]))
    assert mismatches(stored_project.snapshot(), bench.snapshot()) == []


def test_the_incident_is_found(stored_project):
    (found,) = stored_project.select(
        "SELECT time, confirmed FROM turns WHERE watch = 'all' AND document_kind = 'all' "
        "AND grain = '1h' AND series = 'anger' AND kind = 'peak'"
    )
    assert INCIDENT <= found[0] < INCIDENT + 6 * HOUR
    assert found[1]
    day = words_of(stored_project.generation, Selection(), (START + 3 * DAY, START + 4 * DAY), 3)
    assert "爆炸" in [hot.word for hot in day.rising]


@pytest.mark.long
def test_a_series_does_not_depend_on_the_chunks_it_is_written_in(
    stored_project, clickhouse, monkeypatch
):
    monkeypatch.setattr("streams.emotion.series.refresh.LONGEST_CHUNK", 250)
    bench = Bench(clickhouse)
    refresh_series(
        bench.generation, [Change("all", bench.write(imported(ROWS + FIRE), *ODD), version=1)]
    )
    for view in "series", "turns":
        sql = f"SELECT toString(tuple(*)) AS row FROM {view} WHERE watch = 'all' ORDER BY row"
        assert bench.select(sql) == stored_project.select(sql)


@pytest.mark.long
def test_what_late_copies_take_away_is_gone_from_the_results(shared_clickhouse):
    late = [
        row | {"text": "今天的咖啡好幸福", "fetched_at": START + 9 * DAY}
        for row in ROWS
        if "手机" in row["text"]
        and (row["text"].startswith("手机") or row["posted_at"] > "2025-03-04")
    ]
    stepwise = Bench(shared_clickhouse, watches=WATCHES).feed(imported(ROWS))
    assert stepwise.select("SELECT * FROM hot_words WHERE word = '爆炸'")
    stepwise.feed(imported(late))
    at_once = Bench(shared_clickhouse, watches=WATCHES).feed(imported(late), imported(ROWS))

    assert mismatches(at_once.snapshot(), stepwise.snapshot()) == []
    assert not stepwise.select("SELECT * FROM hot_words WHERE word = '爆炸'")
    assert not stepwise.select("SELECT * FROM turns WHERE series = 'anger' AND kind = 'peak'")


def test_a_watch_that_loses_its_last_document_has_no_results(shared_clickhouse):
    bench = Bench(shared_clickhouse, watches=WATCHES).feed(
        imported([post(START, "#新品# 手机真好")])
    )
    assert bench.select("SELECT * FROM hot_words WHERE watch = 'phone'")
    bench.feed(imported([post(START, "#新品# 咖啡真好", fetched_at=START + 5)]))
    for view in ("series", "hot_words", "hot_hashtags"):
        assert bench.select(f"SELECT DISTINCT watch FROM {view}") == [("all",)]


def test_a_worker_that_wakes_late_cannot_overwrite_newer_rows(shared_clickhouse):
    bench = Bench(shared_clickhouse)
    bench.refresh(bench.write(imported([post(START, "咖啡")])), version=20)
    before = bench.snapshot()
    bench.refresh(bench.write(imported([post(START, "地铁", 1)])), version=19)
    after = bench.snapshot()
    assert (after["series"], after["hot_words"]) == (before["series"], before["hot_words"])


def test_a_change_rewrites_a_bounded_neighbourhood(shared_clickhouse):
    rows = [post(START + day * DAY, "咖啡") for day in range(0, 400, 20)]
    rows.append({"posted_at": "1971-01-02", "text": "很久以前的咖啡"})
    bench = Bench(shared_clickhouse).feed(imported(rows))
    assert bench.database.value("SELECT count() FROM buckets FINAL") == len(rows) * 3 * 3

    bench.refresh(bench.write(imported([post(START + 100 * DAY, "地铁", 1)])), version=99)
    for table, time in (("buckets", "time"), ("word_lists", "starts_at"), ("term_counts", "day")):
        ((first, last),) = bench.database.rows(
            f"SELECT min({time}), max({time}) FROM {table} WHERE version = 99"
        )
        assert START + 93 * DAY <= first <= last <= START + 248 * DAY


@pytest.mark.parametrize("grain", GRAINS)
@pytest.mark.parametrize("kind", [None, "news"])
def test_a_series_computed_on_request_equals_the_stored_one(stored_project, grain, kind):
    for span in (ALWAYS, (START + 3 * DAY, START + 4 * DAY)):
        stored = series_of(stored_project.generation, Selection("phone", kind), grain, span)
        computed = series_of(
            stored_project.generation, Selection("phone", kind, ("file",)), grain, span
        )
        assert computed == stored
        assert stored


@pytest.mark.parametrize("name", ["Europe/Berlin", "Asia/Kathmandu"])
def test_buckets_follow_the_zone_through_a_change_of_clocks(shared_clickhouse, name):
    zone = ZoneInfo(name)
    times = range(START + 27 * DAY, START + 31 * DAY, 1200)  # Berlin's 30 March has 23 hours
    bench = Bench(shared_clickhouse, timezone=name)
    bench.feed(imported([post(time, "咖啡") for time in times]), words=())

    def counted(grain):
        sql = f"SELECT time, documents FROM series WHERE grain = '{grain}' AND kind = 'all'"
        return {datetime.fromtimestamp(time, zone): n for time, n in bench.select(sql)}

    hours = [datetime.fromtimestamp(time, zone).replace(minute=0) for time in times]
    assert counted("1h") == Counter(hours)
    assert counted("1d") == Counter(hour.replace(hour=0) for hour in hours)
