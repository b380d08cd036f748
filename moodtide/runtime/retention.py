"""Records the pages that Kafka deleted before any generation had read them."""

import time
from collections.abc import Iterable

from producers.kafka.admin import KafkaAdmin, Offsets
from schemas.messages.health import CrawlHealth, Gap
from schemas.messages.topics import Topics
from schemas.settings.project import Settings
from streams.store.generations import Catalogue
from streams.store.health import read_health, write_health
from streams.store.lost_pages import Reading, stored_ends

REASON = "pages expired before they were read"


def note_lost_pages(settings: Settings, admin: KafkaAdmin, catalogue: Catalogue) -> None:
    """Call it before committing past a hole in the log, since the commit hides the hole."""
    topic, now = Topics(settings.kafka).pages, int(time.time())
    starts = admin.starts(topic)  # before the commits, or a page could be read in between
    if settings.kafka.retention_days is None and not any(starts.values()):
        return
    ends, reading = admin.ends(topic), Reading(catalogue.database, admin.identity(topic))
    kept = catalogue.kept()
    readers = [one for one in kept.values() if one.log_id == reading.log_id]
    if not readers:
        return
    commits = (admin.own_commits(one.subscriptions(settings.kafka).enrich) for one in readers)
    read = _furthest([reading.accounted(), *commits])
    if _unread(read, starts):  # Kafka forgets the commits of a group that has long been idle
        read = _furthest([read, *(stored_ends(one.database) for one in readers)])
    if len(kept) < len(catalogue.all_made()):  # a generation that is gone may have read them
        read = starts | read
    if lost := _unread(read, starts):
        since = min(map(reading.caught_up_at, lost))
        _write_gaps(settings, catalogue, min(since, now - 1), now)
        reading.mark_lost(lost, now)  # last, since this makes them accounted for
    reading.mark_read({one: end for one, end in ends.items() if read.get(one, 0) >= end}, now)


def _furthest(readings: Iterable[Offsets]) -> Offsets:
    return dict(sorted(place for offsets in readings for place in offsets.items()))


def _unread(read: Offsets, starts: Offsets) -> dict[int, range]:
    between = {number: range(read.get(number, 0), start) for number, start in starts.items()}
    return {number: offsets for number, offsets in between.items() if offsets}


def _write_gaps(settings: Settings, catalogue: Catalogue, since: int, now: int) -> None:
    """Nothing says whose pages they were, so every source gets the gap."""
    health = read_health(catalogue.database)
    names = {source.name for source in settings.sources}
    names.update(source.name for source in (health.sources if health else ()))
    gaps = [
        Gap(source=name, starts_at=since, ends_at=now, reason=REASON)
        for name in sorted(names or ["imports"])
    ]
    write_health(catalogue.database, [CrawlHealth(at=now, nodes=[], sources=[], gaps=gaps)])
