"""Makes the notices that tell the window agents which buckets changed, and adds them up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from schemas.messages.notices import Notice
from schemas.messages.topics import NOTICE_PARTITIONS, Subscriptions, Topic, notice_partition
from schemas.settings.watches import ALL
from streams.watches.changes import Change, Touched

BUCKETS_A_NOTICE = 1000


def notices_of(
    touched: Touched, subscriptions: Subscriptions, *, urgent: bool = False
) -> Iterator[tuple[Topic, int, Notice]]:
    """Yields the notices, each with its topic and partition.

    A watch's events are measured against the whole stream, so all their owners hear of `all`.
    """
    for watch, starts in touched.items():
        buckets, own = sorted(starts), notice_partition(watch)
        for first in range(0, len(buckets), BUCKETS_A_NOTICE):
            some = buckets[first : first + BUCKETS_A_NOTICE]
            notice = Notice(watch=watch, buckets=some, urgent=urgent)
            for agent in subscriptions.windows.values():
                to_all = watch == ALL and agent is subscriptions.events
                for partition in range(NOTICE_PARTITIONS) if to_all else [own]:
                    yield agent.topic, partition, notice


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
