"""Normal scores: each column is mapped to the normal quantiles of its own mid-ranks."""

from dataclasses import dataclass
from math import erf, sqrt
from typing import Self

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.estimation.spread import as_copies
from stableqda.core.labelled import LabelledRows

MOST_ROWS = 20_000
MOST_KNOTS = 33
ROWS_PER_KNOT = 8
FARTHEST_LOG = 300
_SCORES = np.linspace(-5, 5, 1001)
_RANKS = np.array([(1 + erf(score / sqrt(2))) / 2 for score in _SCORES])


@dataclass(frozen=True, eq=False)
class NormalScores:
    """Straight between the (p, J) `knots` and their `scores`, and logarithmic beyond the last.

    So a row far outside the training range stays far, but cannot rule a score.
    """

    knots: Floats
    scores: Floats

    @classmethod
    def fit(cls, rows: LabelledRows) -> Self:
        X = rows.X[as_copies(rows.weights)]
        if len(X) > MOST_ROWS:
            X = X[np.random.default_rng(0).choice(len(X), MOST_ROWS, replace=False)]
        ordered = np.sort(np.asarray(X.T, dtype=float), axis=1)  # gaps come last
        counts = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True), 1)
        n_knots = int(np.clip(len(X) // ROWS_PER_KNOT, 5, MOST_KNOTS))
        wanted = np.interp(0.5 / counts, _RANKS, _SCORES) * np.linspace(1, -1, n_knots)
        places = (np.interp(wanted, _SCORES, _RANKS) * counts - 0.5).round().astype(int)
        # Each knot is the mean of three neighbours, so that the model holds no extreme row.
        places = np.clip(places, 1, np.maximum(counts - 2, 1))
        around = np.minimum(places[:, :, None] + [-1, 0, 1], counts[:, :, None] - 1)
        values = np.take_along_axis(ordered[:, None, :], around, axis=2)
        pairs = zip(ordered, values, strict=True)
        twice_ranks = [each.searchsorted(at) + each.searchsorted(at, "right") for each, at in pairs]
        scores = np.interp(np.array(twice_ranks) / (2 * counts[:, :, None]), _RANKS, _SCORES)
        return cls(_means(np.nan_to_num(values)), _means(np.where(np.isnan(values), 0, scores)))

    def __call__(self, X: Floats) -> Floats:
        beyond = self._beyond(X)
        return _interpolated(X, self.knots, self.scores) + np.sign(beyond) * np.log1p(abs(beyond))

    def inverse(self, Z: Floats) -> Floats:
        excess = Z - np.clip(Z, self.scores[:, 0], self.scores[:, -1])
        beyond = np.sign(excess) * np.expm1(np.minimum(abs(excess), FARTHEST_LOG))
        return _interpolated(Z, self.scores, self.knots) + beyond * self._units()

    def log_slope(self, X: Floats) -> Floats:
        logs = -np.log1p(abs(self._beyond(X))) - np.log(self._units())
        for column, (x, knots) in enumerate(zip(X.T, self.knots, strict=True)):
            distinct, first = np.unique(knots, return_index=True)
            inside = (x >= knots[0]) & (x <= knots[-1]) & (len(distinct) > 1)
            slopes = np.diff(self.scores[column, first]) / np.diff(distinct)
            logs[inside, column] = np.log(slopes[distinct[1:-1].searchsorted(x[inside])])
        return np.nansum(logs, axis=1)

    def _beyond(self, X: Floats) -> Floats:
        return (X - np.clip(X, self.knots[:, 0], self.knots[:, -1])) / self._units()

    def _units(self) -> Floats:
        """The width of one score, on average over each column's range."""
        widths, rises = (each[:, -1] - each[:, 0] for each in (self.knots, self.scores))
        return np.divide(widths, rises, out=np.ones(len(widths)), where=rises > 0)


def _means(triples: Floats) -> Floats:
    """Exact where all three are equal, so that ties stay ties."""
    return triples[..., 1] + (triples - triples[..., 1:2]).mean(axis=-1)


def _interpolated(X: Floats, knots: Floats, values: Floats) -> Floats:
    columns = zip(np.ascontiguousarray(X.T), knots, values, strict=True)
    return np.array([np.interp(x, at, to) for x, at, to in columns]).T
