"""How much of a turning point each document accounts for."""

from dataclasses import dataclass

import numpy as np

from streams.core.arrays import Flags, Floats, Integers
from streams.core.grid import Span
from streams.core.labels import EMOTIONS, MOOD, SCALE
from streams.emotion.evidence.salience import reach_of, salience_of
from streams.emotion.scoring.scorer import Score
from streams.emotion.series.estimator import Estimator
from streams.emotion.series.totals import DOCUMENTS, MEANS, SCORED, totals_of_rows
from streams.emotion.series.turns import Turn

_SPREAD, _SCORED, _LABELLED, _POLARITY = map(
    MOOD.index, ("spread", "scored", "labelled", "polarity")
)


@dataclass(frozen=True)
class Move:
    """Every `moods` has a row for each document, as MOOD names its columns."""

    turn: Turn
    span: Span  # the buckets around it
    estimator: Estimator  # that the turn's figures come from

    def parts(self, times: Integers, moods: Integers) -> Floats:
        """Returns each document's part of the move, which is negative if it pulls the other way."""
        near = (times >= self.span[0]) & (times < self.span[1])
        if self.turn.series == "volume":
            excess = near.sum() * self.turn.prominence / self.turn.value
            return near / max(float(excess), 1)
        values, known = self._values(moods)
        baseline = self._sign * self.turn.value - self.turn.prominence
        excesses = np.where(near & known, self._sign * values - baseline, 0)
        # These buckets may not be just those that were averaged, and then show less of the move.
        least = max(int((near & known).sum()), 1) * self.turn.prominence / 2
        return excesses / max(float(excesses.sum()), least)

    def part_of(self, own: Integers, whole: Integers) -> float:
        """As `parts`, for some documents together, from their totals and those of the span."""
        if self.turn.series == "volume":
            excess = whole[DOCUMENTS] * self.turn.prominence / max(self.turn.value, 1)
            return float(self._sign * own[DOCUMENTS] / max(excess, 1))
        totals = np.stack([own, whole])
        means = self.estimator.linear(totals)[:, MEANS.index(self.turn.series)]
        beyond = self._sign * (means - self.turn.value) + self.turn.prominence
        ours, everyones = np.nan_to_num(beyond * totals[:, SCORED])
        return float(ours / max(everyones, max(whole[SCORED], 1) * self.turn.prominence / 2))

    def carriers(self, moods: Integers) -> Flags:
        """Whether each document is of the mood that the series moved towards."""
        if self.turn.series == "volume":
            return np.ones(len(moods), bool)
        values, known = self._values(moods)
        if self.turn.series == "polarity":
            return known & (self._sign * values > max(self._sign * self.turn.value, 0))
        leads = moods[:, len(MOOD) :].argmax(axis=1) == EMOTIONS.index(self.turn.series)
        carrying: Flags = known & (leads == (self.turn.kind == "peak"))
        return carrying

    def weights(self, moods: Integers) -> Floats:
        """Salience: in the emotion that rose, if one did. Of calm, the most neutral tell best."""
        if self.turn.series not in EMOTIONS or self.turn.kind == "trough":
            return np.array([salience_of(_score(row), row[_SPREAD]) for row in moods.tolist()])
        values = moods[:, len(MOOD) + EMOTIONS.index(self.turn.series)] / SCALE
        felt = 1 if self.turn.series == "neutral" else 1 - moods[:, -1] / SCALE
        weights: Floats = felt * values * [reach_of(n) for n in moods[:, _SPREAD].tolist()]
        return weights

    @property
    def _sign(self) -> int:
        return 1 if self.turn.kind == "peak" else -1

    def _values(self, moods: Integers) -> tuple[Floats, Flags]:
        """Returns what each document adds to the series' corrected mean, and if it adds any."""
        totals = totals_of_rows(moods[:, _SCORED:], self.estimator.correction)
        values = self.estimator.linear(totals)[:, MEANS.index(self.turn.series)]
        return np.nan_to_num(values), np.isfinite(values)


def _score(mood: list[int]) -> Score:
    return Score(None, tuple(mood[len(MOOD) :]) if mood[_LABELLED] else None, mood[_POLARITY])
