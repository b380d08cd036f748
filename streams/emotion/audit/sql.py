"""Draws documents at random, and keeps the samples and the origins of adjustments."""

from collections.abc import Mapping, Sequence
from math import isqrt
from typing import NamedTuple

import msgspec

from streams.core.grid import Grid, Key, Span
from streams.emotion.audit.samples import Origin, Sample
from streams.emotion.scoring.scorer import Score
from streams.emotion.series.counting import totals_during
from streams.emotion.series.stored_estimators import estimator_of
from streams.emotion.series.totals import SCORED
from streams.store.clickhouse import Database, in_parameters
from streams.store.generations import Generation
from streams.store.spans import during, during_any
from streams.watches.selection import EVERY_KIND, Selection

MARK = "toString(sipHash64(id))"
_TURN = "sipHash64(concat({seed:String}, id))"


class Scored(NamedTuple):
    posted_at: int
    score: Score


def count_scored(generation: Generation, selection: Selection, span: Span) -> tuple[int, Span]:
    """Also returns the span from the first of them to the last."""
    database, days = generation.database, Grid("1d", generation.analysis.zone)

    def read(*spans: Span) -> tuple[int, Span]:
        ((count, first, last),) = database.rows(
            "SELECT count(), min(posted_at), max(posted_at) FROM merged "
            f"WHERE present AND scored AND {selection.at(next(during_any('posted_at', spans)))}",
            **selection.parameters,
        )
        return count, (first, last + 1)

    if selection != Selection(selection.watch):
        return read(span)
    correction = estimator_of(generation, selection.watch).correction
    totals = totals_during(database, correction, selection, days, span)[EVERY_KIND]
    scored = {days.number(day): int(own[SCORED]) for day, own in totals.items() if own[SCORED]}
    if not scored:
        return 0, span
    ends = map(days.span, (min(scored), max(scored)))
    _, held = read(*((max(start, span[0]), min(end, span[1])) for start, end in ends))
    return sum(scored.values()), held


def draw_keys(
    database: Database, selection: Selection, span: Span, size: int, seed: int, out_of: int = 0
) -> list[Key]:
    """A document's turn depends only on its id and the seed.

    Knowing how many it is `out_of`, it first looks only among those whose turn is early.
    """
    times = during("posted_at", span)

    def draw(among: str) -> list[Key]:
        rows = database.rows(
            f"SELECT posted_at, id FROM merged WHERE present AND scored AND {among} "
            f"ORDER BY {_TURN}, id LIMIT {size:d}",
            seed=f"{seed}:",
            **selection.parameters,
        )
        return [(time, id_) for time, id_ in rows]

    if (ample := size + 5 * isqrt(size) + 10) < out_of:
        early = f"{_TURN} < {2**64 * ample // out_of:d}"
        if len(keys := draw(selection.at(times, early))) == size:
            return keys
    return draw(selection.at(times))


def marks_of(database: Database, ids: Sequence[str]) -> list[str]:
    sql = f"SELECT arrayMap(id -> {MARK}, {{ids:Array(String)}})"
    return [mark for some in in_parameters(ids) for mark in database.value(sql, ids=some)]


def scores_of(database: Database, sample: Sample) -> dict[str, Scored]:
    """By mark, of those that are still among the scored documents that it was drawn from."""
    is_marked = "sipHash64(id) IN {marks:Array(UInt64)}"
    among = sample.selection.at(during("posted_at", sample.span), is_marked)
    return {
        mark: Scored(time, Score(emotion or None, tuple(shares) or None, polarity))
        for marks in in_parameters(sample.marks)
        for mark, time, emotion, shares, polarity in database.rows(
            f"SELECT {MARK}, posted_at, emotion, shares, polarity "
            f"FROM merged WHERE present AND scored AND {among}",
            marks=list(map(int, marks)),
            **sample.selection.parameters,
        )
    }


def texts_of(database: Database, times: Mapping[str, int]) -> dict[str, Sequence[str]]:
    """Takes times by mark. Returns the title, the text and the quotation of those still stored."""
    rows = database.rows(
        f"SELECT {MARK}, title, text, quoted FROM documents "
        f"WHERE posted_at IN {{times:Array(UInt32)}} AND {MARK} IN {{marks:Array(String)}}",
        times=sorted(set(times.values())),
        marks=list(times),
    )
    return {row[0]: row[1:] for row in rows}


def keep_sample(project: Database, sample: Sample) -> None:
    row = [sample.name, msgspec.json.encode(sample).decode()]
    project.insert("audit_samples", ["name", "sample"], [row])


def read_sample(project: Database, name: str) -> Sample | None:
    rows = project.rows("SELECT sample FROM audit_samples WHERE name = {name:String}", name=name)
    return msgspec.json.decode(rows[0][0], type=Sample) if rows else None


def keep_origin(generation: Generation, watch: str, origin: Origin) -> None:
    row = [generation.model, watch, msgspec.json.encode(origin).decode()]
    generation.project.insert("audit_origins", ["model", "watch", "origin"], [row])


def read_origins(project: Database) -> dict[tuple[str, str], Origin]:
    """By model and watch, of the adjustments that have not been removed."""
    rows = project.rows(
        "SELECT model, watch, origin FROM audit_origins FINAL WHERE (model, watch) IN "
        "(SELECT model, watch FROM adjustments FINAL WHERE notEmpty(offsets)) ORDER BY watch"
    )
    return {(model, watch): msgspec.json.decode(one, type=Origin) for model, watch, one in rows}
