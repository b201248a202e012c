"""Densities that fall with the distance from a centre: log f = -1/2 log det S + log g(D)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.ellipsoids import Distances, Ellipsoids
from stableqda.core.densities.factor_ellipsoids import FactorEllipsoids
from stableqda.core.estimation.columns import UsedColumns
from stableqda.core.laws.likelihoods import Likelihood

NORMAL_ENTROPY = np.log(2 * np.pi * np.e) / 2


@dataclass(frozen=True, eq=False)
class Elliptical:
    """K ellipsoids, each with its radial law."""

    ellipsoids: Ellipsoids | FactorEllipsoids
    laws: tuple[Likelihood, ...]

    @classmethod
    def of(cls, locations: ArrayLike, scatters: ArrayLike, laws: Sequence[Likelihood]) -> Self:
        """From (K, p) locations and (K, p, p) scatters, or one (1, p, p) that all share."""
        centres, shapes = np.asarray(locations, float), np.asarray(scatters, float)
        p = centres.shape[1]
        ellipsoids = Ellipsoids.regular(centres, shapes, UsedColumns.all_of(p), lambda: np.ones(p))
        return cls(ellipsoids, tuple(laws))

    @property
    def is_linear(self) -> bool:
        """Whether the log densities differ by linear functions of x."""
        return self.ellipsoids.shared and all(law.is_gaussian for law in self.laws)

    def log_prob(self, X: Floats) -> Floats:
        return self.log_prob_at(self.ellipsoids.distances(X))

    def log_prob_at(self, distances: Distances) -> Floats:
        """For distances that are measured already, since other laws may share them."""
        if distances.seen is None and len(set(self.laws)) == 1:
            logs = self.laws[0].log_g(distances.squared)
            logs += self.laws[0].log_constant() - distances.log_determinants / 2
            return logs
        logs = self.by_law(distances, lambda law, D: law.log_g(D) + law.log_constant(), 0.0)
        return logs - distances.log_determinants / 2

    def relative_log_prob(self, X: Floats) -> Floats:
        """If `is_linear`: `log_prob` less a term that all share, precise at any distance."""
        terms = self.ellipsoids.linear_terms(X)
        if np.isnan(terms[0].sum()):
            gappy = np.isnan(terms[0])
            terms[:, gappy] = self.log_prob(X[gappy])
        return terms

    def gap_allowance(self, distances: Distances) -> Floats:
        """(n,): about what each row's missing values would have added to its log densities."""
        assert distances.seen is not None
        volumes = (distances.log_determinants - self.ellipsoids.log_determinants()[:, None]) / 2
        return volumes.mean(axis=0) - NORMAL_ENTROPY * (self.laws[0].p - distances.seen)

    def mass_beyond(self, distances: Distances) -> Floats:
        """(K, n): the probability that a draw lies farther from the centre than the row does."""
        return self.by_law(distances, Likelihood.mass_beyond, 1.0)

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        return self.place(k, self.offsets(k, n, rng))

    def offsets(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        """Draws less their centre, in the kept columns."""
        return np.sqrt(self.laws[k].mixing(n, rng))[:, None] * self.ellipsoids.draw(k, n, rng)

    def place(self, k: int, offsets: Floats) -> Floats:
        return self.ellipsoids.columns.restored(self.ellipsoids.locations[k] + offsets)

    def by_law(
        self, distances: Distances, compute: Callable[[Likelihood, Floats], Floats], empty: float
    ) -> Floats:
        """(K, n) of `compute`, each row under the law in as many dimensions as it has values."""
        result = np.full(distances.squared.shape, empty)
        for law in set(self.laws):
            own = np.flatnonzero([each == law for each in self.laws])
            for p, rows in _by_dimension(distances, law.p):
                cells = np.ix_(own, rows)
                result[cells] = compute(law.in_dimensions(p), distances.squared[cells])
        return result


def _by_dimension(distances: Distances, p: int) -> Iterator[tuple[int, Ints]]:
    seen = np.full(distances.squared.shape[1], p) if distances.seen is None else distances.seen
    for count in np.unique(seen[seen > 0]).tolist():
        yield count, np.flatnonzero(seen == count)
