"""`similar`, facets and `--kind`, on one stored project."""

import csv
import io
import random
from datetime import datetime
from itertools import count

import pytest

from schemas.messages.health import CrawlHealth, Gap
from schemas.settings.watches import ALL, Watch
from streams.emotion.series.refresh import refresh_series
from streams.emotion.similarity.similar import Target
from streams.events.episodes import Episode
from streams.events.refresh import refresh_words_and_stories
from streams.store.health import write_health
from streams.watches.changes import Change
from tests.support.bench import Asker, Bench, imported
from tests.support.invented import DAY, START, ZONE, post

HOURS = 90
ANGRY, GLAD = "气死我了，这群骗子太可恶了", "太开心了，真喜欢"
NUMERALS = "一二三四五六七八九十甲乙丙丁戊己庚辛"
WATCHES = (
    Watch(name="phone", any=("手机",), sources=("file",)),
    Watch(name="people", within="phone", kind="personal"),
    Watch(name="coffee", any=("咖啡",)),
    Watch(name="empty", any=("地铁",)),
)


def at(hour):
    return datetime.fromtimestamp(START + 3600 * hour, ZONE).isoformat()


def posts():
    """Anger over 手机 from hour 20 and, for longer, from hour 70. 咖啡 has it three hours later."""
    serials, chance = count(), random.Random(1)
    for hour in range(HOURS):
        for topic, delay in (("手机", 0), ("咖啡", 3)):
            tag = "涨价" if 20 <= hour - delay < 26 else "自燃" if 70 <= hour - delay < 78 else ""
            text = f"#{topic}{tag}# {ANGRY}" if tag else f"#{topic}# {GLAD}"
            for serial in [next(serials) for _ in range(8)]:
                # Copies of one text would be one voice, and make no story.
                own = "".join(chance.choices(NUMERALS, k=16)) if tag else ""
                yield post(START + 3600 * hour + serial, f"{text} {own}", serial)
        yield post(
            START + 3600 * hour, f"【手机厂商发布第{hour}号公告】#公告# 全文如下", next(serials)
        )


@pytest.fixture(scope="module")
def ask(shared_clickhouse, tmp_path_factory):
    bench = Bench(shared_clickhouse, watches=WATCHES)
    abroad = [post(START + 3600 * hour, "Not in Chinese", 9000 + hour) for hour in range(6)]
    changed = bench.write(
        imported(list(posts())),
        imported([post(START + 9, "别处的手机", 9999)], "other"),
        imported(abroad, "abroad"),
    )
    for watch in (ALL, "phone", "people", "coffee"):
        refresh_series(bench.generation, [Change(watch, changed, 1)])
    for watch in ("phone", "people"):  # words cost most, and no others are asked for
        refresh_words_and_stories(bench.generation, [Change(watch, changed, 1)])
    gaps = [
        Gap(source=source, starts_at=START, ends_at=START + DAY, reason="captcha")
        for source in ("file", "other")
    ]
    write_health(bench.catalogue.database, [CrawlHealth(at=2e9, nodes=[], sources=[], gaps=gaps)])
    return Asker(bench, tmp_path_factory.mktemp("similar"))


FIRST = ("--from", at(17), "--to", at(29))


def test_a_range_finds_its_like_with_what_tells_it(ask):
    (row,) = ask.rows("similar", "--watch", "people", *FIRST, "--limit", "1")
    assert at(65) <= row["start"] <= at(68) < at(80) <= row["end"] <= at(83)
    assert row["distance"] < 0.1 < 1 < row["stretch"]
    assert (row["documents"], row["hashtags"][0]) == (8 * len(row["shape"]), "手机自燃")


def test_with_no_range_the_latest_episode_is_the_target(ask):
    heading, _, _, _, target, first, *_ = ask("similar", "--watch", "people").stdout.splitlines()
    assert "latest episode of 'people'" in heading
    assert ("target" in target, "#手机自燃#" in target, "#手机涨价#" in first) == (True,) * 3


def test_another_watchs_history_can_be_searched(ask):
    done = ask("similar", "--watch", "people", "--in", "coffee", *FIRST, "--format", "csv")
    first, *_ = csv.DictReader(io.StringIO(done.stdout))
    assert (first["watch"], first["hashtags"].split("; ")[0]) == ("coffee", "咖啡自燃")


def test_the_leader_is_named_from_either_side(ask):
    (row,) = ask.rows("similar", "--watch", "coffee", "--against", "people")
    assert (row["related"], row["leader"], row["lead"]) == (True, "people", -3)
    table = ask("similar", "--watch", "people", "--against", "coffee").stdout
    assert "'people' leads 'coffee' by 3 h" in table


def test_no_relation_is_said_plainly(ask):
    asked = ("similar", "--watch", "people", "--against", "coffee", "--series", "volume")
    assert "No clear relation" in ask(*asked).stdout
    assert [(row["related"], row["lead"]) for row in ask.rows(*asked)] == [(False, None)]


@pytest.mark.parametrize(
    ("options", "status", "expected"),
    [
        (("--from", at(5), "--to", at(7)), 1, "4 buckets are the fewest"),
        (("--against", "coffee", "--every", "1d"), 1, "12 buckets are the fewest"),
        (("--against", "all"), 1, "cannot lead itself"),
        (("--against", "coffee", "--in", "phone"), 1, "Give one of them"),
        (("--in", "tea"), 1, "There is no watch 'tea'"),
        (("--every", "5m", *FIRST), 1, "no shape to look for"),
        (("--source", "abroad", "--series", "anger"), 1, "no scored document here"),
        (("--watch", "people", "--against", "phone"), 0, "'people' lies within 'phone'"),
        (("--from", "2030-01-01"), 0, "No document fits"),
        (("--watch", "people", "--from", at(40), "--to", at(50), "--series", "volume"), 0, "noise"),
    ],
)
def test_what_cannot_be_answered_is_explained(ask, options, status, expected):
    assert expected in ask("similar", *options, status=status).stderr


@pytest.mark.parametrize("option", ["--in", "--against"])
def test_an_empty_watch_alone_is_blamed(ask, option):
    said = ask("similar", option, "empty").stderr
    assert ("'empty' has no dated document" in said, "No document fits" in said) == (True, False)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("turns --watch empty", "has no dated document"),
        ("turns --explain --from 2030-01-01", "No document fits"),
        ("turns --source abroad", "Only volume can turn"),
        ("trend --source abroad", "No document here is scored"),
        ("posts --features --source abroad", "No document here is scored"),
        ("posts --features --source other", "No two posts"),
        ("posts --emotion fear --watch coffee", "labelled fear"),
        ("posts --order salience --watch people", "Gap in file"),
    ],
)
def test_an_empty_or_partial_answer_names_its_cause(ask, command, expected):
    assert expected in ask(*command.split()).stderr


def test_an_episode_of_one_day_is_widened_to_a_range_that_has_a_shape(ask, monkeypatch):
    episode = Episode(START + DAY, START + 2 * DAY, START + DAY, [], confirmed=True)
    monkeypatch.setattr("moodtide.queries.catalog.similar.episodes_of", lambda *_: [episode])
    assert "2025-03-01 to 2025-03-05" in ask("similar", "--every", "1d").stdout


def test_a_close_match_that_may_be_noise_is_called_so(ask, monkeypatch):
    asked = ("similar", "--watch", "people", *FIRST)
    assert "noise" not in ask(*asked).stderr
    monkeypatch.setattr(Target, "is_flat", property(lambda stretch: stretch.start > 60))
    assert "The closest match moves little more" in ask(*asked).stderr


def test_too_long_a_range_is_refused(ask, monkeypatch):
    monkeypatch.setattr("moodtide.queries.comparison.LONGEST_RANGE", 50)
    assert "50 buckets are the most" in ask("similar", "--from", "1999-01-01", status=1).stderr


def test_a_facet_has_the_documents_and_gaps_of_its_parents_sources(ask):
    done = ask("trend", "--watch", "people")
    assert f"{8 * HOURS} documents" in done.stdout
    assert ("Gap in file" in done.stderr, "Gap in other" in done.stderr) == (True, False)


@pytest.mark.parametrize(
    "command",
    [["trend"], ["turns"], ["posts"], ["hot"], ["stories", "--from", at(66)], ["word", "手机"],
     ["similar"], ["export"]],
)  # fmt: skip
def test_every_result_of_one_kind_is_that_of_a_facet_of_that_kind(ask, command):
    def rows(*options):
        return [row | {"watch": ""} for row in ask.rows(*command, *options)]

    of_kind = rows("--watch", "phone", "--kind", "personal")
    assert of_kind == rows("--watch", "people") != rows("--watch", "phone")
