"""What every fitted density offers. New ones are composed from old ones."""

from typing import Protocol

import numpy as np

from stableqda.core.arrays import Floats


class Density(Protocol):
    """K densities over the same p columns: one for each class, or for each component.

    Each is a frozen dataclass of arrays, numbers and other such dataclasses, with no training rows.
    """

    def log_prob(self, X: Floats) -> Floats:
        """(K, n) log densities with their constants. A row with NaN is scored on what it has."""
        ...

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        """(n, p) draws from density k."""
        ...
