"""Reads a selection's days, and keeps each day's voices and parts of events."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from schemas.settings.watches import ALL
from streams.core.arrays import Flags, Integers
from streams.core.grid import Grid, Span
from streams.events.bursts import crowds
from streams.events.bursts.days import Past, Posts, Stream
from streams.events.bursts.parts import Part, Subject
from streams.events.telling.documents import Document
from streams.events.telling.gist import Gist
from streams.hotwords.counts import Frequencies
from streams.hotwords.sql.batches import MOOD_SQL, facts_of
from streams.store.clickhouse import Database, read_arrays
from streams.store.spans import during, during_any
from streams.text.batch import CutText
from streams.watches.selection import Selection

# These bound a worker's memory.
_CHARACTERS = 6000  # of a document's words
_OPENING = 400  # characters, from which a headline is taken

_DAYS_A_PLAN = 64
_DOCUMENTS_A_READ = 5000
_LOTS_A_READ = 2000  # which fit in a parameter
_DAY = "roundDown(toInt64(posted_at), {starts:Array(Int64)})"
_OF_WATCH = "FINAL WHERE watch = {watch:String}"


def stream_of(selection: Selection) -> Selection:
    """What a selection is measured against: all that was collected of its kind and sources."""
    return Selection(ALL, selection.kind, selection.sources)


def read_days(
    database: Database, selection: Selection, grid: Grid, numbers: Sequence[int]
) -> Iterator[tuple[int, Posts, Stream]]:
    """Yields each of these days, which ascend. Thin days share a query."""
    for first in range(0, len(numbers), _DAYS_A_PLAN):
        some = numbers[first : first + _DAYS_A_PLAN]
        streams, sizes = _streams(database, selection, grid, some)
        group: list[int] = []
        for number in some:
            group.append(number)
            if number == some[-1] or sum(sizes[one] for one in group) >= _DOCUMENTS_A_READ:
                yield from _read_group(database, selection, grid, group, streams, sizes)
                group = []


def _read_group(
    database: Database,
    selection: Selection,
    grid: Grid,
    numbers: Sequence[int],
    streams: Mapping[int, Stream],
    sizes: Mapping[int, int],
) -> Iterator[tuple[int, Posts, Stream]]:
    rationed = (n for n in numbers if sizes[n] > crowds.ALLOWANCE)
    crowded = {n: found for n in rationed if (found := _crowded(database, selection, grid.span(n)))}
    spans = grid.spans(n for n in numbers if sizes[n] and n not in crowded)
    rows = _rows(database, selection, *during_any("posted_at", spans)) if spans else []
    times = np.array([row[0] for row in rows], np.int64)
    for n in numbers:
        if n in crowded:
            posts, ration = crowded[n]
            yield n, posts, streams[n]._replace(others=ration.thinned(streams[n].others))
        else:
            yield n, _posts(rows[slice(*times.searchsorted(grid.span(n)))]), streams[n]


def _crowded(
    database: Database, selection: Selection, span: Span
) -> tuple[Posts, crowds.Ration] | None:
    """None for a day that may be searched whole."""
    packed = database.packed(
        "SELECT toInt64(posted_at), cityHash64(id) AS lot, author, "
        "if(empty(hashtags), 0, cityHash64(hashtags[1])) "
        f"FROM {selection.merged_during(span)} ORDER BY posted_at, lot",
        **selection.parameters,
    )
    seconds, lots, authors, hashtags = np.frombuffer(packed, "<u8").reshape(-1, 4).T
    ration = crowds.Ration.of(times := seconds.astype(np.int64), authors, hashtags)
    if ration.searched.all():
        return None

    def batches(chosen: Flags) -> Iterator[Sequence[Sequence[Any]]]:
        places = np.flatnonzero(chosen)
        for some in np.split(places, range(_LOTS_A_READ, len(places), _LOTS_A_READ)):
            where = during("posted_at", (int(times[some[0]]), int(times[some[-1]]) + 1))
            where += " AND cityHash64(id) IN {lots:Array(UInt64)}"
            if rows := _rows(database, selection, where, lots=lots[some].tolist()):
                yield rows

    searched = sorted(chain.from_iterable(batches(ration.searched)), key=itemgetter(0, 1))
    posts = _posts(searched)._replace(unsearched=lambda: map(_posts, batches(~ration.searched)))
    return posts, ration


def _streams(
    database: Database, selection: Selection, grid: Grid, numbers: Sequence[int]
) -> tuple[dict[int, Stream], dict[int, int]]:
    """Also returns the number of the selection's documents on each day."""
    stream, starts = stream_of(selection), sorted({*numbers, *(n - 1 for n in numbers)})
    (times,) = during_any("posted_at", grid.spans(starts))
    collected = f"FROM merged WHERE {times} AND present AND {stream.condition}"
    parameters = {"starts": list(map(grid.start, starts)), **selection.parameters}
    sizes: dict[int, int] = defaultdict(int)
    facts: dict[int, tuple[dict[str, int], int, int]] = defaultdict(lambda: ({}, 0, 0))
    for start, own, (names, firsts), documents, newest in database.rows(
        f"SELECT {_DAY} AS day, countIf({selection.condition}), "
        "minMap(sources, arrayMap(_ -> toUInt32(posted_at), sources)), count(), max(posted_at) "
        f"{collected} GROUP BY day",
        **parameters,
    ):
        sizes[grid.number(start)] = own
        facts[grid.number(start)] = dict(zip(names, firsts, strict=True)), documents, newest
    others: Integers = np.zeros(0, np.int64)
    if selection != stream:
        packed = database.packed(
            f"SELECT toUInt32(min(posted_at)) {collected} AND NOT ({selection.condition}) "
            f"GROUP BY {_DAY}, intDiv(toUInt32(posted_at), 3600), "
            "if(author = 0, cityHash64(id), author)",
            **parameters,
        )
        others = np.sort(np.frombuffer(packed, "<u4")).astype(np.int64)
    heard = {n: others[slice(*others.searchsorted(grid.span(n)))] for n in numbers}
    return {n: Stream(heard[n], facts[n][0], facts[n - 1][1], facts[n][2]) for n in numbers}, sizes


def _rows(
    database: Database, selection: Selection, where: str, **parameters: object
) -> Sequence[Sequence[Any]]:
    return database.rows(
        f"SELECT posted_at, id, {MOOD_SQL}, emotion, sources, kind = 'news', title, "
        f"leftUTF8(text, {_OPENING}), title_cut, leftUTF8(body_cut, {_CHARACTERS}), hashtags, "
        f"author, article FROM merged WHERE {where} AND present AND {selection.condition} "
        "ORDER BY posted_at, id",
        **selection.parameters | parameters,
    )


def _posts(rows: Sequence[Sequence[Any]]) -> Posts:
    documents = [
        Document(row[1], row[0], row[6], row[7], CutText._make(row[8:]), 0, bool(row[5]))
        for row in rows
    ]
    return Posts(
        documents, [row[3] for row in rows], [row[4] for row in rows], facts_of(rows).moods
    )


def write_pasts(database: Database, watch: str, version: int, pasts: Mapping[int, Past]) -> None:
    """By the start of their days, as the rest of this module has them."""
    columns = (
        "watch",
        "day",
        "version",
        "hashes",
        "voices",
        "stream",
        "busiest",
        "newest",
        "sources",
    )
    rows = [
        [watch, start, version, past.voices.hashes.tolist(), past.voices.counts.tolist(), *past[1:]]
        for start, past in pasts.items()
    ]
    database.insert("subject_days", columns, rows)


def read_pasts(database: Database, watch: str, span: Span) -> dict[int, Past]:
    where = f"FROM subject_days {_OF_WATCH} AND {during('day', span)}"
    # One query, so that a worker's write cannot come between the numbers and the names.
    rows = read_arrays(
        database,
        "SELECT [toInt64(day), stream, busiest, toInt64(newest)], hashes, voices, "
        f"arrayStringConcat(mapKeys(sources), '\\0'), mapValues(sources) {where}",
        ("<i8", "<u8", "<u4", "u1", "<u4"),
        watch=watch,
    )
    pasts = {}
    for numbers, hashes, voices, names, firsts in rows:
        start, stream, busiest, newest = numbers.tolist()
        sources = dict(zip(names.tobytes().decode().split("\0"), firsts.tolist(), strict=False))
        pasts[start] = Past(Frequencies(hashes, voices), stream, busiest, newest, sources)
    return pasts


def stream_voices(database: Database, watch: str, span: Span) -> dict[int, int]:
    sql = f"SELECT day, stream FROM subject_days {_OF_WATCH} AND {during('day', span)}"
    return {row[0]: row[1] for row in database.rows(sql, watch=watch)}


def write_parts(
    database: Database, watch: str, version: int, days: Mapping[int, Sequence[Part]]
) -> None:
    rows = [[watch, start, version, parts] for start, parts in days.items()]
    database.insert("event_days", ("watch", "day", "version", "parts"), rows)


def read_parts(database: Database, watch: str, span: Span) -> dict[int, list[Part]]:
    sql = f"SELECT day, parts FROM event_days {_OF_WATCH} AND {during('day', span)}"
    return {start: list(map(_part, parts)) for start, parts in database.rows(sql, watch=watch)}


def parts_during(database: Database, watch: str, span: Span, around: Span) -> list[Part]:
    """Reads, from the days `around`, all the parts of the events with a document in the span."""
    parts = "FROM event_days FINAL ARRAY JOIN parts AS part WHERE watch = {watch:String}"
    near = during("day", (span[0] - 90_000, span[1] + 90_000))
    rows = database.rows(
        f"SELECT part {parts} AND {during('day', around)} AND part.1 IN (SELECT part.1 {parts} "
        f"AND {near} AND arrayExists(key -> {during('key.1', span)}, part.6)) "
        "ORDER BY day, part.5[1].1, part.3",
        watch=watch,
    )
    return [_part(row[0]) for row in rows]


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
    sql = f"SELECT toUInt32(max(newest)) FROM subject_days {_OF_WATCH}"
    return int(database.value(sql, watch=ALL))


def is_owed(database: Database) -> bool:
    """Whether an earlier release stored documents whose events have not been sought."""
    return bool(database.value("SELECT count() FROM events_owed"))


def settle(database: Database) -> None:
    database.run("TRUNCATE TABLE events_owed")
