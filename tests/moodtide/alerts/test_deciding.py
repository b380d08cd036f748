"""Invented histories, shown to the deciding as they unfold."""

import msgspec
import numpy as np
import pytest

from moodtide.alerts.coverage import PATIENCE_SECONDS, Coverage
from moodtide.alerts.deciding import Scene, decide
from moodtide.alerts.triggers import Mark, Memory
from schemas.messages.health import CrawlHealth, Gap, SourceHealth
from schemas.settings.alerts import EVENT_KINDS, AlertSettings, Threshold
from streams.core.grid import Grid
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.series.buckets import TOTALS, build_series
from streams.events.onsets import Hours
from streams.events.story_facts import Hashtag, Post, Story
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
    return list(row.values())


def history(during, usual=None, at=EVENT):
    usual = usual or hour()
    return [usual] * at + during + [usual] * 48


def scene(rows, hours, stories=(), whole=True, now=None):
    totals = np.array(rows[:hours], np.int64)
    return Scene(
        watch="phones",
        now=START + (now or hours) * HOUR,
        hours=Hours(START + hours * HOUR, np.arange(-hours, 0), totals),
        grid=GRID,
        series=build_series(dict(enumerate(totals, GRID.number(START))), GRID, None),
        stories=stories,
        watched={"手机"},
        is_whole=lambda _: whole,
    )


class Reader:
    """One route. Its memory goes through JSON before each look, as in a restart."""

    def __init__(self, events=EVENT_KINDS, **settings):
        self.events, self.settings, self.stored = events, AlertSettings(**settings), b"[]"

    def look(self, shown):
        memory = Memory(msgspec.json.decode(self.stored, type=list[Mark]), shown.now)
        found = (event for event in decide(shown, self.settings) if event.kind in self.events)
        new = [event for event in found if memory.admit(event)]
        self.stored = msgspec.json.encode(memory.marks)
        return new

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


def story(
    words=("电池", "爆炸", "手机"), hashtags=("电池爆炸",), peak=EVENT, busiest=10, **changes
):
    first = Post("1", START + (peak - 2) * HOUR, "", "")
    tags = [Hashtag(tag, first.posted_at, 9) for tag in hashtags]
    shares = [1 / len(EMOTIONS)] * len(EMOTIONS)
    whole = Story(
        30, list(words), tags, 40, 30, 0, shares, first, first, START + peak * HOUR, busiest
    )
    return whole._replace(**changes)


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
    assert reader.look(scene(BOTH, EVENT + 48, [story()])) == []
    assert reader.look(scene(BOTH, EVENT + 3, [story()], now=EVENT + 48)) == []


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


def test_a_story_alerts_once_however_it_is_redrawn():
    reader, calm = Reader(), history([])

    def told(*stories):
        return [event.story for event in reader.look(scene(calm, EVENT + 2, stories))]

    assert told(story(voices=19)) == []
    assert told(story()) == [story()]
    assert told(story(words=("召回",)), story(words=("电池", "爆炸", "道歉"), hashtags=())) == []
    other = story(words=("手机", "涨价"), hashtags=())
    assert told(story(), other) == [other]


def test_a_story_that_fills_the_watch_is_its_episode():
    for busiest, kinds in ((200, ["onset"]), (20, ["onset", "story"])):
        found = Reader().look(scene(BOTH, EVENT + 1, [story(busiest=busiest)]))
        assert [event.kind for event in found] == kinds


def test_a_lasting_topic_is_no_new_story():
    old = story(first=Post("1", START, "", ""))
    assert Reader().look(scene(history([]), EVENT + 2, [old])) == []
    assert Reader().look(scene(history([]), 20, [story(peak=18)])) == []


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
