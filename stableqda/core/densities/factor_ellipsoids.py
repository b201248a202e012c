"""Locations with scatters that are a diagonal plus a few factors. No p x p matrix is formed."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Bools, Floats
from stableqda.core.densities.ellipsoids import FARTHEST, Distances
from stableqda.core.estimation.columns import UsedColumns
from stableqda.core.memo import memo


@dataclass(frozen=True, eq=False)
class FactorEllipsoids:
    """S_k = diag(variances_k) + loadings cores_k loadings', in the kept `columns`.

    `loadings` are (p, r), where r may be 0. `variances` (K, p) and `cores` (K, r, r) have one
    entry in place of K if the scatter is shared.
    """

    locations: Floats
    variances: Floats
    loadings: Floats
    cores: Floats
    columns: UsedColumns

    @property
    def shared(self) -> bool:
        return len(self.variances) == 1

    @property
    def width(self) -> int:
        """How many numbers scoring a row takes."""
        return self.locations.shape[1] + len(self.locations)

    def matrices(self) -> Floats:
        """The (K, p, p) scatters, for those who ask and have the memory."""
        diagonals = self.variances[:, None, :] * np.eye(len(self.loadings))
        scatters = diagonals + self.loadings @ self.cores @ self.loadings.T
        return scatters * np.ones((len(self.locations), 1, 1))

    @memo
    def log_determinants(self) -> Floats:
        own = [self._log_determinant(k, self._inner(k), None) for k in range(len(self.variances))]
        return np.array(own) * np.ones(len(self.locations))

    def solve(self, k: int, offsets: Floats) -> Floats:
        """(n, p) offsets times the inverse of scatter k, by Woodbury's identity."""
        k = 0 if self.shared else k
        scores = np.linalg.solve(self._inner(k), (offsets / self.variances[k] @ self.loadings).T)
        return (offsets - (self.loadings @ scores).T) / self.variances[k]

    def draw(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        """(n, p) normal offsets with scatter k."""
        k = 0 if self.shared else k
        p, r = self.loadings.shape
        factors = rng.standard_normal((n, r)) @ np.linalg.cholesky(self.cores[k]).T
        return rng.standard_normal((n, p)) * np.sqrt(self.variances[k]) + factors @ self.loadings.T

    def distances(self, X: Floats) -> Distances:
        """Held at a ceiling where they would overflow."""
        X = self.columns.vectors(X)
        present = ~np.isnan(X)
        gappy = np.flatnonzero(~present.all(axis=1))
        squared = np.empty((len(self.locations), len(X)))
        log_determinants = self.log_determinants()[:, None].repeat(len(X), axis=1)
        for k, location in enumerate(self.locations):
            own = 0 if self.shared else k
            offsets = np.where(present, X - location, 0) if gappy.size else X - location
            with np.errstate(over="ignore", invalid="ignore"):
                scaled = offsets / self.variances[own]
                pulls = scaled @ self.loadings
                scores = pulls @ np.linalg.inv(self._inner(own))
                if gappy.size:
                    inner = self._inner_given(own, present[gappy])
                    scores[gappy] = np.linalg.solve(inner, pulls[gappy, :, None])[..., 0]
                    log_determinants[k, gappy] = self._log_determinant(own, inner, present[gappy])
                squared[k] = np.vecdot(offsets, scaled) - np.vecdot(scores, pulls)
        squared = np.where(np.isfinite(squared), np.clip(squared, 0, FARTHEST), FARTHEST)
        return Distances(squared, log_determinants, present.sum(axis=1) if gappy.size else None)

    def linear_terms(self, X: Floats) -> Floats:
        """-D/2 under a shared scatter, less the square that is the same for every class."""
        origin = self.locations.mean(axis=0)
        slopes = self.solve(0, self.locations - origin)
        half_norms = np.vecdot(slopes, self.locations - origin)[:, None] / 2
        return slopes @ (self.columns.vectors(X) - origin).T - half_norms

    @memo
    def _inner(self, k: int) -> Floats:
        """(r, r): the precision of a whole row's factor scores."""
        return np.linalg.inv(self.cores[k]) + self.loadings.T / self.variances[k] @ self.loadings

    def _inner_given(self, k: int, present: Bools) -> Floats:
        """(n, r, r): the same for rows that have only some columns."""
        p, r = self.loadings.shape
        products = (self.loadings[:, :, None] * self.loadings[:, None, :]).reshape(p, r * r)
        sums = (present / self.variances[k] @ products).reshape(len(present), r, r)
        return np.linalg.inv(self.cores[k]) + sums

    def _log_determinant(self, k: int, inner: Floats, present: Bools | None) -> Floats:
        logs = np.log(self.variances[k])
        diagonal = logs.sum() if present is None else present @ logs
        return diagonal + np.linalg.slogdet(inner)[1] + np.linalg.slogdet(self.cores[k])[1]
