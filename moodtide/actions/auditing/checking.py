"""Compares the figures shown for a sample's documents with what its labels say of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moodtide.actions.auditing.sheets import Sheet
from moodtide.queries.registry import Row
from moodtide.queries.results import Results
from moodtide.terminal import counted
from schemas.errors import InputError
from streams.core.arrays import Integers, Places
from streams.core.grid import Grid
from streams.core.labels import EMOTIONS, SCALE
from streams.emotion.audit.readings import Reading, drift_of, reading_of
from streams.emotion.audit.samples import Sample, definition_of
from streams.emotion.audit.sql import Scored, read_sample, scores_of
from streams.emotion.series.counting import totals_during
from streams.emotion.series.estimator import Adjustment, Estimator, known
from streams.emotion.series.totals import MEANS, NO_DOCUMENTS, SCORED, SUMS, totals_of
from streams.watches.selection import EVERY_KIND

MOST_SKIPPED = 0.1  # of the items up to the last that is labelled
MOST_ADDED = 0.1  # of the documents that the sample was drawn from


class AuditRow(Row, frozen=True, kw_only=True):
    watch: str
    series: str  # polarity or an emotion
    shown: float | None
    yours: float
    yours_low: float
    yours_high: float
    gap: float | None  # shown less yours
    beyond_chance: bool
    labels: int  # those that name this emotion, and for polarity all
    agreement: float | None  # the part of those labels that the model gives too

    @property
    def verdict(self) -> str:
        """On whether the gap is beyond chance. One of seven figures often misses its band."""
        if self.shown is None:
            return ""
        within = self.yours_low <= self.shown <= self.yours_high
        return "yes" if self.beyond_chance else "no" if within else "perhaps"


@dataclass(frozen=True)
class Audit:
    """Today's scores count, so a sheet outlasts a change of model."""

    results: Results
    sample: Sample
    given: dict[int, str]  # the labels, by place among the sample's marks
    scores: dict[int, Scored]  # by place, of the documents that are still there
    totals: Integers  # of all that it was drawn from
    estimator: Estimator

    @cached_property
    def labels(self) -> dict[int, str]:
        return {place: label for place, label in self.given.items() if place in self.scores}

    @property
    def documents(self) -> int:
        return int(self.totals[SCORED])

    @cached_property
    def reading(self) -> Reading:
        labels, each = self._in_time_order
        mean_scores = self.totals[SUMS][1:] / self.documents / SCALE
        return reading_of(labels, each[:, SUMS][:, 1:] / SCALE, mean_scores, self.documents)

    def adjustment(self) -> Adjustment | None:
        """It starts from the model's own figures, whatever correction there is already."""
        (labels, each), model = self._in_time_order, self.estimator.unadjusted
        drift = drift_of(labels, model.linear(each))
        return self.reading.adjustment(model.means(self.totals), drift)

    def rows(self) -> list[AuditRow]:
        shown, reading = self.estimator.means(self.totals), self.reading
        low, high = reading.band
        figures = np.array([shown, reading.means, low, high, shown - reading.means]).round(6) + 0.0
        pairs = [(label, self.scores[place].score.emotion) for place, label in self.labels.items()]
        rows = []
        for at, series in enumerate(MEANS):
            these = [pair for pair in pairs if series in (pair[0], "polarity")]
            agreed = [hers == models for hers, models in these if models]
            shown_here, *_, gap = known(figures[:, at])
            yours, yours_low, yours_high = figures[1:4, at].tolist()
            rows.append(
                AuditRow(
                    watch=self.sample.watch,
                    series=series,
                    shown=shown_here,
                    yours=yours,
                    yours_low=yours_low,
                    yours_high=yours_high,
                    gap=gap,
                    beyond_chance=bool(reading.beyond_chance(shown)[at]),
                    labels=len(these),
                    agreement=round(sum(agreed) / len(agreed), 6) if agreed else None,
                )
            )
        return rows

    @property
    def margin(self) -> float:
        """How far the widest band of a share reaches to one side."""
        _, *emotions = self.rows()
        return max(max(row.yours_high - row.yours, row.yours - row.yours_low) for row in emotions)

    def notes(self) -> Iterator[str]:
        """What is worth knowing, and does the result no harm."""
        if unlabelled := len(self.scores) - len(self.labels):
            yield f"Not labelled: {unlabelled:,} of {counted(len(self.scores), 'item')}."
        if gone := len(self.sample.marks) - len(self.scores):
            yield (
                f"Left out: {counted(gone, 'item')} erased or taken out of the watch since the "
                "draw. Your sheet keeps the text."
            )
        if self._model_changed:
            yield "The model has changed since the draw. Your labels are compared with today's."

    def doubts(self) -> Iterator[str]:
        """Why the labels may not be a random sample of the documents."""
        sample, generation = self.sample, self.results.generation
        last = max(self.labels)
        reached = [place for place in self.scores if place <= last]
        skipped = sorted(set(reached) - self.labels.keys())
        if len(skipped) > MOST_SKIPPED * len(reached):
            yield (
                f"The labels skip {len(skipped):,} of the first {len(reached):,} items, first "
                f"{sample.items()[skipped[0]]}, so they may not be a random sample. Sort the "
                "sheet by `item`, and label it from the top without gaps."
            )
        if sample.definition != definition_of(generation.analysis, sample.watch):
            yield f"The watch {sample.watch!r} has changed since the draw. Draw a new sample."
        elif self.documents > (1 + MOST_ADDED) * sample.documents:
            yield (
                f"The sample's range has grown from {sample.documents:,} scored documents to "
                f"{self.documents:,}, and none of the new ones is in it. Draw a new sample."
            )
        if self._model_changed and generation.analysis.emotion.scorer not in ("builtin", "snownlp"):
            yield (
                "The model may have been trained on this sheet, and would then look better than "
                "it is. Draw a new sample with another --seed."
            )

    @cached_property
    def _in_time_order(self) -> tuple[Places, Integers]:
        """The labels, and their documents' totals."""
        places = sorted(self.labels, key=lambda place: self.scores[place].posted_at)
        return (
            np.array([EMOTIONS.index(self.labels[place]) for place in places]),
            totals_of([self.scores[place].score for place in places], self.estimator.correction),
        )

    @property
    def _model_changed(self) -> bool:
        return self.sample.model != self.results.generation.model


def check(results: Results, sheet: Sheet) -> Audit:
    generation = results.generation
    if not (sample := read_sample(generation.project, sheet.name)):
        raise InputError(
            f"{sheet.path} holds the sample {sheet.name}, which was not drawn in "
            f"{results.project.folder}. -C DIR picks another project."
        )
    given = sheet.labels(sample)
    results.check(sample.selection)
    estimator, found = results.estimator(sample.watch), scores_of(generation.database, sample)
    days, database = Grid("1d", results.zone), generation.database
    daily = totals_during(database, estimator.correction, sample.selection, days, sample.span)
    scores = {place: found[mark] for place, mark in enumerate(sample.marks) if mark in found}
    totals = sum(daily[EVERY_KIND].values(), NO_DOCUMENTS)
    audit = Audit(results, sample, given, scores, totals, estimator)
    if not (audit.labels and audit.documents):
        raise InputError(
            f"Every document that is labelled in {sheet.path} has been erased or taken out of the "
            "watch. Draw a new sample."
        )
    return audit
