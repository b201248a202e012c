"""Categorical columns: independent of each other, and of the numbers, within a component."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.density import Density
from stableqda.core.memo import memo


def level_positions(codes: Floats, n_levels: int) -> Ints:
    """Codes as integers, with `n_levels` for a gap or a code that is no level."""
    return np.where((codes >= 0) & (codes < n_levels), codes, n_levels).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Categorical:
    """For each column, the (K, levels) `shares`. A level that no class has counts as a gap."""

    shares: tuple[Floats, ...]

    def log_prob(self, X: Floats) -> Floats:
        logs = np.zeros((len(self.shares[0]), len(X)))
        for table, codes in zip(self._log_tables(), X.T, strict=True):
            logs += table.take(level_positions(codes, table.shape[1] - 1), axis=1)
        return logs

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        draws = np.full((n, len(self.shares)), np.nan)
        for column, table in enumerate(self.shares):
            if table.any():
                draws[:, column] = rng.choice(table.shape[1], n, p=table[k])
        return draws

    @memo
    def _log_tables(self) -> list[Floats]:
        padded = (np.column_stack([table, np.zeros(len(table))]) for table in self.shares)
        return [np.log(np.where(table > 0, table, 1)) for table in padded]


@dataclass(frozen=True, eq=False)
class Product:
    """Independent `parts` of a row of p columns, each over the `columns` at its position."""

    parts: tuple[Density, ...]
    columns: tuple[Ints, ...]
    p: int

    def log_prob(self, X: Floats) -> Floats:
        pairs = zip(self.parts, self.columns, strict=True)
        return np.sum([part.log_prob(X[:, columns]) for part, columns in pairs], axis=0)

    def sample(self, k: int, n: int, rng: np.random.Generator) -> Floats:
        draws = np.full((n, self.p), np.nan)
        for part, columns in zip(self.parts, self.columns, strict=True):
            draws[:, columns] = part.sample(k, n, rng)
        return draws
