"""Keeps each watch's days: their voices, and their parts of events.

A row is of one shift, whose start is its `day`. That of a shift that is no more is left empty.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from schemas.settings.watches import ALL
from streams.core.grid import Grid, Span
from streams.events.bursts.days import Past
from streams.events.bursts.parts import Part, Subject
from streams.events.telling.gist import Gist
from streams.hotwords.counts import Frequencies
from streams.store.clickhouse import Database, read_arrays
from streams.store.spans import during, during_any

WatchShift = tuple[str, int]  # a watch, and the start of a shift

_OF_WATCHES = "FINAL WHERE watch IN {watches:Array(String)}"
_PAST = ("hashes", "voices", "stream", "busiest", "newest", "sources")


def write_pasts(
    database: Database, versions: Mapping[str, int], pasts: Mapping[WatchShift, Past]
) -> None:
    rows = [
        [watch, start, versions[watch], voices.hashes.tolist(), voices.counts.tolist(), *rest]
        for (watch, start), (voices, *rest) in pasts.items()
    ]
    database.insert("subject_days", ("watch", "day", "version", *_PAST), rows)


def read_pasts(database: Database, watches: Collection[str], span: Span) -> dict[WatchShift, Past]:
    # One query, so that a worker's write cannot come between the numbers and the names.
    rows = read_arrays(
        database,
        "SELECT [toInt64(day), stream, busiest, toInt64(newest)], hashes, voices, "
        "arrayStringConcat([toString(watch)] || mapKeys(sources), '\\0'), mapValues(sources) "
        f"FROM subject_days {_OF_WATCHES} AND {during('day', span)} AND stream > 0",
        ("<i8", "<u8", "<u4", "u1", "<u4"),
        watches=list(watches),
    )
    pasts = {}
    for numbers, hashes, voices, text, firsts in rows:
        start, stream, busiest, newest = numbers.tolist()
        watch, *names = text.tobytes().decode().split("\0")
        sources = dict(zip(names, firsts.tolist(), strict=False))
        pasts[watch, start] = Past(Frequencies(hashes, voices), stream, busiest, newest, sources)
    return pasts


class Size(NamedTuple):
    stream: int  # voices
    subjects: int


def sizes(
    database: Database, grid: Grid, watches: Collection[str], span: Span
) -> dict[tuple[str, int], dict[int, Size]]:
    """By a watch and a day's number, and then by the start of each shift, ascending."""
    rows = database.rows(
        "SELECT watch, day, stream, hashes.size0 "
        f"FROM subject_days {_OF_WATCHES} AND {during('day', span)} ORDER BY day",
        watches=list(watches),
    )
    found: dict[tuple[str, int], dict[int, Size]] = {}
    day_of = cache(grid.number)
    for watch, start, *size in rows:
        found.setdefault((watch, day_of(start)), {})[start] = Size(*size)
    return found


def write_parts(
    database: Database, versions: Mapping[str, int], days: Mapping[WatchShift, Sequence[Part]]
) -> None:
    rows = [[watch, start, versions[watch], parts] for (watch, start), parts in days.items()]
    database.insert("event_days", ("watch", "day", "version", "parts"), rows)


def read_parts(
    database: Database, watches: Collection[str], span: Span, whole_from: int = 0
) -> dict[WatchShift, list[Part]]:
    """Of the shifts before `whole_from`, only what later ones need of their bursts. In order."""
    bare = (
        "arrayMap(part -> (part.1, part.2, part.3, part.4, arrayMap("
        "one -> (one.1, one.2, one.3, '', arraySlice(one.5, 1, 1), one.6, one.7), part.5"
        "), [], [], ('', [], 0, ''), [], []), parts)"
    )
    rows = database.rows(
        f"SELECT watch, day, if(day >= {whole_from:d}, parts, CAST({bare}, toTypeName(parts))) "
        f"FROM event_days {_OF_WATCHES} AND {during('day', span)} AND notEmpty(parts) ORDER BY day",
        watches=list(watches),
    )
    return {(watch, start): list(map(_part, parts)) for watch, start, parts in rows}


def parts_during(
    database: Database, watches: Collection[str], span: Span, around: Span
) -> dict[str, list[Part]]:
    """Reads, from the days `around`, all the parts of the events with a document in the span."""
    parts = "FROM event_days FINAL ARRAY JOIN parts AS part WHERE watch IN {watches:Array(String)}"
    near = during("day", (span[0] - 90_000, span[1] + 90_000))
    rows = database.rows(
        f"SELECT watch, part {parts} AND {during('day', around)} AND part.1 IN ("
        f"SELECT part.1 {parts} AND {near} AND arrayExists(key -> {during('key.1', span)}, part.6)"
        ") ORDER BY day, part.5[1].1, part.3",
        watches=list(watches),
    )
    found: dict[str, list[Part]] = {watch: [] for watch in watches}
    for watch, part in rows:
        found[watch].append(_part(part))
    return found


def parts_named(database: Database, event: str, around: Span) -> tuple[str, list[Part]]:
    """Reads an event's watch and parts."""
    rows = database.rows(
        "SELECT watch, part FROM event_days FINAL ARRAY JOIN parts AS part "
        f"WHERE {during('day', around)} AND part.1 = {{event:String}} "
        "ORDER BY watch, day, part.5[1].1, part.3",
        event=event,
    )
    watch = str(rows[0][0]) if rows else ""
    return watch, [_part(part) for whose, part in rows if whose == watch]


def _part(row: Sequence[Any]) -> Part:
    part = Part._make(row)
    return part._replace(subjects=list(map(Subject._make, part.subjects)), gist=Gist(*part.gist))


def stored_days(database: Database, watch: str, spans: Collection[Span]) -> set[int]:
    """The starts of the days that have a row of parts."""
    return {
        start
        for days in during_any("day", sorted(spans))
        for (start,) in database.rows(
            f"SELECT DISTINCT day FROM event_days WHERE watch = {{watch:String}} AND {days}",
            watch=watch,
        )
    }


def collected_times(database: Database, span: Span) -> list[int]:
    """A time in each quarter of an hour that has a document, or had one."""
    sql = f"SELECT min(posted_at) FROM copies WHERE {during('posted_at', span)}"
    return [time for (time,) in database.rows(f"{sql} GROUP BY intDiv(toUInt32(posted_at), 900)")]


def newest_read(database: Database) -> int:
    sql = f"SELECT toUInt32(max(newest)) FROM subject_days {_OF_WATCHES}"
    return int(database.value(sql, watches=[ALL]))


def is_owed(database: Database) -> bool:
    """Whether an earlier release stored documents whose events have not been sought."""
    return bool(database.value("SELECT count() FROM events_owed"))


def settle(database: Database) -> None:
    database.run("TRUNCATE TABLE events_owed")
