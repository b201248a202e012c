"""Locations with full scatter matrices, and squared Mahalanobis distances from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.conditionals import Conditionals, conditionals
from stableqda.core.densities.quadratics import pair_coefficients, pair_terms
from stableqda.core.estimation.class_rows import lift
from stableqda.core.estimation.columns import UsedColumns
from stableqda.core.estimation.scatter import repaired, whitener, whiteners
from stableqda.core.estimation.spread import row_medians
from stableqda.core.memo import memo
from stableqda.errors import InputError

PANEL = 24  # rows of a triangular whitener multiplied at once; the zeros beyond are skipped
FARTHEST = 1e300


class Distances(NamedTuple):
    """(K, n) squared distances, and the log determinants that go with them.

    If any row has gaps, both are of the columns that it has, and `seen` says how many those are.
    """

    squared: Floats
    log_determinants: Floats
    seen: Ints | None = None


@dataclass(frozen=True, eq=False)
class Ellipsoids:
    """K locations with K scatters, or with one scatter that all share, in the kept `columns`."""

    locations: Floats
    scatters: Floats
    columns: UsedColumns

    @classmethod
    def regular(
        cls,
        locations: Floats,
        scatters: Floats,
        columns: UsedColumns,
        least_variances: Callable[[], Floats],
    ) -> Self:
        """With singular scatters repaired. Only then is the width of a constant column asked."""
        ellipsoids = cls(locations, scatters, columns)
        if ellipsoids._tried_whiteners() is not None:
            return ellipsoids
        mended = [
            S if whitener(S) is not None else repaired(S, least_variances()) for S in scatters
        ]
        return cls(locations, np.array(mended), columns)

    @property
    def shared(self) -> bool:
        return len(self.scatters) == 1

    @property
    def width(self) -> int:
        """How many numbers scoring a row takes."""
        return len(self.locations) * min(self.locations.shape[1], PANEL)

    def matrices(self) -> Floats:
        return self.scatters * np.ones((len(self.locations), 1, 1))

    @memo
    def log_determinants(self) -> Floats:
        log_diagonals = np.log(self._whiteners().diagonal(axis1=1, axis2=2))
        return log_diagonals.sum(axis=1) * np.full(len(self.locations), -2.0)

    def solve(self, k: int, offsets: Floats) -> Floats:
        """(n, p) offsets times the inverse of scatter k."""
        whiten = self._whiteners()[0 if self.shared else k]
        return offsets @ whiten.T @ whiten

    def draw(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        """(n, p) normal offsets with scatter k."""
        factor = np.linalg.cholesky(self.scatters[0 if self.shared else k])
        return rng.standard_normal((n, len(factor))) @ factor.T

    def distances(self, X: Floats) -> Distances:
        """Held at a ceiling where they would overflow."""
        X = self.columns.vectors(X)
        log_determinants, seen = self.log_determinants()[:, None], None
        with np.errstate(over="ignore", invalid="ignore"):
            squared = self._whole_row_distances(lift(X, self._origin()))
            if np.isnan(squared[0].sum()) and (gaps := np.isnan(X)).any():
                log_determinants = log_determinants.repeat(len(X), axis=1)
                seen = X.shape[1] - gaps.sum(axis=1)
                for batch, offsets in self.completions(X):
                    white = offsets @ self._whiteners().mT
                    squared[:, batch.rows] = np.einsum("kni,kni->kn", white, white)
                    log_determinants[:, batch.rows] -= batch.log_determinants()
        return Distances(np.fmin(squared, FARTHEST, out=squared), log_determinants, seen)

    def completions(self, X: Floats) -> Iterator[tuple[Conditionals, Floats]]:
        """Batches of rows with gaps in the kept columns, and their completed (K, n, p) offsets."""
        for batch in conditionals(np.isnan(X), self.precisions(), len(self.locations)):
            yield batch, batch.completed(X[batch.rows] - self.locations[:, None])

    @memo
    def precisions(self) -> Floats:
        return self._whiteners().mT @ self._whiteners()

    def linear_terms(self, X: Floats) -> Floats:
        """-D/2 under a shared scatter, less the square that is the same for every class.

        Far from the data that square would swamp the differences which decide the class.
        """
        return self._linear() @ lift(self.columns.vectors(X), self._origin())

    def _whole_row_distances(self, lifted: Floats) -> Floats:
        if self.shared:
            white = self._whiteners()[0] @ lifted[1:]
            offsets = (white - centre for centre in self._centres())
            return np.array([np.einsum("in,in->n", each, each) for each in offsets])
        if (coefficients := self._pair_coefficients()) is not None:
            return abs(coefficients @ pair_terms(lifted))  # rounding may pass 0 at a centre
        panels, n = self._panels(), lifted.shape[1]
        # One buffer for all panels, since fresh pages cost as much as the product.
        buffer, parts = np.empty((len(panels[0]), n)), []
        for panel in panels:
            white = np.matmul(panel, lifted[: panel.shape[1]], out=buffer[: len(panel)])
            white = white.reshape(len(self.locations), -1, n)
            parts.append(np.einsum("kin,kin->kn", white, white))
        return sum(parts[1:], parts[0])

    @memo
    def _tried_whiteners(self) -> Floats | None:
        return whiteners(self.scatters)

    def _whiteners(self) -> Floats:
        found = self._tried_whiteners()
        if found is None:
            raise InputError("The scatter must be symmetric and positive definite.")
        return found

    @memo
    def _origin(self) -> Floats:
        """Rows are measured from the tightest class, which has the most precision to lose."""
        if self.shared:
            return row_medians(self.locations.T)
        return self.locations[self.log_determinants().argmin()]

    @memo
    def _centres(self) -> Floats:
        return self._whiteners() @ (self.locations - self._origin())[:, :, None]

    @memo
    def _linear(self) -> Floats:
        centres = self._centres()
        half_norms = (centres**2).sum(axis=1) / 2
        return np.concatenate([-half_norms, centres[:, :, 0] @ self._whiteners()[0]], axis=1)

    @memo
    def _pair_coefficients(self) -> Floats | None:
        return pair_coefficients(self._whiteners(), self.locations - self._origin())

    @memo
    def _panels(self) -> list[Floats]:
        p = self.locations.shape[1]
        affine = np.concatenate([-self._centres(), self._whiteners()], axis=2)
        height = ceil(p / ceil(p / PANEL))  # even panels of at most PANEL rows
        ends = [(start, min(start + height, p)) for start in range(0, p, height)]
        return [affine[:, start:end, : end + 1].reshape(-1, end + 1) for start, end in ends]
