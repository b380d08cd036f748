"""Makes the notices that tell the window agents which buckets changed, and adds them up."""

from collections.abc import Iterable, Iterator

from schemas.messages.notices import Notice
from schemas.messages.topics import Subscriptions, Topic, notice_partition
from schemas.settings.project import AnalysisSettings
from schemas.settings.watches import ALL
from streams.core.grid import SECONDS

BUCKETS_A_NOTICE = 1000


def notices_of(
    times: Iterable[int],
    settings: AnalysisSettings,
    subscriptions: Subscriptions,
    *,
    erased: bool = False,
) -> Iterator[tuple[Topic, int, Notice]]:
    """Yields the notices for these times, each with its topic and partition.

    Every watch is told, because a new copy can take a document out of one.
    """
    buckets = sorted({time - time % SECONDS["5m"] for time in times})
    for first in range(0, len(buckets), BUCKETS_A_NOTICE):
        for watch in (ALL, *(watch.name for watch in settings.watches)):
            some = buckets[first : first + BUCKETS_A_NOTICE]
            notice = Notice(watch=watch, buckets=some, erased=erased)
            for agent in subscriptions.windows:
                yield agent.topic, notice_partition(watch), notice


def changes_in(notices: Iterable[Notice]) -> tuple[set[int], set[int]]:
    """Returns the touched buckets, and the erased ones."""
    touched: set[int] = set()
    erased: set[int] = set()
    for notice in notices:
        (erased if notice.erased else touched).update(notice.buckets)
    return touched, erased
