"""The classes' locations and scatters, and squared Mahalanobis distances from them."""

from collections.abc import Callable
from functools import reduce
from operator import iadd

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.estimation.class_rows import lift
from stableqda.core.estimation.columns import Columns
from stableqda.core.estimation.scatter import repaired, whitener
from stableqda.core.estimation.spread import row_medians

PANEL = 24  # rows of a triangular whitener multiplied at once; the zeros beyond are skipped
FARTHEST = 1e300


class Ellipsoids:
    """K locations with K scatters, or with one scatter that all share.

    `least_variances` is asked for the width of a constant column only if a scatter is singular.
    """

    def __init__(
        self,
        locations: Floats,
        scatters: Floats,
        columns: Columns,
        least_variances: Callable[[], Floats],
    ) -> None:
        self.columns, self.locations, self.scatters = columns, locations, scatters
        self.shared = len(scatters) == 1
        n_classes, self.p = locations.shape
        whiteners = np.empty_like(scatters)
        for k, scatter in enumerate(scatters):
            whiten = whitener(scatter)
            if whiten is None:
                self.scatters = self.scatters.copy()
                self.scatters[k] = repaired(scatter, least_variances())
                whiten = whitener(self.scatters[k])
            assert whiten is not None
            whiteners[k] = whiten
        log_diagonals = np.log(whiteners.diagonal(axis1=1, axis2=2))
        self.log_determinants: Floats = log_diagonals.sum(axis=1) * np.full(n_classes, -2.0)

        # Rows are measured from the tightest class, which has the most precision to lose.
        tightest = self.log_determinants.argmin()
        self._origin = row_medians(locations.T) if self.shared else locations[tightest]
        centres = whiteners @ (locations - self._origin)[:, :, None]
        if self.shared:
            self._whiten, self._centres = whiteners[0], centres
            half_norms = (centres**2).sum(axis=1) / 2
            self._linear = np.concatenate([-half_norms, centres[:, :, 0] @ whiteners[0]], axis=1)
        else:
            affine = np.concatenate([-centres, whiteners], axis=2)
            height = -(-self.p // -(-self.p // PANEL))  # even panels of at most PANEL rows
            self._panels = [
                affine[:, start : start + height, : start + height + 1].reshape(
                    -1, min(start + height, self.p) + 1
                )
                for start in range(0, self.p, height)
            ]

    def lift(self, X: Floats) -> Floats:
        return lift(self.columns.vectors(X), self._origin)

    def distances(self, lifted: Floats) -> Floats:
        """(K, n) squared distances, held at a ceiling where they would overflow."""
        n_classes, n = len(self.locations), lifted.shape[1]
        with np.errstate(over="ignore", invalid="ignore"):
            if self.shared:
                white = self._whiten @ lifted[1:]
                offsets = (white - centre for centre in self._centres)
                distances = np.array([np.einsum("in,in->n", each, each) for each in offsets])
            else:
                # One buffer for all panels, since fresh pages cost as much as the product.
                buffer, parts = np.empty((len(self._panels[0]), n)), []
                for panel in self._panels:
                    white = np.matmul(panel, lifted[: panel.shape[1]], out=buffer[: len(panel)])
                    white = white.reshape(n_classes, -1, n)
                    parts.append(np.einsum("kin,kin->kn", white, white))
                distances = reduce(iadd, parts)
        return np.fmin(distances, FARTHEST, out=distances)

    def linear_terms(self, lifted: Floats) -> Floats:
        """-D/2 under a shared scatter, less the square that is the same for every class.

        Far from the data that square would swamp the differences which decide the class.
        """
        return self._linear @ lifted
