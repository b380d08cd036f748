"""How a model's probabilities stand to the shares that careful readers would count."""

from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

import msgspec

from streams.core.labels import EMOTIONS

Matrix = tuple[tuple[float, ...], ...]

# The products of a post's probabilities tell a sure model from an unsure one, as their mean cannot.
PAIRS = tuple(combinations_with_replacement(range(len(EMOTIONS)), 2))
# The probabilities add up to one, so an emotion's products add up to its probability.
_UNCHANGED = tuple(tuple(float(row in pair) for pair in PAIRS) for row in range(len(EMOTIONS)))
# How far polarity and each share of an unmeasured model are taken to be off, as standard errors.
UNMEASURED_ERRORS = (0.16, *[0.08] * len(EMOTIONS))


class Correction(msgspec.Struct, frozen=True):
    """The default leaves the probabilities as they are.

    `variances` and `leaks` have a row for polarity, and then one for each emotion.
    Their columns are the emotions.
    """

    # A set's shares are about `weights @` the mean of its posts' products over PAIRS.
    weights: Matrix = _UNCHANGED
    # On a new topic, the variance of what is left of the model's error is `variances @ shares`.
    variances: Matrix = tuple((round(error**2, 6),) * len(EMOTIONS) for error in UNMEASURED_ERRORS)
    # A change in some emotions shows in the others, with a variance of `leaks @ changes**2`.
    leaks: Matrix = ((0.0,) * len(EMOTIONS),) * len(UNMEASURED_ERRORS)


UNCORRECTED = Correction()


def released_correction(model: str) -> Correction:
    """Returns the correction of a released model whose file holds none, by the model's name."""
    return _released().get(model, UNCORRECTED)


@cache
def _released() -> dict[str, Correction]:
    file = Path(__file__).with_name("released_corrections.json")
    return msgspec.json.decode(file.read_bytes(), type=dict[str, Correction])
