"""How much of a turning point each document accounts for."""

from dataclasses import dataclass

import numpy as np

from streams.core.arrays import Flags, Floats, Integers
from streams.core.grid import Span
from streams.core.labels import EMOTIONS, MOOD, SCALE
from streams.emotion.evidence.salience import reach_of, salience_of
from streams.emotion.scoring.scorer import Score
from streams.emotion.series.turns import Turn

_SPREAD, _SCORED, _LABELLED, _POLARITY = map(
    MOOD.index, ("spread", "scored", "labelled", "polarity")
)


@dataclass(frozen=True)
class Move:
    """Every `moods` has a row for each document, as MOOD names its columns."""

    turn: Turn
    span: Span  # the buckets around it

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
        values, _ = self._values(moods)
        felt = 1 if self.turn.series == "neutral" else 1 - moods[:, -1] / SCALE
        weights: Floats = felt * values * [reach_of(n) for n in moods[:, _SPREAD].tolist()]
        return weights

    @property
    def _sign(self) -> int:
        return 1 if self.turn.kind == "peak" else -1

    def _values(self, moods: Integers) -> tuple[Floats, Flags]:
        if self.turn.series == "polarity":
            return moods[:, _POLARITY] / SCALE, moods[:, _SCORED] > 0
        column = len(MOOD) + EMOTIONS.index(self.turn.series)
        return moods[:, column] / SCALE, moods[:, _LABELLED] > 0


def _score(mood: list[int]) -> Score:
    return Score(None, tuple(mood[len(MOOD) :]) if mood[_LABELLED] else None, mood[_POLARITY])
