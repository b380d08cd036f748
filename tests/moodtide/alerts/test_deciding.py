"""Invented histories, shown to the deciding as they unfold."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest

from moodtide.alerts.coverage import PATIENCE_SECONDS, Coverage
from moodtide.alerts.deciding import Scene, decide
from moodtide.alerts.routing import as_heard
from moodtide.alerts.triggers import Lobby, Mark, Memory
from moodtide.queries.recent import RecentEvent
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from schemas.settings.alerts import EVENT_KINDS, AlertSettings, Route, Threshold
from streams.core.grid import Grid
from streams.core.labels import SCALE
from streams.emotion.series.buckets import build_series
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import NO_DOCUMENTS, TOTALS
from streams.events.bursts.event import Event
from streams.events.onsets import Hours
from tests.support.invented import DAY, HOUR, START, ZONE

GRID = Grid("1h", ZONE)
EVENT = 108  # the hour at which things happen: noon of the fifth day


def hour(documents=100, angry=0.1, emotions=True):
    row = dict.fromkeys(TOTALS, 0) | {"documents": documents, "scored": documents}
    anger, joy = round(angry * documents), documents // 4
    row |= {"polarity_sum": (joy - anger) * SCALE, "polarity_squares": (joy + anger) * SCALE**2}
    if emotions:
        row["labelled"] = documents
        for name, count in (("anger", anger), ("joy", joy), ("neutral", documents - anger - joy)):
            row |= {f"{name}_sum": count * SCALE, f"{name}_squares": count * SCALE**2}
    return [row[name.replace("_corrected", "")] for name in TOTALS]


def history(during, usual=None, at=EVENT):
    usual = usual or hour()
    return [usual] * at + during + [usual] * 48


def scene(rows, hours, events=(), whole=True, now=None):
    totals = np.array(rows[:hours], np.int64)
    return Scene(
        settings=AlertSettings(),
        watch="phones",
        now=START + (now or hours) * HOUR,
        hours=Hours(START + hours * HOUR, np.arange(-hours, 0), totals, Estimator()),
        grid=GRID,
        series=build_series(dict(enumerate(totals, GRID.number(START))), GRID, None, Estimator()),
        events=[
            until(one, START + hours * HOUR)
            for one in events
            if one.event.began_at < START + hours * HOUR
        ],
        watched={"手机"},
        is_whole=lambda _: whole,
    )


class Reader:
    """One route. Its memory goes through JSON before each look, as in a restart."""

    def __init__(self, events=EVENT_KINDS, **settings):
        self.route = Route(name="team", type="wecom", url_env="URL", events=tuple(events))
        self.settings, self.stored = AlertSettings(**settings), b"[]"

    def look(self, shown):
        memory = Memory(msgspec.json.decode(self.stored, type=list[Mark]), shown.now)
        found = decide(replace(shown, settings=self.settings))
        heard = [as_heard(self.route, one) for one in found if one.kind in self.route.events]
        new = list(filter(None, map(memory.admit, heard)))
        self.stored = msgspec.json.encode(memory.marks)
        return new

    def hears(self, rows, events, hours):
        """Each alert's hour, kind and event, and whether it is of that event's growth."""
        return [
            (after, one.kind, one.event and one.event.event.id, *["grown"][: one.has_grown])
            for after in hours
            for one in self.look(scene(rows, EVENT + after, events))
        ]

    def follow(self, rows, whole=True, hours=(0, 1, 2, 3, 5, 8, 12, 18, 24)):
        """What it is told, and how many hours after the event began."""
        return [
            (after, event.kind, *event.figures[0].turn[:2])
            for after in hours
            for event in self.look(scene(rows, EVENT + after, whole=whole))
        ]


ANGER = history([hour(angry=share) for share in (0.35, 0.45, 0.55, 0.65, 0.5, 0.3)])
BOTH = history([hour(300, share) for share in (0.1, 0.3, 0.5, 0.6, 0.5, 0.3)])
LULL = history([hour(count) for count in (30, 20, 10, 10, 20, 30)])


CALM = history([])


def event(hourly, name="fire", at=EVENT, **means):
    """`hourly` has its voices in each hour from `at`."""
    times = [
        START + (at + later) * HOUR + (2 * n + 1) * HOUR // (2 * count)
        for later, count in enumerate(hourly)
        for n in range(count)
    ]
    documents = [(time, f"{name}{time}") for time in times]
    words = ["手机", *(f"{name}{n}" for n in range(5))]
    totals = NO_DOCUMENTS, NO_DOCUMENTS
    whole = Event(name, times[0], times[0], name, words, 0, "", documents, times, *totals, [])
    return RecentEvent(whole, means, times[-1])


def changed(one, **changes):
    return one._replace(event=replace(one.event, **changes))


def until(one, time):
    count = one.event.voices_at(time - 1)
    return changed(one, documents=one.event.documents[:count], heard_at=one.event.heard_at[:count])


def test_anger_alerts_at_its_onset_and_not_again_when_it_is_confirmed():
    assert Reader().follow(ANGER) == [(1, "onset", "anger", "peak")]


def test_a_route_that_takes_no_onsets_is_told_the_confirmed_turn_with_its_echoes():
    assert Reader(["turn"]).follow(ANGER) == [(18, "turn", "anger", "peak")]


def test_a_surge_of_volume_and_the_anger_that_follows_are_one_alert():
    assert Reader().follow(BOTH) == [(1, "onset", "volume", "peak")]


def test_a_second_episode_alerts_again():
    surge = [hour(400)] * 3
    told = Reader(["onset"]).follow(history([*surge, *[hour()] * 8, *surge]))
    assert [after for after, *_ in told] == [1, 12]


def test_a_watch_that_slept_alerts_at_its_first_burst():
    rows = history([hour(25)], usual=hour(0))
    assert Reader().follow(rows, hours=(0, 1, 2)) == [(1, "onset", "volume", "peak")]


def test_the_start_of_collection_and_a_daily_rush_are_no_surge():
    assert Reader().look(scene([hour(2)] * 3 + [hour(500)] * 3, 6)) == []
    day = [hour(20)] * 12 + [hour(400)] + [hour(20)] * 11
    assert Reader().follow(day * 6, hours=(1, 2)) == []


def test_a_model_with_polarity_only_has_onsets_of_that():
    rows = history([hour(angry=0.6, emotions=False)], usual=hour(emotions=False))
    assert Reader().follow(rows, hours=(0, 1)) == [(1, "onset", "polarity", "trough")]


@pytest.mark.parametrize("kind", ["onset", "turn"])
def test_an_episode_that_late_data_shifts_is_the_same_alert(kind):
    reader, after = Reader([kind]), EVENT + (4 if kind == "onset" else 22)
    assert len(reader.look(scene(ANGER, after))) == 1
    for shifted in (ANGER[2:], [hour()] * 2 + ANGER):
        assert len(Reader([kind]).look(scene(shifted, after))) == 1
        assert reader.look(scene(shifted, after)) == []


def test_a_backfill_of_old_events_alerts_nothing():
    reader = Reader(thresholds=(Threshold(watch="phones", series="anger", above=0.4),))
    assert reader.look(scene(BOTH, EVENT + 48, [event([200] * 6)])) == []
    assert reader.look(scene(BOTH, EVENT + 3, [event([200] * 6)], now=EVENT + 48)) == []


def test_a_fall_in_volume_is_told_only_if_collection_was_whole():
    assert Reader().follow(LULL) == [(18, "turn", "volume", "trough")]
    assert Reader().follow(LULL, whole=False) == []


def test_a_gap_hides_no_rise_but_every_calming():
    assert Reader(["turn"]).follow(ANGER, whole=False) == [(18, "turn", "anger", "peak")]
    calmed = history([hour(angry=0.05)] * 6, usual=hour(angry=0.5))
    assert len(Reader().follow(calmed, hours=(18,))) == 1
    assert Reader().follow(calmed, whole=False, hours=(18,)) == []


def test_a_threshold_alerts_once_a_crossing_and_stands_for_the_onset():
    def reader(level):
        return Reader(thresholds=(Threshold(watch="phones", series="anger", above=level),))

    assert reader(0.3).follow(ANGER) == [(1, "threshold", "anger", "peak")]
    assert [one[:2] for one in reader(0.6).follow(ANGER)] == [(1, "onset"), (5, "threshold")]


def test_three_angry_posts_cross_no_threshold():
    reader = Reader(
        ["threshold"], thresholds=(Threshold(watch="phones", series="anger", above=0.4),)
    )
    assert reader.follow(history([hour(4, 0.75)]), hours=(1,)) == []


def test_a_floor_waits_for_late_documents_and_for_whole_collection():
    floor = (Threshold(watch="phones", series="volume", below=50),)
    assert Reader(thresholds=floor).follow(LULL)[0] == (3, "threshold", "volume", "trough")
    assert Reader(thresholds=floor).follow(LULL, whole=False, hours=(3, 8)) == []


def test_an_event_alerts_as_it_emerges_and_again_at_five_times_the_size():
    fire = event([10, 15, 30, 30, 45, 45, 45, 45])
    told = Reader().hears(CALM, [fire], range(1, 12))
    assert told == [(1, "story", "fire"), (5, "story", "fire", "grown")]
    assert Reader(story_voices=20).hears(CALM, [fire], [1, 2]) == [(2, "story", "fire")]


def test_an_event_that_wakes_a_watch_is_its_onset_however_small():
    hourly = [7, 20, 20]
    rows = history([hour(count) for count in hourly], usual=hour(0))
    (onset,) = Reader().look(scene(rows, EVENT + 1, [event(hourly)]))
    assert (onset.kind, onset.figures[0].turn[:4]) == ("onset", ("volume", "peak", 7, 7))
    assert Reader().hears(rows, [event(hourly)], (1, 2, 3, 18)) == [(1, "onset", "fire")]
    assert Reader(["story"]).hears(rows, [event(hourly)], (1, 2, 3)) == [(1, "story", "fire")]


def test_late_data_that_renames_and_enlarges_an_event_repeats_nothing():
    reader = Reader()
    assert reader.hears(CALM, [event([25])], [1]) == [(1, "story", "fire")]
    earlier = event([40, 40, 40, 25, 40], at=EVENT - 3)
    renamed = changed(earlier, id="other", words=["别的"])
    assert Reader().hears(CALM, [renamed], [2]) == [(2, "story", "other")]
    assert reader.hears(CALM, [renamed], [1, 2]) == []
    split_off = changed(event([30], "offshoot"), words=earlier.event.words)
    assert reader.hears(CALM, [renamed, split_off], [1]) == []


def test_a_surge_its_event_and_its_turn_are_one_alert():
    fire = event([200, 200, 200, 100, 100, 100], anger=0.6)
    assert Reader().hears(BOTH, [fire], (1, 2, 3, 5, 8, 18, 24)) == [(1, "onset", "fire")]
    assert Reader(["story", "turn"]).hears(BOTH, [fire], (1, 18, 24)) == [(1, "story", "fire")]
    assert [one[1:] for one in Reader(["turn"]).hears(BOTH, [fire], (1, 18, 24))] == [
        ("turn", "fire")
    ]


def test_a_surge_that_was_told_before_its_event_showed_is_not_told_again():
    reader = Reader()
    assert reader.hears(BOTH, [], [1]) == [(1, "onset", None)]
    assert reader.hears(BOTH, [event([200] * 3)], [2, 3]) == []


def test_a_second_event_in_the_midst_of_a_surge_is_news():
    events = [event([200, 200, 20, 20]), event([180, 180], "recall", at=EVENT + 2)]
    told = Reader().hears(BOTH, events, (1, 2, 3, 4))
    assert [(after, id_) for after, _, id_ in told] == [(1, "fire"), (3, "recall")]


def test_a_threshold_that_stays_crossed_hides_no_event():
    reader = Reader(thresholds=(Threshold(watch="phones", series="volume", above=50),))
    told = reader.hears(BOTH, [event([200] * 3)], range(-8, 3))
    assert told == [(-8, "threshold", None), (1, "onset", "fire")]


def test_a_busy_watch_tells_its_fastest_events_and_its_fastest_troubled_ones():
    earlier = [event([50 + n], f"show{n}", at=EVENT - 10 + n) for n in range(3)]
    small = [event([21 + n], f"fans{n}") for n in range(20)]
    events = [*earlier, *small, event([60], "gala"), event([20], "fraud", polarity=-0.6)]
    rows = history([], usual=hour(1000))
    assert [id_ for *_, id_ in Reader().hears(rows, events, [1])] == ["gala", "fraud"]
    assert len(Reader(top_events=10).hears(rows, events, [1])) == 8


@pytest.mark.parametrize(
    ("hourly", "at", "hours_ago", "is_told"),
    [
        pytest.param([40], -1, 1, True, id="under way where a file ends, an hour ago"),
        pytest.param([40], -1, 2, False, id="under way where an older file ends"),
        pytest.param([40, 40], -6, 0, False, id="over before the import"),
        pytest.param([90, 60, 20, 10, 10, 12], -6, 0, False, id="fading"),
        pytest.param([90, *[0] * 46, 5, 25], -49, 0, False, id="an echo of an old one"),
    ],
)
def test_an_event_that_is_first_seen_late_alerts_only_if_it_is_under_way(
    hourly, at, hours_ago, is_told
):
    shown = scene(CALM, EVENT, [event(hourly, at=EVENT + at)], now=EVENT + hours_ago)
    assert len(Reader().look(shown)) == is_told


def test_a_crawl_that_catches_up_tells_the_last_hours_and_an_import_does_not():
    level = (Threshold(watch="phones", series="anger", above=0.4),)
    for after, kinds in ((10, ["threshold"]), (24, ["turn"])):
        crawled = scene(ANGER, EVENT + after)
        assert [one.kind for one in Reader(thresholds=level).look(crawled)] == kinds
        assert Reader(thresholds=level).look(replace(crawled, history_until=crawled.now)) == []


def test_an_onset_is_never_about_an_event_that_has_ended():
    fire, recall = event([300], anger=0.9), event([200], "recall", at=EVENT + 5)
    rows = history([hour(400, 0.7), *[hour()] * 4, hour(300)])
    assert Reader().hears(rows, [fire], [3]) == []
    shown = scene(rows, EVENT + 6, [fire, recall])
    told = Reader().look(replace(shown, history_until=shown.now))
    assert [one.event.event.id for one in told] == ["recall"]


def test_an_onset_waits_a_moment_for_its_event_to_be_found():
    def kinds(lobby, now, *events):
        return {one.kind for one in lobby.ready(decide(scene(BOTH, EVENT + 1, events)), now)}

    lobby = Lobby()
    assert [kinds(lobby, now) for now in (0, 60, 90)] == [set(), set(), {"onset"}]
    assert "onset" in kinds(Lobby(), 0, event([200]))


def test_results_are_history_up_to_when_they_were_first_seen(outbox):
    looks = (["g1"], 10), (["g1"], 20), (["g2"], 30), (["g2", "g2 1"], 40)
    seen = [list(outbox.first_seen(*look).values()) for look in looks]
    assert seen == [[10], [10], [30], [30, 40]]


def test_a_share_comes_with_its_band():
    for kind, after in (("onset", 1), ("turn", 18)):
        (told,) = Reader([kind]).look(scene(ANGER, EVENT + after))
        _, turn, (low, high) = told.figures[0]
        assert low < turn.value < high


FIRST = START // HOUR
NOW = START + 10 * DAY + 20 * HOUR
ALWAYS = range(FIRST, NOW // HOUR + 1)


def coverage(active=ALWAYS, state="waiting", gaps=(), now=NOW, at=None, awake=START):
    source = SourceHealth(
        name="weibo", state=state, advice="", queued=0, pages=1, failed=0, last_page_at=NOW - 60
    )
    health = CrawlHealth(at=at or now, nodes=[], sources=[source], gaps=list(gaps))
    activity = {"weibo": [one for one in active if one <= now // HOUR]}
    return Coverage(now, awake, {"weibo"}, health, activity)


def states(*coverages):
    memory = Memory([], NOW)
    return [e.stoppage.state for one in coverages for e in one.stoppages(6) if memory.admit(e)]


def test_a_pause_is_told_once_through_its_retries_and_the_silence_after_it():
    gap = Gap(source="weibo", starts_at=NOW - 300, ends_at=None, reason="captcha")
    looks = [("paused", 0), ("crawling", 1800), ("paused", 1830), ("paused", 9 * HOUR)]
    looks.append(("crawling", 9 * HOUR + 30))
    assert states(*(coverage(state=s, gaps=[gap], now=NOW + t) for s, t in looks)) == ["paused"]
    (event,) = coverage(state="paused", gaps=[gap]).stoppages(6)
    assert event.stoppage.reason == "captcha"


def test_a_source_is_quiet_after_six_of_its_usual_hours():
    assert states(coverage(ALWAYS[:-6])) == []
    assert states(coverage(ALWAYS[:-7]), coverage(ALWAYS[:-7], now=NOW + DAY)) == ["quiet"]


def test_nights_and_weekends_are_not_quiet():
    working = (h for h in ALWAYS if (h - FIRST) // 24 % 7 not in (1, 2))  # it has seen one weekend
    office = [h for h in working if 9 <= (h - FIRST) % 24 < 18]
    assert states(*(coverage(office, now=NOW - n * HOUR) for n in range(0, 100, 5))) == []
    assert states(coverage(office[:-9])) == ["quiet"]


def test_a_source_without_a_rhythm_is_judged_by_its_longest_silence():
    assert states(coverage(ALWAYS[:-8:5])) == []
    assert states(coverage(ALWAYS[:-14:5])) == ["quiet"]


def test_a_silent_scheduler_is_one_alert_and_a_start_is_given_time():
    stale = {"active": ALWAYS[:-9], "at": NOW - 9 * HOUR}
    assert states(coverage(**stale), coverage(**stale, now=NOW + HOUR)) == ["stopped"]
    just_woken = NOW - PATIENCE_SECONDS + 1
    assert states(coverage(**stale, awake=just_woken)) == []
    assert states(coverage(ALWAYS[:-9], awake=just_woken)) == []


def test_a_gap_a_silence_and_a_stopped_crawl_each_leave_collection_in_doubt():
    span = NOW - 4 * HOUR, NOW - 3 * HOUR
    gap = Gap(source="weibo", starts_at=NOW - 5 * HOUR, ends_at=None, reason="blocked")
    assert coverage().is_whole(None, span)
    assert coverage(gaps=[gap]).is_whole({"another"}, span)
    resumed = [*ALWAYS[:-5], *ALWAYS[-2:]]
    for doubtful in (
        coverage(gaps=[gap]),
        coverage(ALWAYS[:-4]),
        coverage(resumed),
        coverage(at=NOW - 4 * HOUR),
    ):
        assert not doubtful.is_whole(None, span)
        assert doubtful.is_whole(None, (NOW - DAY, NOW - DAY + HOUR))


def test_a_folder_is_as_live_as_a_crawl_and_needs_no_scheduler():
    stale = coverage(at=NOW - DAY).health  # of a crawl that has since been removed
    flowing = Coverage(NOW, 0, (), stale, {"folder": ALWAYS}, fed={"folder"})
    assert (flowing.imported_until(None), list(flowing.stoppages(3))) == (0, [])
    assert flowing.is_whole(None, (NOW - 4 * HOUR, NOW - 3 * HOUR))
    dried_up = Coverage(NOW, 0, (), None, {"folder": ALWAYS[:-30]}, fed={"folder"})
    (trigger,) = dried_up.stoppages(3)
    assert (trigger.stoppage.source, trigger.stoppage.state) == ("folder", "quiet")
    assert not dried_up.is_whole(None, (NOW - 4 * HOUR, NOW - 3 * HOUR))


@pytest.mark.parametrize("hours", [ALWAYS[:-30], ALWAYS[-33:-30]], ids=["long", "short"])
def test_a_finished_import_leaves_only_the_next_day_in_doubt(hours):
    crawl = coverage()
    both = Coverage(NOW, 0, crawl.crawled, crawl.health, {**crawl.activity, "file": hours})
    assert (both.imported_until(None), both.imported_until({"weibo"})) == (NOW - 29 * HOUR, 0)
    assert not both.is_whole(None, (NOW - 12 * HOUR, NOW - 11 * HOUR))
    assert both.is_whole(None, (NOW - 4 * HOUR, NOW - 3 * HOUR))
