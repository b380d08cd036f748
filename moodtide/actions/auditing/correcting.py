"""Corrects a watch's figures by an audit, and takes that back."""

from collections.abc import Iterator
from time import time

from moodtide.actions.auditing.checking import Audit
from moodtide.actions.auditing.drawing import count_watch
from moodtide.queries.results import Results
from schemas.errors import InputError
from streams.emotion.audit.samples import Origin
from streams.emotion.audit.sql import keep_origin, read_origins
from streams.emotion.series.estimator import Adjustment
from streams.emotion.series.stored_estimators import set_adjustment
from streams.emotion.series.totals import LABELLED
from streams.watches.selection import Selection

FEWEST_LABELS = 100
# Parts of the watch that a sample must have been drawn from. A live watch grows during labelling.
_OF_THE_WATCH_THEN, _OF_THE_WATCH_NOW = 0.9, 0.5


def correct(audit: Audit) -> Adjustment | None:
    """Replaces any earlier correction. None means that the model's own figures were good enough."""
    generation, sample = audit.results.generation, audit.sample
    if refusal := refusal_of(audit):
        raise InputError(f"Nothing was changed. {refusal}")
    adjustment = audit.adjustment()
    if adjustment:  # first, so that no adjustment is ever without an origin to show
        origin = Origin(int(time()), len(audit.labels), sample.definition)
        keep_origin(generation, sample.watch, origin)
    set_adjustment(generation, sample.watch, adjustment)
    return adjustment


def undo(results: Results, watch: str) -> bool:
    """Says whether there was a correction. Those for other models go too, lest one come back."""
    made = {one.model: one for one in results.catalogue.all_made().values()}
    models = [model for model, name in read_origins(results.generation.project) if name == watch]
    if not models:
        results.check(Selection(watch))
    for model in models:
        set_adjustment(made[model], watch, None)
    return bool(models)


def refusal_of(audit: Audit) -> str:
    """Why it cannot correct its watch. Empty if it can."""
    return next(_refusals(audit), "")


def _refusals(audit: Audit) -> Iterator[str]:
    sample = audit.sample
    if not audit.totals[LABELLED]:
        yield "This scorer knows only polarity, so it has no shares to correct."
    if len(audit.labels) < FEWEST_LABELS:
        yield f"Correcting takes {FEWEST_LABELS} labels, and there are {len(audit.labels)}."
    yield from audit.doubts()
    if sample.documents < _OF_THE_WATCH_THEN * sample.in_watch:
        yield (
            f"A correction applies to all of the watch {sample.watch!r}, and the sample was drawn "
            f"from {sample.documents:,} of its {sample.in_watch:,} scored documents. Draw one "
            "without --from, --to, --kind, --source, --platform and --region."
        )
    if audit.documents < _OF_THE_WATCH_NOW * (now := count_watch(audit.results, sample.watch)):
        yield (
            f"The watch {sample.watch!r} has grown to {now:,} scored documents, and the sample "
            f"stands for only {audit.documents:,}. Draw a new one."
        )
