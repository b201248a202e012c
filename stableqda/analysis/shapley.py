"""Share out the difference that a row makes to a function among the row's columns."""

from collections.abc import Callable

import numpy as np

from stableqda.core.arrays import Floats

EVALUATIONS, MOST_VALUES = 1200, 4_000_000
MOST_ORDERS = 32


def shapley_values(function: Callable[[Floats], Floats], start: Floats, end: Floats) -> Floats:
    """Each column's mean step as `start` is turned into `end`, column by column, in many orders.

    The steps add up to function(end) - function(start). Each order is also taken backwards,
    which makes the result exact for a quadratic function, such as QDA's log-odds.
    """
    differing = np.flatnonzero((start != end) & ~(np.isnan(start) & np.isnan(end)))
    shares, count = np.zeros(len(start)), len(differing)
    if not count:
        return shares
    rng = np.random.default_rng(0)
    pairs = int(np.clip(EVALUATIONS // (2 * count), 1, MOST_ORDERS // 2))
    orders = [rng.permutation(count) for _ in range(pairs)]
    turns = np.array([*orders, *(count - 1 - order for order in orders)])  # each column's turn
    # Evaluation e has the columns whose turn in order e // (count + 1) is below e % (count + 1).
    order_of, stage = np.divmod(np.arange(len(turns) * (count + 1)), count + 1)
    values, size = np.empty(len(stage)), max(1, MOST_VALUES // len(start))
    for first in range(0, len(stage), size):
        part = slice(first, first + size)
        X = np.tile(start, (len(stage[part]), 1))
        turned = turns[order_of[part]] < stage[part, None]
        X[:, differing] = np.where(turned, end[differing], start[differing])
        values[part] = function(X)
    steps = np.diff(values.reshape(len(turns), -1), axis=1)
    shares[differing] = np.take_along_axis(steps, turns, axis=1).mean(axis=0)
    return shares
