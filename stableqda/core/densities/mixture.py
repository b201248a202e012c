"""Classes that are each a weighted sum of components."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.density import Density
from stableqda.core.posteriors import log_sum


@dataclass(frozen=True, eq=False)
class Mixture:
    """M `components`. `owners` (M,) are their classes, and `weights` sum to 1 in each class."""

    components: Density
    owners: Ints
    weights: Floats

    def log_prob(self, X: Floats) -> Floats:
        logs = self.components.log_prob(X) + np.log(self.weights)[:, None]
        return np.array([log_sum(logs[self.owners == k]) for k in range(self.owners.max() + 1)])

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        own = np.flatnonzero(self.owners == k)
        counts = rng.multinomial(n, self.weights[own] / self.weights[own].sum())
        draws = [
            self.components.sample(j, m, rng) for j, m in zip(own.tolist(), counts, strict=True)
        ]
        return rng.permutation(np.concatenate(draws))
