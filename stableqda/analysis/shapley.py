"""Share out among a row's columns how far a function there is from its usual value."""

from collections.abc import Callable

import numpy as np

from stableqda.analysis.design import Design, typical_row
from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo

EVALUATIONS, MOST_VALUES = 4000, 4_000_000
BACKGROUND_RANGE = (8, 48)
SAMPLE_ROWS, DRAWS, CLIPPED_SHARE = 3000, 100, 0.025


@memo
def background_rows(data: LabelledRows) -> Floats:
    """A few ordinary rows to set a row against: of many draws, the one most like the table.

    Far values are drawn in, or one would swamp every mean. A wide table, which can afford few
    evaluations, has only its typical row.
    """
    size = min(EVALUATIONS // (2 * data.X.shape[1]), BACKGROUND_RANGE[1], len(data))
    if size < BACKGROUND_RANGE[0]:
        return typical_row(data)[None]
    rng = np.random.default_rng(0)
    sample = data.subset(rng.permutation(len(data))[:SAMPLE_ROWS])
    for j in data.numeric:
        if (known := sample.X[~np.isnan(sample.X[:, j]), j]).size:
            ends = np.quantile(known, [CLIPPED_SHARE, 1 - CLIPPED_SHARE], method="nearest")
            sample.X[:, j] = sample.X[:, j].clip(*ends)
    terms = Design.fit(sample)(sample.X)
    terms = (terms - terms.mean(axis=0)) / np.where(np.ptp(terms, axis=0), terms.std(axis=0), 1)
    draws = (rng.permutation(len(sample))[:size] for _ in range(DRAWS))
    return sample.X[min(draws, key=lambda rows: (terms[rows].mean(axis=0) ** 2).sum())]


def shapley_values(function: Callable[[Floats], Floats], starts: Floats, end: Floats) -> Floats:
    """Each column's mean step as each of `starts` is turned into `end`, column by column.

    The steps add up to function(end) less the mean of function(starts). Each start takes a random
    order and its reverse, which is exact for a quadratic function, such as QDA's log-odds.
    """
    rng, p = np.random.default_rng(0), len(end)
    forwards = np.array([rng.permutation(p) for _ in starts])
    turns, starts = np.vstack([forwards, p - 1 - forwards]), np.vstack([starts, starts])
    path, stage = np.divmod(np.arange(len(turns) * (p + 1)), p + 1)
    values, size = np.empty(len(stage)), max(1, MOST_VALUES // p)
    for first in range(0, len(stage), size):
        part = slice(first, first + size)
        turned = turns[path[part]] < stage[part, None]
        values[part] = function(np.where(turned, end, starts[path[part]]))
    steps = np.diff(values.reshape(len(turns), -1), axis=1)
    return np.take_along_axis(steps, turns, axis=1).mean(axis=0)
