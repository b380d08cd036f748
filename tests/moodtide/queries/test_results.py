"""Ranges and limits, on the real engine."""

from dataclasses import replace

import pytest

from moodtide.project import ProjectFolder
from moodtide.queries.catalog.episodes import episodes_of
from moodtide.queries.catalog.trend import trend
from moodtide.queries.catalog.turns import turns
from moodtide.queries.request import Request
from moodtide.queries.results import Results
from moodtide.queries.status import read_status
from schemas.errors import InputError
from schemas.settings.project import Settings
from streams.watches.selection import Selection
from tests.support.bench import Bench, article, imported
from tests.support.invented import DAY, HOUR, INCIDENT, START, post


def results_of(bench, folder):
    return Results(ProjectFolder(folder, Settings()), bench.catalogue, bench.generation)


@pytest.fixture(scope="module")
def results(stored_project, tmp_path_factory):
    return results_of(stored_project, tmp_path_factory.mktemp("results"))


def test_a_reader_that_outlasts_a_watch_does_not_ask_for_it_to_be_applied(stored_project, tmp_path):
    file = tmp_path / "moodtide.toml"
    file.write_text('[[watches]]\nname = "tea"\nany = ["茶"]', "utf-8")
    results = replace(results_of(stored_project, tmp_path), project=ProjectFolder.open(tmp_path))
    with pytest.raises(InputError, match="not applied yet"):
        results.check(Selection("tea"))
    assert "'tea' is new" in str(read_status(results).warnings)

    file.write_text("# No more tea.", "utf-8")
    with pytest.raises(InputError, match="There is no watch 'tea'"):
        results.check(Selection("tea"))
    assert "'tea'" not in str(read_status(results).warnings)


@pytest.mark.parametrize("source", [(), ("file",)])
def test_the_incident_is_one_episode_through_any_range(results, source):
    def episodes(**filters):
        return episodes_of(results, Request(source=source, **filters))

    (episode,) = episodes(start=INCIDENT, end=INCIDENT + 6 * HOUR)
    assert (episode.start, episode.end) == (INCIDENT, INCIDENT + 6 * HOUR)
    assert episode.turns[0][1][:2] == ("anger", "peak")
    assert episode.confirmed
    assert episode in episodes()
    for start in (episode.start, episode.end - 1):
        assert episodes(start=start, end=start + 1) == [episode]
    assert episodes(end=episode.end, limit=1) == [episode]
    assert episode not in episodes(start=episode.end)


@pytest.mark.parametrize("filters", [{}, {"watch": "phone", "source": ("file",)}])
@pytest.mark.parametrize(("limit", "end"), [(1, None), (40, None), (2, INCIDENT + HOUR)])
def test_a_limit_keeps_the_end_of_the_whole_answer(results, monkeypatch, filters, limit, end):
    monkeypatch.setattr("moodtide.queries.results._FIRST_REACH", 2)
    whole, limited = Request(end=end, **filters), Request(end=end, limit=limit, **filters)
    for query in trend, turns:
        everything = list(query(results, whole).rows)
        assert list(query(results, limited).rows) == everything[-limit:]
    assert episodes_of(results, limited) == episodes_of(results, whole)[-limit:]
    assert len(list(trend(results, whole).rows)) > limit


@pytest.mark.parametrize("query", [trend, turns])
@pytest.mark.parametrize(
    "asked", [Request(), Request(source=("file",), start=START + 19_800, end=START + 4 * DAY + 600)]
)
def test_an_answer_does_not_depend_on_the_parts_it_is_read_in(results, monkeypatch, query, asked):
    at_once = list(query(results, asked).rows)
    monkeypatch.setattr("moodtide.queries.results.BUCKETS_A_READ", 40)
    assert list(query(results, asked).rows) == at_once != []


def test_a_filter_ends_where_its_extent_does(shared_clickhouse, tmp_path):
    bench = Bench(shared_clickhouse).feed(
        imported([post(START + 7, "咖啡")], "old"),
        imported([post(START + 90 * DAY, "地铁")], "new"),
        article(None, source="undated"),
        words=(),
    )
    results = results_of(bench, tmp_path)
    ends = {"old": START + 300, "new": START + 90 * DAY + 300, "undated": None}
    assert {name: results.end_of(Selection(sources=(name,))) for name in ends} == ends
