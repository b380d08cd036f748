"""What labels on a random sample say of all the documents, and of the figures shown for them.

The estimate is the sample's labelled shares, plus how far the model's mean over all documents lies
from its mean over the sample, times how well the model predicts the labels (Angelopoulos and
others, PPI++). It is right on average whatever the model, and a good model narrows its band.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from streams.core.arrays import Flags, Floats, Places
from streams.core.labels import EMOTIONS
from streams.emotion.series.estimator import BAND, Adjustment, Estimate, onto_simplex
from streams.emotion.series.totals import FROM_SHARES, MEANS

# Standard errors. Of a right model's seven gaps, any is this wide in one audit of twenty.
BEYOND_CHANCE = NormalDist().inv_cdf(1 - 0.025 / len(MEANS))
# Two outright misreadings are imagined, so that an emotion that the sample missed is not ruled out.
_IMAGINED_SQUARES = 2 * np.ptp(FROM_SHARES, axis=1) ** 2
_NEIGHBOURS = 10  # more would steady the drift, and miss its shorter swings


class Reading(NamedTuple):
    """The figures that the user would find if she labelled every document, by MEANS."""

    means: Floats
    errors: Floats

    @property
    def band(self) -> tuple[Floats, Floats]:
        return Estimate(self.means, self.errors, self.errors).band

    def beyond_chance(self, shown: Floats) -> Flags:
        return self._surprises(shown) > BEYOND_CHANCE

    def adjustment(self, shown: Floats, drift: Floats) -> Adjustment | None:
        """Returns None unless some gap is beyond chance, and leaves out the part that is noise.

        One adjustment serves every hour and day, so its errors include the `drift_of` the gaps.
        """
        if not self.beyond_chance(shown).any():
            return None
        gaps, (polarity, *shares) = self.means - shown, self._surprises(shown) ** 2
        left = gaps * (len(EMOTIONS) - 2) / max(sum(shares), polarity)  # as James and Stein shrink
        errors = np.sqrt(self.errors**2 + left**2 + drift)
        return Adjustment(tuple((gaps - left)[1:].tolist()), tuple(errors.tolist()))

    def _surprises(self, shown: Floats) -> Floats:
        """Returns each gap in standard errors."""
        return np.abs(shown - self.means) / np.maximum(self.errors, 1e-6)


def reading_of(labels: Places, scores: Floats, mean_scores: Floats, documents: int) -> Reading:
    """Takes an index into EMOTIONS and a row of probabilities for each labelled document.

    `mean_scores` is over all the `documents` that they were drawn from.
    """
    size, hers = len(labels), np.eye(len(EMOTIONS))[labels]
    hers_apart, scores_apart = hers - hers.mean(axis=0), scores - scores.mean(axis=0)
    # One weight serves every emotion, so that the shares still add up to one.
    trust = np.clip((hers_apart * scores_apart).sum() / max((scores_apart**2).sum(), 1e-9), 0, 1)
    shares = onto_simplex(hers.mean(axis=0) + trust * (mean_scores - scores.mean(axis=0)))
    misses = (hers_apart - trust * scores_apart) @ FROM_SHARES.T
    variances = ((misses**2).sum(axis=0) + _IMAGINED_SQUARES) / max(size - 2, 1)
    return Reading(FROM_SHARES @ shares, np.sqrt(variances * _of_a_mean(size, documents)))


def drift_of(labels: Places, shown: Floats) -> Floats:
    """Returns the variance of the gaps over time. It takes documents in the order of their times.

    `shown` has what each adds to the shown figures. The misses of two documents are alike only as
    far as the model erred on their time as a whole, so neighbours' mean product measures that.
    """
    misses = FROM_SHARES.T[labels] - shown
    misses -= misses.mean(axis=0)
    products = [misses[lag:] * misses[:-lag] for lag in range(1, _NEIGHBOURS + 1)]
    drift: Floats = np.vstack(products).mean(axis=0).clip(0)
    return drift


def widest_margin(size: int, documents: int) -> float:
    """Returns about how far a share's band reaches to each side, if the model is of no help."""
    return BAND * math.sqrt(0.25 * _of_a_mean(size, documents))


def _of_a_mean(size: int, documents: int) -> float:
    """The variance of a sample's mean over that of one document. A whole count has none."""
    return max(1 / size - 1 / documents, 0)
