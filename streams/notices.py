"""Which notices a change calls for, and what many of them add up to."""

from collections.abc import Iterable, Iterator

from schemas.notices import Notice
from schemas.settings import Recipe
from schemas.topics import Subscriptions, Topic, notice_partition
from schemas.watches import ALL
from streams.grid import SECONDS

BUCKETS_A_NOTICE = 1000
BUCKETS_A_REFRESH = 20_000  # bounds its memory


def notices_of(
    times: Iterable[int], recipe: Recipe, subscriptions: Subscriptions, *, erased: bool = False
) -> Iterator[tuple[Topic, int, Notice]]:
    """Each with its topic and partition.

    Every watch is told, because a new copy can take a document out of one.
    """
    buckets = sorted({time - time % SECONDS["5m"] for time in times})
    for first in range(0, len(buckets), BUCKETS_A_NOTICE):
        for watch in (ALL, *(watch.name for watch in recipe.watches)):
            some = buckets[first : first + BUCKETS_A_NOTICE]
            notice = Notice(watch=watch, buckets=some, erased=erased)
            for agent in subscriptions.windows:
                yield agent.topic, notice_partition(watch), notice


def changes_in(notices: Iterable[Notice]) -> Iterator[tuple[set[int], set[int]]]:
    """The touched and the erased buckets of one watch, each once, in stretches that ascend."""
    touched: set[int] = set()
    erased: set[int] = set()
    for notice in notices:
        (erased if notice.erased else touched).update(notice.buckets)
    buckets = sorted(touched | erased)
    for first in range(0, len(buckets), BUCKETS_A_REFRESH):
        some = buckets[first : first + BUCKETS_A_REFRESH]
        yield touched.intersection(some), erased.intersection(some)
