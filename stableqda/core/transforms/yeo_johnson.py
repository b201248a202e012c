"""The per-column Yeo-Johnson (2000) transform that makes the classes most nearly symmetric."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.estimation.spread import as_copies, median_and_spread
from stableqda.core.fitting.gaps import filled
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows

MOST_ROWS = 2000
POWERS = np.arange(-8, 17) / 4  # 1 changes nothing; 0 takes logs on the right, 2 on the left
POOL = 0.1  # keeps a class that is constant in a column from deciding its power
WIDEST = 1e6  # in spreads; the transform of a farther value grows as a logarithm
FARTHEST_LOG = 300


@dataclass(frozen=True, eq=False)
class YeoJohnson:
    """Applied to columns in robust units, so that their units and origins do not matter."""

    centre: Floats
    spread: Floats
    powers: Floats

    @classmethod
    def fit(cls, labelled: LabelledRows) -> "YeoJohnson":
        """Choose each power by the likelihood of normal classes."""
        labelled = filled(labelled)
        X, codes = labelled.X, labelled.codes
        copies = np.arange(len(X))[as_copies(labelled.weights)]
        rows = copies[thin(codes[copies], MOST_ROWS)]
        rows = rows[np.argsort(codes[rows], kind="stable")]
        values = np.array(X[rows].T, dtype=float, order="C")
        centre, spread = median_and_spread(values)
        for column in np.flatnonzero(spread == 0):
            spread[column] = X[:, column].std(dtype=float) or 1
        signs, logs = _signs_and_logs((values.T - centre) / spread)
        counts = np.unique_counts(codes[rows]).counts
        starts, slope = counts.cumsum() - counts, (signs * logs).sum(axis=0)

        def likelihood(power: float) -> Floats:
            bent = _bend(signs, logs, np.float64(power))
            bent -= np.repeat(np.add.reduceat(bent, starts) / counts[:, None], counts, axis=0)
            squares = np.add.reduceat(bent**2, starts)
            pooled = squares.sum(axis=0) / len(rows) + 1e-12
            variances = (1 - POOL) * squares / counts[:, None] + POOL * pooled
            return (power - 1) * slope - counts @ np.log(variances) / 2

        # The slight pull toward 1 settles columns on which the likelihood is flat.
        best = np.argmax([likelihood(power) - (power - 1) ** 2 for power in POWERS], axis=0)
        return cls(centre, spread, POWERS[best])

    def __call__(self, X: Floats) -> Floats:
        return _bend(*_signs_and_logs((X - self.centre) / self.spread), self.powers)

    def inverse(self, Z: Floats) -> Floats:
        signs = np.sign(Z)
        exponents = _exponents(signs, self.powers)
        edge = np.expm1(exponents * np.log(WIDEST)) / exponents
        held = np.log1p(np.maximum(exponents * np.minimum(abs(Z), edge), -1 + 1e-16)) / exponents
        logs = np.where(abs(Z) > edge, np.log(WIDEST) + abs(Z) / edge - 1, held)
        return self.centre + self.spread * signs * np.expm1(np.minimum(logs, FARTHEST_LOG))

    def log_slope(self, X: Floats) -> Floats:
        signs, logs = _signs_and_logs((X - self.centre) / self.spread)
        exponents = _exponents(signs, self.powers)
        beyond = np.log(np.expm1(exponents * np.log(WIDEST)) / exponents)
        slopes = np.where(logs > np.log(WIDEST), beyond, exponents * logs) - logs
        return np.nansum(slopes - np.log(self.spread), axis=1)


def _signs_and_logs(z: Floats) -> tuple[Floats, Floats]:
    return np.sign(z), np.log1p(abs(z))


def _exponents(signs: Floats, powers: Floats | np.float64) -> Floats:
    return 1 + signs * (powers - 1) + 1e-12


def _bend(signs: Floats, logs: Floats, powers: Floats | np.float64) -> Floats:
    """((1 + z)^power - 1) / power for z > 0, mirrored with 2 - power for z < 0."""
    exponents = _exponents(signs, powers)
    held = np.minimum(logs, np.log(WIDEST))
    return signs * np.expm1(exponents * held) / exponents * (1 + logs - held)
