"""Says which watches an audit has corrected, so that nobody wonders why their figures moved."""

from collections.abc import Iterator
from shlex import quote

from moodtide.queries.results import Results
from moodtide.terminal import clock
from schemas.settings.watches import ALL
from streams.core.labels import EMOTIONS
from streams.emotion.audit.samples import definition_of
from streams.emotion.audit.sql import read_origins


def correction_notices(results: Results, only: str | None = None) -> Iterator[str]:
    """Of every watch, or `only` of one."""
    generation = results.generation
    origins = read_origins(generation.project)
    for watch in [only] if only else [ALL, *(one.name for one in generation.analysis.watches)]:
        if not any(name == watch for _, name in origins):
            continue
        undo = f"`moodtide audit --undo --watch {quote(watch)}`"
        origin = origins.get((generation.model, watch))
        if not (origin and (adjustment := results.estimator(watch).adjustment)):
            yield (
                f"The correction of the watch {watch!r} was for another model, and no longer "
                f"applies. `moodtide audit SHEET --correct` renews it, and {undo} forgets it."
            )
            continue
        moves = sorted(zip(adjustment.offsets, EMOTIONS, strict=True), key=lambda x: -abs(x[0]))
        told = [f"{name} {100 * move:+.0f}" for move, name in moves if round(100 * move)]
        changed = origin.definition != definition_of(generation.analysis, watch)
        yield (
            f"The shares of the watch {watch!r} are corrected by an audit of {origin.labels:,} "
            f"labels on {clock(results.moment(origin.at), '1d')}: "
            f"{', '.join(told) or 'under 0.5'} points. "
            f"{'The watch has changed since, so audit it again. ' if changed else ''}"
            f"{undo} takes that back."
        )
