"""Makes the notices that tell the window agents which buckets changed, and adds them up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from zoneinfo import ZoneInfo

from schemas.messages.notices import Notice
from schemas.messages.topics import (
    COUNTING_PARTITIONS,
    NOTICE_PARTITIONS,
    Subscription,
    Subscriptions,
    Topic,
    notice_partition,
)
from schemas.settings.watches import ALL
from streams.core.grid import Grid
from streams.watches.changes import Change, Touched

BUCKETS_A_NOTICE = 1000

Addressed = tuple[Topic, int, Notice]  # with its partition


def notices_of(touched: Touched, agents: Subscriptions, zone: ZoneInfo) -> Iterator[Addressed]:
    """A watch's events are measured against the whole stream, so all their owners hear of `all`."""
    days = Grid("1d", zone)
    for watch, buckets in touched.items():
        yield from _notices(agents.emotion, notice_partition(watch), watch, buckets)
        for partition in range(NOTICE_PARTITIONS) if watch == ALL else [notice_partition(watch)]:
            yield from _notices(agents.events, partition, watch, buckets)
        by_day: dict[int, list[int]] = defaultdict(list)
        for start in buckets:
            by_day[days.number(start) % COUNTING_PARTITIONS].append(start)
        for partition, own in by_day.items():
            yield from _notices(agents.counting, partition, watch, own)


def notices_of_counted(notices: Iterable[Notice], agents: Subscriptions) -> Iterator[Addressed]:
    """Passes the counting agent's notices on."""
    for watch, buckets in touched_in(notices).items():
        yield from _notices(agents.hotwords, notice_partition(watch), watch, buckets)


def notices_of_fill(
    touched: Touched, watches: Iterable[str], agents: Subscriptions
) -> Iterator[Addressed]:
    """The stream has not changed, but these watches have not been measured against it yet.

    Somebody is waiting, so the word agent hears at once and does its own counting.
    """
    for watch, agent in product(watches, (agents.emotion, agents.hotwords, agents.events)):
        buckets = touched[ALL if agent is agents.events else watch]
        yield from _notices(agent, notice_partition(watch), watch, buckets)


def _notices(
    agent: Subscription, partition: int, watch: str, buckets: Iterable[int]
) -> Iterator[Addressed]:
    starts = sorted(buckets)
    for first in range(0, len(starts), BUCKETS_A_NOTICE):
        some = starts[first : first + BUCKETS_A_NOTICE]
        yield agent.topic, partition, Notice(watch=watch, buckets=some)


def touched_in(notices: Iterable[Notice]) -> Touched:
    touched: Touched = defaultdict(set)
    for notice in notices:
        touched[notice.watch].update(notice.buckets)
    return touched


def changes_in(
    partition: int, version: int, notices: Iterable[Notice], measured: Iterable[str] = ()
) -> list[Change]:
    """Adds up a partition's notices. What changes `all` also changes the `measured` watches."""
    touched = touched_in(notices)
    for watch in measured if ALL in touched else ():
        touched[watch] |= touched[ALL]
    return [
        Change(watch, buckets, version)
        for watch, buckets in touched.items()
        if buckets and notice_partition(watch) == partition
    ]
