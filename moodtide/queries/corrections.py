"""Says which watches an audit has corrected, so that nobody wonders why their figures moved."""

from collections.abc import Iterator
from shlex import quote

import msgspec

from moodtide.queries.results import Results
from moodtide.queries.types import Moment
from moodtide.terminal import clock
from schemas.settings.watches import ALL
from streams.core.labels import EMOTIONS
from streams.emotion.audit.samples import definition_of
from streams.emotion.audit.sql import read_origins


class Correction(msgspec.Struct, frozen=True):
    at: Moment
    labels: int
    moves: dict[str, float]  # what is added to each emotion's share, the greatest first
    watch_has_changed: bool


def corrections(results: Results, only: str | None = None) -> dict[str, Correction | None]:
    """Of every watch that has one, or `only` of one. None for one that was for another model."""
    generation = results.generation
    origins = read_origins(generation.project)
    found: dict[str, Correction | None] = {}
    for watch in [only] if only else [ALL, *(one.name for one in generation.analysis.watches)]:
        origin = origins.get((generation.model, watch))
        if origin and (adjustment := results.estimator(watch).adjustment):
            moves = sorted(zip(EMOTIONS, adjustment.offsets, strict=True), key=lambda x: -abs(x[1]))
            changed = origin.definition != definition_of(generation.analysis, watch)
            at = results.moment(origin.at)
            found[watch] = Correction(at, origin.labels, dict(moves), changed)
        elif any(name == watch for _, name in origins):
            found[watch] = None
    return found


def correction_notices(results: Results, only: str | None = None) -> Iterator[str]:
    """Of every watch, or `only` of one."""
    for watch, correction in corrections(results, only).items():
        undo = f"`moodtide audit --undo --watch {quote(watch)}`"
        if not correction:
            yield (
                f"The correction of the watch {watch!r} was for another model, and no longer "
                f"applies. `moodtide audit SHEET --correct` renews it, and {undo} forgets it."
            )
            continue
        moves, changed = correction.moves.items(), correction.watch_has_changed
        told = [f"{name} {100 * move:+.0f}" for name, move in moves if round(100 * move)]
        yield (
            f"The shares of the watch {watch!r} are corrected by an audit of {correction.labels:,} "
            f"labels on {clock(correction.at, '1d')}: "
            f"{', '.join(told) or 'under 0.5'} points. "
            f"{'The watch has changed since, so audit it again. ' if changed else ''}"
            f"{undo} takes that back."
        )
