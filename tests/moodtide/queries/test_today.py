"""Each watch against its usual level."""

import random

import pytest

from moodtide.queries.claims.changes import Change
from moodtide.queries.levels.days import Collection, against_usual
from moodtide.queries.moods import MoodRow
from schemas.messages.health import Gap
from schemas.settings.watches import Watch
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, HOUR, START, post
from tests.support.texts import chatter

END = START + 8 * DAY
STEADY = [100] * 8


def planted():
    """On the fifth day 青禾 has four times its posts, and they are angry."""
    chance = random.Random(2)
    for hour in range(5 * 24):
        is_last = hour >= 4 * 24
        texts = ["青禾爆炸太过分了，气死我了"] * 4 if is_last else ["青禾真好用，太开心了"]
        for n, text in enumerate([*texts, "白露真好用，太开心了"]):
            yield START + hour * HOUR + 600 * n, f"{text}，{chatter(chance, 4)}"


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    rows = [post(*one, n, author=f"user{n}") for n, one in enumerate(planted())]
    found = [post(START + 4 * DAY + 60 * n, f"寒山第{n}回", n) for n in range(30)]
    names = {"bailu": "白露", "hanshan": "寒山", "qinghe": "青禾", "unheard": "霜降"}
    watches = tuple(Watch(name=name, any=(phrase,)) for name, phrase in names.items())
    bench = Bench(shared_clickhouse, watches=watches)
    bench.feed(imported(rows), imported(found, source="new"), words=())
    return Asker(bench, tmp_path_factory.mktemp("today"))


def test_the_watch_that_stands_out_comes_first_with_the_figures_of_mood(ask):
    rows = ask.rows("today", "--language", "en")
    assert [(row["watch"], row["volume"], row["stands_out"]) for row in rows] == [
        ("qinghe", "up", True),
        ("hanshan", "sources", False),  # all its posts come from a source that is new today
        ("bailu", "level", False),
        ("unheard", "few", False),
        ("all", "sources", False),
    ]
    first = rows[0]
    assert (first["usual_documents"], first["ratio"], first["unusual"]) == (24, 4, ["anger"])
    assert first["hours"] == [0] * 72 + [1] * 96 + [4] * 24
    assert first["summary"].startswith(
        "96 posts, 4.0 times the usual 24. People's mood is very neg"
    )
    hours = "--from", first["start"], "--to", first["end"]
    (mood,) = ask.rows("mood", "--watch", "qinghe", "--kind", "personal", *hours)
    assert {key: first[key] for key in MoodRow.__struct_fields__} == mood
    assert "是平时（24 条）的 4.0 倍" in ask("today").stdout


def test_the_first_days_have_no_usual_level(ask):
    (row,) = ask.rows("today", "--watch", "qinghe", "--to", "2025-03-03 23:30")
    assert (row["volume"], row["documents"], row["usual_documents"]) == ("uncollected", 24, None)
    assert (row["end"], row["usual_joy"]) == ("2025-03-04T00:00:00+08:00", None)


def test_hours_beyond_the_data_are_no_fall(ask):
    (row,) = ask.rows("today", "--watch", "bailu", "--to", "2025-03-07")
    assert (row["volume"], row["documents"], row["stands_out"]) == ("hole_now", 0, False)


@pytest.mark.parametrize(
    ("now", "days", "expected"),
    [
        (200, [100, 95, 105, 5000, 100], Change("up", 2)),  # one stormy day changes nothing
        (200, [100, 60, 150, 40, 170], Change("level")),
        (40, [100, 95, 105], Change("down", 0.4)),
        (40, [0, 0, 1], Change("up")),
    ],
)
def test_a_change_must_exceed_the_ordinary_swing(now, days, expected):
    assert against_usual(now, days) == expected


def collection(*gaps, backlog=False):
    hours = range(START // HOUR, END // HOUR)
    spans = [(START + first * DAY, START + last * DAY) for first, last in gaps]
    found = [Gap(source="a", starts_at=start, ends_at=end, reason="") for start, end in spans]
    return Collection(END, (START, END), {"a": hours, "b": hours}, found, backlog)


def test_days_with_gaps_are_left_out_only_for_the_watches_that_draw_on_the_source():
    assert collection((1, 3)).usual((), STEADY, {}) == ([0, 3, 4, 5, 6], None)
    assert collection((0, 5)).usual(("a",), STEADY, {}) == ([], "hole_before")
    assert collection((0, 8)).usual(("b",), STEADY, {}) == (list(range(7)), None)
    assert collection((7, 8)).usual((), STEADY, {}).obstacle == "hole_now"
    assert collection(backlog=True).usual((), STEADY, {}).obstacle == "backlog"


def test_a_source_that_was_paused_all_week_hinders_nothing():
    hours = {"b": range(START // HOUR, END // HOUR)}

    def obstacle(since):
        gap = Gap(source="a", starts_at=since, ends_at=None, reason="")
        return Collection(END, (START, END), hours, [gap], False).usual((), STEADY, {}).obstacle

    assert (obstacle(START - DAY), obstacle(END - HOUR)) == (None, "hole_now")
