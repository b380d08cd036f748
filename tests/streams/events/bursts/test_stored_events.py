"""Events on the real engine."""

import random
from dataclasses import replace

import pytest

from benchmarks.snapshot import mismatches
from schemas.settings.watches import Watch
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import MEANS, SCORED
from streams.events.bursts import crowds, detector, sharing, shifts
from streams.events.bursts.reading import event_by_id, events_of, newest_time, turns_after
from streams.events.bursts.refresh import REACH_DAYS, refresh_events
from streams.events.telling.feeling import whose_mood
from streams.events.upgrading import upgrade_results
from streams.store.clickhouse import ClickHouse
from streams.watches.changes import Change
from streams.watches.selection import Selection
from tests.support.bench import Bench, imported
from tests.support.invented import DAY, HOUR, INCIDENT, START, post
from tests.support.texts import chatter

ALWAYS = (0, 4_000_000_000)
MIDNIGHT = START + 3 * DAY
_chance = random.Random(1)
CALM = [post(START + 900 * n, chatter(_chance), n) for n in range(4 * 96)]
FIRE = [
    post(MIDNIGHT - HOUR + 180 * n + 1, f"#仓库起火# 消防员到了，{chatter(_chance)}", n)
    for n in range(40)
]


def feed(bench, rows, version):
    buckets = bench.write(imported(rows))
    for watch in ("all", *(watch.name for watch in bench.generation.analysis.watches)):
        refresh_events(bench.generation, [Change(watch, buckets, version)])
    return bench


def facts(event):
    return vars(event) | {
        name: vars(event)[name].tolist() for name in ("totals", "personal_totals")
    }


def test_the_posts_up_to_its_detection_give_an_event_which_then_keeps_its_id(clickhouse):
    watches = (Watch(name="fire", any=("起火",)),)
    whole = feed(Bench(clickhouse, watches=watches), CALM + FIRE, 1)
    for watch in ("all", "fire"):
        (event,) = events_of(whole.generation, Selection(watch), ALWAYS)
        assert [id_ for _, id_ in event.documents] == [row["id"] for row in FIRE]
        assert event.began_at < event.detected_at < MIDNIGHT < event.last_at

    live, cut = Bench(clickhouse, watches=watches), post(event.detected_at, "")["posted_at"]
    feed(live, [row for row in CALM + FIRE if row["posted_at"] < cut], 1)
    assert events_of(live.generation, Selection("fire"), ALWAYS) == []
    feed(live, [row for row in CALM + FIRE if row["posted_at"] == cut], 2)
    (young,) = events_of(live.generation, Selection("fire"), ALWAYS)
    assert (young.id, young.detected_at) == (event.id, event.detected_at)
    assert young.voices == event.voices_at(event.detected_at)
    assert young.state(newest_time(live.generation)) == "emerging"
    assert live.select("SELECT DISTINCT state FROM events") == [("emerging",)]

    feed(live, [row for row in CALM + FIRE if row["posted_at"] > cut], 3)
    assert mismatches(whole.snapshot(), live.snapshot()) == []

    live.catalogue.database.insert("erased_ids", ["id"], [[row["id"]] for row in FIRE])
    refresh_events(live.generation, [Change("all", [time for time, _ in event.documents], 4)])
    kept = "SELECT sum(length(parts)) FROM event_days FINAL WHERE watch = 'all'"
    assert live.database.value(kept) == 0


@pytest.mark.long
def test_a_flood_is_counted_whole_and_hides_no_other_event(clickhouse, monkeypatch):
    flood = [
        post(MIDNIGHT - HOUR + n // 4, f"#演员宣布离婚# {chatter(_chance)}", 50 + n, author=f"a{n}")
        for n in range(2300)
    ]
    monkeypatch.setattr(crowds, "ALLOWANCE", 150)
    bench = feed(Bench(clickhouse), CALM + FIRE + flood, 1)
    divorce, fire = events_of(bench.generation, Selection(), ALWAYS)
    assert [id_ for _, id_ in fire.documents] == [row["id"] for row in FIRE]
    assert [id_ for _, id_ in divorce.documents] == sorted(row["id"] for row in flood)
    assert divorce.voices > 0.9 * len(flood)
    scored = "SELECT sum(scored) FROM merged WHERE text LIKE '%离婚%'"
    assert divorce.totals[SCORED] == bench.database.value(scored)

    read, share = [], sharing._share
    monkeypatch.setattr(sharing, "_share", lambda *args: read.append(args) or share(*args))
    feed(bench, [post(MIDNIGHT - 20 * HOUR + 5, "地铁", 9)], 2)
    assert read == []
    assert facts(events_of(bench.generation, Selection(), ALWAYS)[0]) == facts(divorce)
    bench.catalogue.database.insert("erased_ids", ["id"], [[flood[-1]["id"]]])
    refresh_events(bench.generation, [Change("all", [MIDNIGHT - 1], 3)])
    assert len(events_of(bench.generation, Selection(), ALWAYS)[0].documents) == len(flood) - 1


def test_a_crowded_day_goes_on_from_its_last_shift_and_any_order_gives_the_same(
    clickhouse, monkeypatch
):
    for name, size in (("FIRST", 40), ("LATER", 25), ("IN_SIGHT", 30)):
        monkeypatch.setattr(shifts, name, size)
    calm = [row for row in CALM if row["posted_at"] >= post(MIDNIGHT - 2 * DAY, "")["posted_at"]]
    rumour = [
        post(MIDNIGHT + HOUR + 500 * n, f"#仓库起火系纵火# 消防员到了，{chatter(_chance)}", n)
        for n in range(60)
    ]
    rows = sorted(calm + FIRE + rumour, key=lambda row: row["posted_at"])
    late, last = rows[-150:-110:2], rows[-1:]

    def stored(bench):
        kept = ("event_days FINAL WHERE notEmpty(parts)", "subject_days FINAL WHERE stream > 0")
        return [bench.database.rows(f"SELECT * EXCEPT version FROM {t} ORDER BY day") for t in kept]

    whole = feed(Bench(clickhouse), rows, 1)
    (event,) = events_of(whole.generation, Selection(), ALWAYS)
    assert [id_ for _, id_ in event.documents] == [row["id"] for row in rows if row not in calm]
    assert len(stored(whole)[0]) > 4
    assert whole.select("SELECT id, headline, documents FROM events") == [
        (event.id, event.headline, len(event.documents))
    ]

    live = feed(Bench(clickhouse), [row for row in rows[:-90] if row not in late], 1)
    feed(live, rows[-90:-1], 2)
    feed(live, late, 3)
    assert live.database.value("SELECT count() FROM subject_days FINAL WHERE stream = 0")
    searched, parts_of = [], detector.parts_of
    monkeypatch.setattr(detector, "parts_of", lambda *a: searched.append(a[0]) or parts_of(*a))
    feed(live, last, 4)
    assert 0 < sum(len(scene.shift.times) for scene in searched) <= shifts.LATER + 5
    assert stored(live) == stored(whole)


def test_watches_that_are_refreshed_together_share_their_queries_and_get_their_own_events(
    clickhouse, monkeypatch
):
    words = ("起火", "消防员", "咖啡", "地铁", "无人提及")
    watches = tuple(Watch(name=f"w{n}", any=(word,)) for n, word in enumerate(words))
    bench, names = Bench(clickhouse, watches=watches), [watch.name for watch in watches]
    buckets = bench.write(imported(CALM + FIRE))
    queries, client = [], ClickHouse.client
    monkeypatch.setattr(ClickHouse, "client", lambda self: queries.append(1) or client(self))

    def stored(cohorts, version):
        queries.clear()
        for some in cohorts:
            refresh_events(bench.generation, [Change(name, buckets, version) for name in some])
        sql = "SELECT * EXCEPT version FROM {} FINAL ORDER BY watch, day"
        tables = ("event_days", "subject_days")
        return len(queries), [bench.database.rows(sql.format(table)) for table in tables]

    apart, expected = stored([[name] for name in names], 1)
    together, found = stored([names], 2)
    assert found == expected
    assert together <= apart / 4
    assert bench.select("SELECT DISTINCT watch FROM events ORDER BY 1") == [
        (name,) for name in names[:4]
    ]


@pytest.mark.long
def test_any_order_gives_the_same_events_and_erasing_leaves_no_word(clickhouse):
    later = [
        post(MIDNIGHT + 5 * DAY + 200 * n, f"#仓库起火系纵火# 消防员到了，{chatter(_chance)}", n)
        for n in range(20)
    ]
    rows = CALM + FIRE + later + [post(START + 4 * DAY + HOUR * n + 9, "地铁") for n in range(120)]
    late, days = Bench(clickhouse), sorted({row["posted_at"][:10] for row in rows})
    random.Random(3).shuffle(days)
    for version, first in enumerate(range(0, len(days), 2)):
        feed(late, [r for r in rows if r["posted_at"][:10] in days[first : first + 2]], version)
    whole = feed(Bench(clickhouse), rows, 1)
    stored = "SELECT day, toString(parts) FROM event_days FINAL WHERE notEmpty(parts) ORDER BY day"
    assert late.database.rows(stored) == whole.database.rows(stored)
    (event,) = events_of(late.generation, Selection(), ALWAYS)
    assert len(event.documents) == len(FIRE + later)

    late.catalogue.database.insert("erased_ids", ["id"], [[row["id"]] for row in FIRE])
    refresh_events(late.generation, [Change("all", [MIDNIGHT - 1, MIDNIGHT], 9)])
    never = feed(Bench(clickhouse), [row for row in rows if row not in FIRE], 1)
    for sql in (stored, "SELECT hashes, voices FROM subject_days FINAL ORDER BY day"):
        assert late.database.rows(sql) == never.database.rows(sql)


def test_a_change_rewrites_the_events_of_a_bounded_number_of_days(clickhouse):
    bench = feed(Bench(clickhouse), [post(START + n * DAY, "咖啡") for n in range(70)], 1)
    feed(bench, [post(START + 10 * DAY, "地铁", 1)], 2)
    for table, days in (("subject_days", 2), ("event_days", REACH_DAYS + 1)):
        rewritten = bench.database.rows(f"SELECT day FROM {table} WHERE version = 2 ORDER BY day")
        assert rewritten == [(START + (10 + n) * DAY,) for n in range(days)]


@pytest.mark.long
def test_the_documents_of_an_earlier_release_get_an_event_and_late_history_removes_it(clickhouse):
    bench = Bench(clickhouse)
    bench.write(imported(CALM + FIRE))
    bench.database.run(
        "ALTER TABLE migrations DELETE WHERE name LIKE '%events' SETTINGS mutations_sync = 1"
    )
    bench.catalogue.migrate(bench.generation)
    upgrade_results(bench.generation)
    assert bench.select("SELECT documents FROM events") == [(len(FIRE),)]

    usual = [
        post(START + 200 * n + 7, f"#仓库起火# 消防员到了，{chatter(_chance)}") for n in range(400)
    ]
    assert feed(bench, usual, 0).select("SELECT documents FROM events") == []


def test_events_computed_on_request_equal_the_stored_ones(stored_project):
    generation, span = stored_project.generation, (INCIDENT, INCIDENT + DAY)
    stored = events_of(generation, Selection(), span)
    computed = events_of(generation, Selection(sources=("file", "odd")), span)
    assert list(map(facts, computed)) == list(map(facts, stored))
    assert stored


def test_the_view_says_what_the_code_does(stored_project):
    generation = stored_project.generation
    events, newest = events_of(generation, Selection(), ALWAYS), newest_time(generation)
    assert stored_project.select(
        "SELECT id, began_at, detected_at, state, headline, documents, voices FROM events "
        "WHERE watch = 'all' ORDER BY detected_at"
    ) == [
        (e.id, e.began_at, e.detected_at, e.state(newest), e.headline, len(e.documents), e.voices)
        for e in events
    ]
    (fire,) = events  # the posts about the explosion are copies of three texts
    kind, totals = whose_mood(fire.totals, fire.personal_totals)
    ((*told, anger),) = stored_project.select(
        "SELECT mood_kind, scored, anger FROM events WHERE watch = 'all'"
    )
    assert told == [kind, totals[SCORED]]
    means = estimator_of(generation, "all").means(totals)
    assert anger == pytest.approx(means[MEANS.index("anger")], abs=1e-5)
    assert all(time >= fire.began_at for time, _ in turns_after(generation, Selection(), fire))
    turns = turns_after(generation, Selection(), replace(fire, began_at=INCIDENT))
    assert ("anger", "peak") not in [(turn.series, turn.kind) for _, turn in turns]  # not its own
    watch, found = event_by_id(generation, fire.id)
    assert (watch, facts(found)) == ("all", facts(fire))
    assert event_by_id(generation, "20251399-00000000") is None
