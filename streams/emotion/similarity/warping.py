"""Dynamic time warping whose slope stays between 1/2 and 2.

A step pairs one point with one, one with two, or two with one. Each point of the first series is
charged once, so that paths of any length compare. No step stays within a row of the table, and so
a whole row is worked out at once.
"""

import numpy as np
from numpy.typing import NDArray

from streams.core.arrays import Floats, Integers

Singles = NDArray[np.float32]


def warped_costs(
    target: Floats, weights: Floats, windows: Singles, tolls: Singles, bending: float
) -> Singles:
    """The least weighted sum of squared distances from the target to each window, end to end.

    `target` is (point, series) and `windows` (series, point, window). `tolls` is (point, window),
    and adds to the cost of pairing with a window's point. So does `bending` times the square of how
    far a pair is from an even pace, as a share of the whole length.
    """
    series, length, count = windows.shape
    own = np.square(windows).sum(axis=0) + tolls
    paces = (np.arange(length, dtype=np.float32)[:, None] + 0.5) / length
    # A row has two places before its first point, from the later of which every path sets out.
    earlier, last, last_costs = np.full((3, length + 2, count), np.inf, np.float32)
    last[1] = 0
    for row, (point, weight) in enumerate(
        zip(target.astype(np.float32), weights.tolist(), strict=True)
    ):
        left = len(target) - row
        first = max(row // 2, length - 2 * left, 0)
        end = min(2 * row + 2, length - (left - 1) // 2)
        products = (point @ windows[:, first:end].reshape(series, -1)).reshape(-1, count)
        costs, totals = np.full((2, length + 2, count), np.inf, np.float32)
        here, before = slice(first + 2, end + 2), slice(first + 1, end + 1)
        bent = bending * np.square(paces[first:end] - (row + 0.5) / len(target))
        costs[here] = weight * (own[first:end] - 2 * products + (point @ point + bent))
        straight = np.minimum(last[before], earlier[before] + last_costs[here]) + costs[here]
        totals[here] = np.minimum(straight, last[first:end] + (costs[before] + costs[here]) / 2)
        earlier, last, last_costs = last, totals, costs
    least: Singles = np.maximum(last[-1], 0)
    return least


def warped_offsets(costs: Floats, toll: float) -> Integers:
    """The cheapest path through a band, from any column to any: its column in each row.

    `costs[i, k]` is that of pairing point i with the point i + k of the other series, give or take
    a constant. Each change of column costs `toll` too.
    """
    rows, width = costs.shape
    padded = np.pad(costs, ((1, 0), (1, 1)), constant_values=np.inf)
    # The cost of each step that ends at a cell: straight on, from the left and from the right.
    steps = np.stack(
        [costs, (padded[1:, :-2] + costs) / 2 + toll, padded[:-1, 2:] + costs + toll], axis=1
    )
    totals = np.full((rows + 2, width + 2), np.inf)
    totals[1, 1:-1] = 0
    for row, (straight, from_left, from_right) in enumerate(steps):
        straight += totals[row + 1, 1:-1]
        from_left += totals[row + 1, :-2]
        from_right += totals[row, 2:]
        totals[row + 2, 1:-1] = np.minimum(np.minimum(straight, from_left), from_right)
    chosen = steps.argmin(axis=1)
    columns, row, column = np.zeros(rows, np.int64), rows - 1, int(totals[-1, 1:-1].argmin())
    while row >= 0:
        columns[row], step = column, chosen[row, column]
        column += (0, -1, 1)[step]
        if step == 2:
            row -= 1
            columns[row] = column
        row -= 1
    return columns
