"""Makes the notices that tell the window agents which buckets changed, and adds them up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from schemas.messages.notices import Notice
from schemas.messages.topics import (
    NOTICE_PARTITIONS,
    Subscription,
    Subscriptions,
    Topic,
    notice_partition,
)
from schemas.settings.watches import ALL
from streams.watches.changes import Change, Touched

BUCKETS_A_NOTICE = 1000

Addressed = tuple[Topic, int, Notice]  # with its partition


def notices_of(touched: Touched, agents: Subscriptions) -> Iterator[Addressed]:
    """A watch's events are measured against the whole stream, so all their owners hear of `all`."""
    for watch, buckets in touched.items():
        for agent in agents.windows.values():
            to_all = watch == ALL and agent is agents.events
            for partition in range(NOTICE_PARTITIONS) if to_all else [notice_partition(watch)]:
                yield from _notices(agent, partition, watch, buckets)


def notices_of_fill(
    touched: Touched, watches: Iterable[str], agents: Subscriptions
) -> Iterator[Addressed]:
    """The stream has not changed, but these watches have not been measured against it yet."""
    for watch, agent in product(watches, agents.windows.values()):
        buckets = touched[ALL if agent is agents.events else watch]
        yield from _notices(agent, notice_partition(watch), watch, buckets)


def _notices(
    agent: Subscription, partition: int, watch: str, buckets: Iterable[int]
) -> Iterator[Addressed]:
    starts = sorted(buckets)
    for first in range(0, len(starts), BUCKETS_A_NOTICE):
        some = starts[first : first + BUCKETS_A_NOTICE]
        yield agent.topic, partition, Notice(watch=watch, buckets=some)


def changes_in(
    partition: int, version: int, notices: Iterable[Notice], measured: Iterable[str] = ()
) -> list[Change]:
    """Adds up a partition's notices. What changes `all` also changes the `measured` watches."""
    touched: Touched = defaultdict(set)
    for notice in notices:
        touched[notice.watch].update(notice.buckets)
    for watch in measured if ALL in touched else ():
        touched[watch] |= touched[ALL]
    return [
        Change(watch, buckets, version)
        for watch, buckets in touched.items()
        if buckets and notice_partition(watch) == partition
    ]
