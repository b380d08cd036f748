"""Draws documents at random, and keeps the samples and the origins of adjustments."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from streams.core.grid import Key, Span
from streams.emotion.audit.samples import Origin, Sample
from streams.emotion.scoring.scorer import Score
from streams.store.clickhouse import Database, in_parameters
from streams.store.generations import Generation
from streams.watches.selection import Selection

MARK = "toString(sipHash64(id))"


class Scored(NamedTuple):
    posted_at: int
    score: Score


def count_scored(database: Database, selection: Selection, span: Span) -> tuple[int, Span]:
    """Also returns the span from the first of them to the last."""
    ((count, first, last),) = database.rows(
        "SELECT count(), min(posted_at), max(posted_at) "
        f"FROM {selection.merged_during(span)} AND scored",
        **selection.parameters,
    )
    return count, (first, last + 1)


def draw_keys(
    database: Database, selection: Selection, span: Span, size: int, seed: int
) -> list[Key]:
    """A document's turn depends only on its id and the seed."""
    rows = database.rows(
        f"SELECT posted_at, id FROM {selection.merged_during(span)} AND scored "
        f"ORDER BY sipHash64(concat({{seed:String}}, id)), id LIMIT {size:d}",
        seed=f"{seed}:",
        **selection.parameters,
    )
    return [(time, id_) for time, id_ in rows]


def scores_of(database: Database, sample: Sample) -> dict[str, Scored]:
    """By mark, of those that are still among the scored documents that it was drawn from."""
    return {
        mark: Scored(time, Score(emotion or None, tuple(shares) or None, polarity))
        for marks in in_parameters(sample.marks)
        for mark, time, emotion, shares, polarity in database.rows(
            f"SELECT {MARK}, posted_at, emotion, shares, polarity "
            f"FROM {sample.selection.merged_during(sample.span)} "
            f"AND scored AND {MARK} IN {{marks:Array(String)}}",
            marks=marks,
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
