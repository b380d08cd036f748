"""What a window agent makes of the enrich group's offsets."""

import pytest

from schemas.messages.lag import Lag
from schemas.messages.topics import Subscriptions
from schemas.settings.project import KafkaSettings
from streams.agents.upstream import Upstream


@pytest.mark.parametrize(
    ("looks", "working", "behind"),
    [
        ([(0, 5, 5)], False, False),
        ([(0, 4, 5)], True, False),
        ([(0, 4, 5), (2, 5, 9), (4, 9, 14)], True, False),  # a stream that it keeps up with
        ([(0, 1, 50), (2, 5, 90), (4, 9, 140)], True, True),
        ([(0, 1, 50), (2, 5, 90), (9, 60, 140)], True, True),  # past the first ends that were seen
        ([(0, 1, 50), (4, 9, 50), (8, 50, 50)], False, False),
        ([(0, 1, 50), (4, 9, 50), (40, 9, 50)], False, False),  # its worker is gone
        ([(0, 1, 50), (40, 1, 50), (41, 2, 50)], True, True),  # and is back
    ],
)
def test_it_tells_a_stream_from_a_backlog_and_from_a_stall(looks, working, behind):
    upstream = Upstream(Subscriptions(KafkaSettings(), "g1").enrich)
    for now, committed, end in looks:
        assert upstream.is_stale(now)
        upstream.note(Lag({0: committed, 1: 7}, {0: end, 1: 7}), now)
        assert not upstream.is_stale(now)
    assert (upstream.working, upstream.behind) == (working, behind)
