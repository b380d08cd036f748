"""Keeps each model's correction, and each watch's own adjustment, in the project's database."""

import math
from collections.abc import Sequence

import msgspec

from streams.core.labels import EMOTIONS
from streams.emotion.scoring.correction import Correction, released_correction
from streams.emotion.series.estimator import Adjustment, Estimator
from streams.emotion.series.totals import MEANS
from streams.store.generations import Generation

_OF_THE_WATCH = "FROM adjustments FINAL WHERE model = {model:String} AND watch = {watch:String}"


def estimator_of(generation: Generation, watch: str) -> Estimator:
    """Returns the estimator of every figure that is shown for this watch, filtered or not."""
    ((stored, offsets, errors),) = generation.project.rows(
        "SELECT (SELECT any(correction) FROM corrections WHERE model = {model:String}), "
        f"any(offsets), any(errors) {_OF_THE_WATCH}",
        model=generation.model,
        watch=watch,
    )
    return Estimator(
        msgspec.json.decode(stored, type=Correction)
        if stored
        else released_correction(generation.model),
        Adjustment(tuple(offsets), tuple(errors)) if offsets else None,
    )


def estimators_of(generation: Generation, watches: Sequence[str]) -> dict[str, Estimator]:
    """Few watches have an adjustment, so the others cost no query each."""
    plain = estimator_of(generation, "")
    adjusted = {name for (name,) in generation.project.rows("SELECT watch FROM adjustments")}
    return {name: estimator_of(generation, name) if name in adjusted else plain for name in watches}


def set_adjustment(generation: Generation, watch: str, adjustment: Adjustment | None) -> None:
    """Stores a watch's own adjustment in place of any earlier one, or with None removes it.

    Measure the offsets against `estimator_of(generation, watch).unadjusted`: for each emotion,
    the part of a random sample that the user gave that label, less that estimator's share for the
    same sample (its `means` of the sample's summed `totals_of(scores, its correction)`). `errors`
    has the standard error of polarity's offset and then of each emotion's. For those, take each
    document's label less the estimator's `linear` values of that document's totals.

    From then on the offsets are added to every share of the watch, in queries and in views, and
    the errors replace the model's in its bands. No stored result is rewritten, so it takes effect
    at once, and needs no Kafka. It holds for each generation that the same model scored, so it
    outlasts a replay with that model and lapses with another. A backup carries it.
    """
    offsets, errors = adjustment or ((), ())
    if adjustment and not (_are(offsets, EMOTIONS) and _are(errors, MEANS)):
        raise ValueError(f"not an adjustment of each emotion: {adjustment}")
    key = {"model": generation.model, "watch": watch}
    version = generation.project.value(f"SELECT max(version) + 1 {_OF_THE_WATCH}", **key)
    row = [*key.values(), version, list(map(float, offsets)), list(map(float, errors))]
    generation.project.insert("adjustments", [*key, "version", "offsets", "errors"], [row])


def _are(numbers: Sequence[float], names: Sequence[str]) -> bool:
    return len(numbers) == len(names) and all(map(math.isfinite, numbers))
