"""Skewed elliptical densities: f(x) = 2 g(x) G(s'(x - m)), for a slant s.

G is Student's distribution function with two degrees of freedom. It falls as a power, so one row
on the short side cannot rule a fit or a score. D keeps the distribution that it has under g.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.densities.ellipsoids import Distances, Ellipsoids
from stableqda.core.densities.elliptical import Elliptical

_NORMAL_QUANTILES = np.array([NormalDist().inv_cdf((i + 0.5) / 24) for i in range(24)])
STEEPEST = 1e150


def keep_probability(t: Floats) -> Floats:
    """G(t) = (1 + t / sqrt(1 + t^2)) / 2: the chance that a symmetric draw is not mirrored."""
    return np.exp(log_twice_keep(t)) / 2


def log_twice_keep(t: Floats) -> Floats:
    """log 2 G(t), without cancellation on the short side."""
    t = np.clip(t, -STEEPEST, STEEPEST)
    return np.arcsinh(t) - np.log1p(t * t) / 2


@dataclass(frozen=True, eq=False)
class Skewed:
    """`slants` are (K, p) in the base's kept columns, and point to the long side."""

    base: Elliptical
    slants: Floats

    def log_prob(self, X: Floats) -> Floats:
        ellipsoids = self.base.ellipsoids
        distances = ellipsoids.distances(X)
        X = ellipsoids.columns.vectors(X)
        with np.errstate(over="ignore", invalid="ignore"):
            leans = self.slants @ X.T - np.vecdot(self.slants, ellipsoids.locations)[:, None]
            tilts = log_twice_keep(leans)
            if distances.seen is not None:
                self._average_over_gaps(tilts, X, distances)
        return self.base.log_prob_at(distances) + np.nan_to_num(tilts, copy=False)

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        offsets = self.base.offsets(k, n, rng)
        kept = rng.random(n) < keep_probability(offsets @ self.slants[k])
        return self.base.place(k, np.where(kept[:, None], offsets, -offsets))

    def _average_over_gaps(self, tilts: Floats, X: Floats, distances: Distances) -> None:
        """The gaps are taken as normal given the rest. The result still integrates to 1."""
        ellipsoids = self.base.ellipsoids
        assert isinstance(ellipsoids, Ellipsoids)
        mixing = self.base.by_law(distances, lambda law, D: 1 / law.weight(D), 1.0)
        for batch, offsets in ellipsoids.completions(X):
            centres = np.vecdot(offsets, self.slants[:, None, :])
            spreads = np.sqrt(batch.variances(self.slants) * mixing[:, batch.rows])
            leans = centres[..., None] + spreads[..., None] * _NORMAL_QUANTILES
            tilts[:, batch.rows] = np.log(2 * keep_probability(leans).mean(axis=2))
