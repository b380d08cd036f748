"""A report's range, the period before it, and the holes in both."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from moodtide.queries.claims.holes import Collected, Hole, holes_in
from moodtide.queries.claims.periods import Frame
from schemas.errors import InputError
from schemas.messages.health import Gap
from tests.support.invented import DAY, HOUR, START, ZONE


def at(hours):
    return START + round(hours * HOUR)


@pytest.mark.parametrize(
    ("typed", "span", "before", "grain"),
    [
        ((None, None), (77, 101), (53, 77), "1h"),
        ((48, None), (48, 101), (-24, 29), "1h"),
        ((200, None), (200, 224), (176, 200), "1h"),
        ((None, 48), (24, 48), (0, 24), "1h"),
        ((38, 41), (38, 41), (14, 17), "5m"),
        ((0, 2400), (0, 2400), (-2400, 0), "1d"),
    ],
)
def test_the_range_and_the_same_hours_of_earlier_days(typed, span, before, grain):
    start, end = (None if hours is None else at(hours) for hours in typed)
    frame = Frame.of(start, end, None, at(100.4), ZONE)
    assert frame.span == tuple(map(at, span))
    assert frame.before == tuple(map(at, before))
    assert frame.grid.grain == grain


def test_a_day_of_25_hours_is_compared_with_the_day_before():
    zone = ZoneInfo("Europe/Berlin")
    days = [int(datetime(2025, 10, day, tzinfo=zone).timestamp()) for day in (25, 26, 27)]
    assert Frame.of(days[1], days[2], None, 0, zone).before == (days[0], days[1])


def test_too_many_buckets_are_refused():
    with pytest.raises(InputError, match=r"8,640 buckets of 5m.*longer --every"):
        Frame.of(START, START + 30 * DAY, "5m", 0, ZONE)


def collected(hours, *gaps):
    hours = sorted(hours)
    return Collected((at(hours[0]), at(hours[-1] + 1)), [at(h) // HOUR for h in hours], gaps)


OFFICE_HOURS = [hour for hour in range(24 * 9) if 8 <= hour % 24 < 18]


@pytest.mark.parametrize(
    ("hours", "span", "expected"),
    [
        (range(72), (24, 48), []),
        ({*range(72)} - {27, 28}, (24, 48), []),
        ({*range(72)} - {*range(33, 41)}, (24, 48), [(33, 41, "silence")]),
        ({*range(72)} - {*range(24, 48)}, (24, 48), [(24, 48, "silence")]),
        (OFFICE_HOURS, (96, 120), []),
        ({*OFFICE_HOURS} - {*range(96, 120)}, (72, 144), [(90, 128, "silence")]),
        (range(30, 40), (24, 48), [(24, 30, "earlier"), (40, 48, "later")]),
        (range(30, 40), (0, 24), [(0, 24, "earlier")]),
        (range(30, 40), (39, 40.5), [(40, 40.5, "later")]),
    ],
)
def test_unusual_silence_and_the_ends_of_the_data_are_holes(hours, span, expected):
    found = holes_in(tuple(map(at, span)), collected(hours))
    assert found == [Hole((at(start), at(end)), cause) for start, end, cause in expected]


def test_a_silence_that_began_long_before_is_a_hole():
    resumed = collected(range(36, 48))._replace(extent=(at(-2000), at(48)))
    assert holes_in((at(0), at(48)), resumed) == [Hole((at(0), at(36)), "silence")]


def test_a_recorded_gap_explains_its_silence():
    gap = Gap(source="search", starts_at=at(39.5), ends_at=None, reason="captcha")
    found = holes_in((at(24), at(48)), collected(range(40), gap))
    assert found == [Hole((at(39.5), at(48)), "gap", "search", "captcha")]
