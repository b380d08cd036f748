"""Watches that are refreshed together share their work, and nothing else."""

import pytest

from schemas.settings.watches import Watch
from streams.emotion.scoring.correction import UNCORRECTED
from streams.emotion.series.counting import count_selection, count_watches
from streams.emotion.series.refresh import refresh_series
from streams.store.clickhouse import ClickHouse
from streams.watches.changes import Change
from streams.watches.selection import Selection
from tests.support.bench import Bench, imported
from tests.support.invented import DAY, START
from tests.support.takeaway import FIRE, ROWS

WORDS = ("手机", "爆炸", "咖啡", "仓库")


@pytest.fixture(scope="module")
def written(shared_clickhouse):
    watches = tuple(Watch(name=f"w{n}", any=(word,)) for n, word in enumerate(WORDS))
    bench = Bench(shared_clickhouse, watches=watches)
    changes = bench.changes(bench.write(imported(ROWS + FIRE)))
    assert len(changes) == len(WORDS) + 1
    return bench, [change._replace(version=n) for n, change in enumerate(changes)]


def stored_by(bench, *refreshes):
    bench.database.run("TRUNCATE TABLE buckets")
    for changes in refreshes:
        refresh_series(bench.generation, changes)
    return bench.database.rows("SELECT toString(tuple(*)) AS row FROM buckets FINAL ORDER BY row")


def test_a_series_does_not_depend_on_the_watches_beside_it(written, monkeypatch):
    bench, changes = written
    alone = stored_by(bench, *([change] for change in changes))
    assert any("peak" in row for (row,) in alone)
    assert stored_by(bench, changes) == alone
    monkeypatch.setattr("streams.emotion.series.refresh.LARGEST_GROUP", 700)
    monkeypatch.setattr("streams.emotion.series.refresh._ROWS_AT_ONCE", 500)
    assert stored_by(bench, changes[::-1]) == alone


def test_more_watches_take_no_more_queries(written, monkeypatch):
    bench, _ = written
    queries, client = [], ClickHouse.client
    monkeypatch.setattr(ClickHouse, "client", lambda self: queries.append(1) or client(self))
    refresh_series(bench.generation, [Change(f"w{n}", [START], 9) for n in range(200)])
    assert 0 < len(queries) <= 5


def test_a_watch_may_have_only_one_change(written):
    bench, changes = written
    with pytest.raises(ValueError, match="several changes"):
        refresh_series(bench.generation, changes * 2)


def test_many_documents_are_counted_in_parts(written, monkeypatch):
    bench, spans = written[0], [(START, START + DAY), (START + 2 * DAY, START + 9 * DAY)]
    whole = count_selection(bench.database, UNCORRECTED, Selection("w0"), spans)
    monkeypatch.setattr("streams.emotion.series.counting.ROWS_A_QUERY", 150)
    monkeypatch.setattr("streams.emotion.series.counting._ROWS_AT_ONCE", 7)
    parted = count_watches(bench.database, UNCORRECTED, ["w0"], spans)
    assert whole.totals[:, 0].sum() > 4 * 150
    assert [part.tolist() for part in parted] == [part.tolist() for part in whole]
