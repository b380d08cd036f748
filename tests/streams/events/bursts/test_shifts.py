"""A day that is searched in shifts, against the same day searched at once."""

import numpy as np

from benchmarks.events import events_in
from streams.events.bursts import shifts
from tests.streams.events.bursts.test_detection import CALM, NOON, every, keys, posts
from tests.support.invented import DAY, HOUR, START


def test_shifts_have_a_bounded_size_and_a_later_post_moves_no_bound():
    day = START, START + DAY
    times = np.sort(np.random.default_rng(1).integers(*day, 100_000))
    spans = list(shifts.spans_of(day, times))
    first, *later = (len(range(*times.searchsorted(span))) for span in spans)
    assert first + sum(later) == len(times)
    assert shifts.FIRST <= first < shifts.FIRST + 1200
    assert 0 < min(later) <= max(later) < shifts.LATER + 1200
    assert list(shifts.spans_of(day, times[: shifts.FIRST])) == [day]
    for count in range(0, len(times), 7001):
        starts = [start for start, _ in shifts.spans_of(day, times[:count])]
        assert starts == [start for start, _ in spans[: len(starts)]]


def test_events_keep_their_ids_times_and_posts_from_shift_to_shift(monkeypatch):
    tagged = posts(every(400, NOON - 6 * HOUR, 120), "消防员赶到，浓烟滚滚", "仓库起火")
    untagged = posts(every(1500, NOON, 20), "仓库起火，消防员赶到，浓烟滚滚")
    worded = posts(every(200, NOON + 2 * HOUR + 1, 90), "邹市明宣布复出，重返拳击赛场")
    stream = CALM + tagged + untagged + worded
    whole = events_in(stream)
    for name, size in (("FIRST", 60), ("LATER", 20), ("IN_SIGHT", 40)):
        monkeypatch.setattr(shifts, name, size)
    found = events_in(stream)
    assert [one.documents for one in found] == [keys(tagged + untagged), keys(worded)]
    assert [(one.id, one.detected_at) for one in found] == [
        (one.id, one.detected_at) for one in whole
    ]
    known = events_in(post for post in stream if post.document.posted_at <= found[1].detected_at)
    assert [one.id for one in known] == [one.id for one in found]
