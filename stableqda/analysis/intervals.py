"""Paired intervals for the difference between models that were scored on the same rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from stableqda.core.arrays import Floats, Ints

LEVEL = 0.95
MOST_GROUPS = 2000
FEWEST_BLOCKS = 40
FEW_ROWS = 20
DRAWS = 4000


class Measure(NamedTuple):
    """A metric's value, and how much each independent group of rows moves it."""

    value: float
    parts: Floats


class Difference(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


def row_groups(n_rows: int, time_ordered: bool = False, groups: Ints | None = None) -> Ints:
    """The observation that each row is part of: its group, if it has one.

    Neighbours in time err together, so there an observation is a run of consecutive rows. Past
    MOST_GROUPS, observations are merged at random, which loses nothing that an interval needs.
    """
    if time_ordered:
        blocks = min(n_rows, max(FEWEST_BLOCKS, int(np.sqrt(n_rows))))
        return np.arange(n_rows) * blocks // n_rows
    own = np.arange(n_rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    return np.random.default_rng(0).permutation(own.max(initial=0) + 1)[own] % MOST_GROUPS


def mean_measure(values: Floats, groups: Ints, strata: Ints | None = None) -> Measure:
    """The mean of `values` or, with `strata`, the mean of the strata's means.

    Rows of stratum -1 take no part.
    """
    strata = np.zeros(len(values), dtype=np.intp) if strata is None else strata + 1
    sizes = np.bincount(strata)
    counted = sizes > 0
    if len(sizes) > 1:
        counted[0] = False
    sizes = np.maximum(sizes, 1)
    means, weights = np.bincount(strata, values) / sizes, counted / counted.sum()
    # A handful of rows that all agree prove little, so a small stratum is left uncentred, as in
    # McNemar's test.
    centres = means * np.maximum(0, 1 - FEW_ROWS / sizes)
    influence = (values - centres[strata]) * (weights / sizes)[strata]
    return Measure(float(weights @ means), np.bincount(groups, influence).astype(float))


def paired_interval(first: Measure, second: Measure, critical: float | None = None) -> Difference:
    """`first` minus `second`. For a pair picked after the fact, pass `simultaneous_critical`."""
    gap = first.value - second.value
    margin = (critical or _t_quantile(first.parts)) * float(
        np.linalg.norm(first.parts - second.parts)
    )
    return Difference(gap, gap - margin, gap + margin)


def own_interval(measure: Measure, share_of: int | None = None) -> Difference:
    """One model's score with its interval.

    For a share of `share_of` observations it is Wilson's, at the sample size that the standard
    error implies, so that a perfect score is not taken as certain.
    """
    value, critical, error = (
        measure.value,
        _t_quantile(measure.parts),
        float(np.linalg.norm(measure.parts)),
    )
    if share_of is None:
        return Difference(value, max(value - critical * error, 0), value + critical * error)
    spread = max(value * (1 - value), 0)
    pull = critical**2 * (error**2 / spread if min(spread, error) > 1e-12 else 1 / share_of)
    margin = float(np.sqrt(pull * spread + pull**2 / 4))
    low, high = ((value + pull / 2 + side) / (1 + pull) for side in (-margin, margin))
    return Difference(value, max(min(low, value), 0), min(max(high, value), 1))


def simultaneous_critical(measures: Sequence[Measure]) -> float:
    """The multiple of the standard error at which the intervals of all pairs hold at once.

    It is Tukey's studentized range, simulated under the models' own correlations.
    """
    parts = np.array([measure.parts for measure in measures])
    factor = np.asarray(np.linalg.qr((parts - parts[0]).T, mode="r"))
    first, second = np.triu_indices(len(measures), 1)
    pairs = factor[:, first] - factor[:, second]
    errors = np.linalg.norm(pairs, axis=0)
    differ = errors > 1e-9 * errors.max(initial=0)
    freedom = max(parts.shape[1] - 1, 1)
    alone = _t_quantile(parts[0])
    if differ.sum() < 2:
        return alone
    rng = np.random.default_rng(0)
    scale = np.sqrt(rng.chisquare(freedom, DRAWS) / freedom)
    draws = rng.standard_normal((len(factor), DRAWS)).T @ (pairs[:, differ] / errors[differ])
    return max(alone, float(np.quantile(abs(draws).max(axis=1) / scale, LEVEL)))


def _t_quantile(parts: Floats) -> float:
    return float(stdtrit(max(len(parts) - 1, 1), (1 + LEVEL) / 2))
