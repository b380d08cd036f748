"""One estimator serves the commands and the views, whatever is stored and whoever stored it."""

import random

import pytest

from benchmarks.snapshot import mismatches
from schemas.settings.watches import Watch
from streams.emotion.scoring.stored import keep_correction
from streams.emotion.series.estimator import Adjustment, Estimator
from streams.emotion.series.stored_estimators import estimator_of, set_adjustment
from streams.emotion.series.totals import MEANS
from streams.store.migrations import define_dashboard_views
from tests.support.bench import Asker, Bench, imported
from tests.support.corrections import DOUBLING
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import chatter

ADJUSTMENT = Adjustment((0.3, -0.2, 0, 0, 0, -0.1), (0.04, *[0.02] * 6))
FIGURES = [
    f"{name}{end}"
    for name in MEANS
    for end in ("", "_low", "_high", "_error", "_smooth", "_smooth_error")
]
CHANCE = random.Random(0)


def spread(day, posts, text, author):
    """Over the first three hours from that time."""
    times = (START + int(day * DAY) + n * 3 * HOUR // posts for n in range(posts))
    return [post(time, text(), n, author=author(n)) for n, time in enumerate(times)]


def saying(words):
    return lambda: f"{words}，{chatter(CHANCE)}"


ROWS = [
    *spread(0, 120, saying("手机太开心了，真喜欢"), str),
    *spread(1, 120, lambda: "咖啡还可以吧", str),
    *spread(2, 120, saying("地铁"), lambda _: "一个人"),
    *spread(2.5, 120, saying("#电池爆炸# 手机气死我了，垃圾"), str),
    post(START + 2 * DAY + 20 * HOUR, "#手机#"),
]


@pytest.fixture(scope="module")
def bench(shared_clickhouse):
    bench = Bench(shared_clickhouse, watches=(Watch(name="phone", any=("手机",)),))
    project = bench.catalogue.database
    project.run("TRUNCATE TABLE corrections")
    keep_correction(project, bench.generation.model, DOUBLING)
    bench.feed(imported(ROWS))
    define_dashboard_views(project)
    return bench


@pytest.fixture(scope="module")
def ask(bench, tmp_path_factory):
    return Asker(bench, tmp_path_factory.mktemp("shares"))


@pytest.fixture
def adjusted(bench):
    set_adjustment(bench.generation, "all", ADJUSTMENT)
    yield
    set_adjustment(bench.generation, "all", None)


def assert_agree(bench, rows, keys, view, within=3e-6):
    found = bench.select(f"SELECT {', '.join(keys)} FROM {view}")
    assert len(found) == len(rows) > 0
    for theirs, row in zip(found, rows, strict=True):
        assert theirs == pytest.approx([row[key] for key in keys], abs=within)


@pytest.mark.parametrize("is_adjusted", [False, True])
def test_the_views_agree_with_the_commands(bench, ask, is_adjusted, request):
    if is_adjusted:
        request.getfixturevalue("adjusted")
    ours, hourly = "WHERE watch = 'all' AND kind = 'all'", "AND grain = '1h' ORDER BY time"
    trend = ask.rows("trend")
    assert trend == ask.rows("trend", "--source", "file")
    assert_agree(bench, trend, FIGURES, f"series {ours} {hourly}")
    turns = f"turns {ours.replace('kind', 'document_kind')} {hourly}, value"
    by_value = sorted(ask.rows("turns"), key=lambda row: (row["time"], row["value"]))
    assert_agree(bench, by_value, ["value", "prominence"], turns)
    assert_agree(bench, ask.rows("stories"), MEANS, "stories WHERE watch = 'all' ORDER BY place")
    whole = f"since = {START}, until = {START + 9 * DAY}"
    assert_agree(bench, ask.rows("mood"), ["scored", *MEANS], f"mood_during({whole}) {ours}")
    history = f"word_history(watch = 'all', word = '咖啡', {whole}, step = 3600) ORDER BY time"
    told = ask.rows("word", "咖啡", "--every", "1h", "--from", "2025-03-01")
    assert_agree(bench, told, ["polarity"], history, 1e-3)


def test_an_adjustment_moves_one_watch_of_one_model_until_it_is_removed(bench, ask):
    generation, before = (
        bench.generation,
        [ask.rows("mood", "--watch", w) for w in ("all", "phone")],
    )
    set_adjustment(generation, "all", Adjustment((0,) * 6, (1,) * 7))
    set_adjustment(generation, "all", Adjustment((0.01, -0.01, 0, 0, 0, 0), (0.001,) * 7))
    (now,), (then,) = ask.rows("mood"), before[0]
    assert now["polarity"] == pytest.approx(then["polarity"] + 0.02, abs=1e-5)
    assert now["joy_error"] < then["joy_error"]
    assert ask.rows("mood", "--watch", "phone") == before[1]
    again, other = (
        bench.catalogue.create(number, generation.analysis, model, "log")
        for number, model in ((2, generation.model), (3, "another"))
    )
    assert estimator_of(again, "all") == estimator_of(generation, "all")
    assert estimator_of(other, "all") == Estimator()
    with pytest.raises(ValueError, match="not an adjustment"):
        set_adjustment(generation, "all", Adjustment((float("nan"),) * 6, (0,) * 7))
    set_adjustment(generation, "all", None)
    assert ask.rows("mood") == before[0]


@pytest.mark.parametrize("grain", ["5m", "1h", "1d"])
def test_copies_and_one_authors_posts_are_one_reading(bench, grain):
    rows = bench.database.rows(
        f"SELECT intDiv(time - toDateTime({START}), {DAY // 2}), avg(sampling_errors[2]) "
        f"FROM buckets FINAL WHERE watch = 'all' AND kind = 'all' AND grain = '{grain}' GROUP BY 1"
    )
    errors = dict(rows)
    assert errors[2] >= 0.5
    assert errors[4] >= (0.2 if grain == "1d" else 0.5)  # the day has as many posts by others
    assert errors[0] < {"5m": 0.4, "1h": 0.15, "1d": 0.1}[grain]


def test_what_an_earlier_release_stored_is_counted_again_by_the_first_question(bench, ask):
    expected = bench.snapshot()
    emptied = ("corrected", "voices", "means", "errors", "sampling_errors", "turns")
    changes = ", ".join(
        [*(f"[] AS {name}" for name in emptied), "0.1 AS anger_smooth", "0 AS method"]
    )
    bench.database.run(f"INSERT INTO buckets SELECT * REPLACE ({changes}) FROM buckets FINAL")
    bench.database.run(
        "INSERT INTO story_lists SELECT * REPLACE ([] AS stories) FROM story_lists FINAL"
    )
    bench.database.run(
        "INSERT INTO word_lists SELECT * REPLACE ([('到底', 9, 9, 9)] AS top) FROM word_lists FINAL"
    )
    assert len(mismatches(expected, bench.snapshot())) == 5
    ask.rows("gaps")
    assert mismatches(expected, bench.snapshot()) == []
