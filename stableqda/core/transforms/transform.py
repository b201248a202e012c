"""What every transform offers, and how one is confined to the numeric columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from stableqda.core.arrays import Floats, Ints


class Transform(Protocol):
    """A fitted change of (n, p) rows. Gaps stay gaps."""

    def __call__(self, X: Floats) -> Floats: ...

    def inverse(self, Z: Floats) -> Floats: ...

    def log_slope(self, X: Floats) -> Floats:
        """(n,): what turns a log density of the new columns into one of the old."""
        ...


@dataclass(frozen=True, eq=False)
class OnColumns:
    """A transform of the `columns` at these positions, which leaves the others alone."""

    transform: Transform
    columns: Ints

    def __call__(self, X: Floats) -> Floats:
        return self._changed(X, self.transform)

    def inverse(self, Z: Floats) -> Floats:
        return self._changed(Z, self.transform.inverse)

    def log_slope(self, X: Floats) -> Floats:
        return self.transform.log_slope(X[:, self.columns])

    def _changed(self, X: Floats, change: Callable[[Floats], Floats]) -> Floats:
        result = np.array(X, dtype=float)
        result[:, self.columns] = change(X[:, self.columns])
        return result
