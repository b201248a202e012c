"""Scatters that are diagonal, or diagonal plus a few factors, for far more columns than rows.

All the work is done in the span of the rows. Whatever is estimated once a column is drawn toward
the other columns' values, by as much as chance alone would have scattered it.
"""

from dataclasses import replace

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.densities.factor_ellipsoids import FactorEllipsoids
from stableqda.core.estimation.class_rows import ROUNDING
from stableqda.core.estimation.columns import ALL_CONSTANT, UsedColumns, out_of_range
from stableqda.core.estimation.spread import median_and_spread, row_medians, weights_of
from stableqda.core.fitting.gaps import filled
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError

MOST_FACTORS = 30
LEAST_UNIQUE = 0.05  # the share of a column's variance that no factor may take
DEGREES = 2  # of freedom, in the weights of far rows
FEWEST_COLUMNS_TO_SHRINK = 30
DOUBTFUL = 0.3
LEAST_KEPT = 0.01  # of a difference between centres
FARTHEST = 1e8  # in spreads


class StructuredFitter:
    """Fits numeric rows. With `robust`, a row counts for less the farther it is from its class."""

    def __init__(self, rows: LabelledRows, robust: bool) -> None:
        refuse_infinity(rows.X, rows.columns)
        rows = filled(rows)
        X = np.asarray(rows.X, dtype=float)
        ranges = np.ptp(X, axis=0)
        kept = np.flatnonzero(ranges > ROUNDING * abs(X[0]))
        if not kept.size:
            raise InputError(ALL_CONSTANT)
        for column in kept[(ranges[kept] > 1e150) | (ranges[kept] < 1e-140)]:
            raise out_of_range(int(column), rows.columns)
        offset = X[0].copy()
        offset[kept] = 0
        self.columns = UsedColumns(kept, None, offset)
        self._centre, self._units = median_and_spread(X.T[kept], rows.weights)
        scaled = np.clip((X[:, kept] - self._centre) / self._units, -FARTHEST, FARTHEST)
        self.rows = replace(rows, X=scaled)
        self._counts = np.ones(len(rows)) if rows.weights is None else rows.weights
        self._pulls = self._counts * (self._row_weights() if robust else 1)
        self._free = np.maximum(rows.sizes - 1, 0)  # each class's degrees of freedom

    def ellipsoids(self, with_factors: bool, pooling: float) -> FactorEllipsoids:
        loadings, unique = self._factors(with_factors)
        variances, cores = unique[None], np.eye(loadings.shape[1])[None]
        if pooling < 1:
            own_variances, own_cores = self._own_scatters(with_factors)
            variances = (1 - pooling) * own_variances + pooling * variances
            cores = (1 - pooling) * own_cores + pooling * cores
        return FactorEllipsoids(
            self._centre + self._units * self._centres(with_factors),
            variances * self._units**2,
            loadings * self._units[:, None],
            cores,
            self.columns,
        )

    def _row_weights(self) -> Floats:
        """Student's weights, from each row's distance in units of its class's median distance."""
        X, weights, p = self.rows.X, np.empty(len(self.rows)), len(self._units)
        for index in self.rows.class_rows():
            counts = weights_of(index, self.rows.weights)
            distances = np.square(X[index] - row_medians(X[index].T, counts)).sum(axis=1)
            typical = row_medians(distances, counts)
            # A row on the median is there because it defined it, and must not take all the weight.
            ratios = np.maximum(distances / typical, 0.25) if typical > 0 else 1
            weights[index] = (DEGREES + p) / (DEGREES + p * ratios)
        return weights

    @memo
    def _means(self) -> Floats:
        X, pulls = self.rows.X, self._pulls
        return np.array([pulls[own] @ X[own] / pulls[own].sum() for own in self.rows.class_rows()])

    @memo
    def _residuals(self) -> Floats:
        """(n, p), scaled so that their sums of squares are the weighted ones."""
        return (self.rows.X - self._means()[self.rows.codes]) * np.sqrt(self._pulls)[:, None]

    @memo
    def _factors(self, with_factors: bool) -> tuple[Floats, Floats]:
        """The pooled scatter: (p, r) loadings, and the variance that is unique to each column."""
        stop_if_unwanted()
        means, shares, free = self._means(), self.rows.shares, self._free.sum()
        within = np.square(self._residuals()).sum(axis=0)
        between = shares @ (means - shares @ means) ** 2
        # One imagined row keeps a column that is constant in each class from having no variance.
        variances = (within + within / max(free, 1) + between) / (free + 1) + 1e-12
        if not with_factors or free < 2:
            return np.empty((len(variances), 0)), variances
        loadings = _spikes(self._residuals() / np.sqrt(variances * free), free)
        unique = np.maximum(1 - np.square(loadings).sum(axis=1), LEAST_UNIQUE)
        return loadings * np.sqrt(variances)[:, None], unique * variances

    def _factor_scores(self, offsets: Floats, with_factors: bool) -> Floats:
        loadings, unique = self._factors(with_factors)
        scaled = loadings / unique[:, None]
        inner = scaled.T @ loadings
        return offsets @ scaled @ np.linalg.inv(inner + 1e-9 * np.eye(len(inner)))

    @memo
    def _own_scatters(self, with_factors: bool) -> tuple[Floats, Floats]:
        """Each class's unique variances, and the covariance of its factor scores."""
        loadings, unique = self._factors(with_factors)
        scores = self._factor_scores(self._residuals(), with_factors)
        squares = np.square(self._residuals() - scores @ loadings.T)
        free, r = self._free, scores.shape[1]
        squares /= np.maximum(squares.sum(axis=0) / max(free.sum(), 1), LEAST_UNIQUE * unique)
        whiten = np.linalg.inv(np.linalg.cholesky(scores.T @ scores + 1e-9 * np.eye(r)))
        scores = scores @ whiten.T * np.sqrt(free.sum())
        return self._variance_ratios(squares) * unique, self._cores(scores)

    def _cores(self, scores: Floats) -> Floats:
        """(K, r, r) covariances of white scores, kept as far as they differ beyond chance."""
        r, free = scores.shape[1], np.maximum(self._free, 1)
        products = np.array([scores[own].T @ scores[own] for own in self.rows.class_rows()])
        excess = products / free[:, None, None] - np.eye(r)
        fourth = np.square(scores).sum(axis=1) ** 2 @ (1 / self._counts) / free.sum()
        chance = max(fourth - r, r * (r + 1)) * (len(free) - 1)
        observed = free @ np.square(excess).sum(axis=(1, 2))
        kept = 1 - chance / observed if observed > chance else 0
        return np.eye(r) + excess * np.minimum(kept, free / (free + r))[:, None, None]

    def _variance_ratios(self, squares: Floats) -> Floats:
        """(K, p) variances over the pooled ones, kept as far as they differ beyond chance."""
        free = self._free[:, None]
        sums = np.array([squares[own].sum(axis=0) for own in self.rows.class_rows()])
        excess = (sums + 2) / (free + 2) - 1
        # How much a square varies, which heavy tails raise far above a Gaussian's 2.
        chance = np.maximum(np.square(squares).T @ (1 / self._counts) / max(free.sum(), 1) - 1, 2)
        statistics = (free * excess**2).sum(axis=0) / chance
        if len(statistics) < FEWEST_COLUMNS_TO_SHRINK:
            return 1 + excess * statistics / (statistics + len(free))
        kept = _signal_shares(statistics, len(free) - 1)
        # One far value would turn the least difference between variances into a verdict.
        return 1 + excess * np.where(kept > DOUBTFUL, kept, 0)

    @memo
    def _centres(self, with_factors: bool) -> Floats:
        """The means, with their differences shrunk in the columns where they look like chance."""
        means, shares = self._means(), self.rows.shares
        if means.shape[1] < FEWEST_COLUMNS_TO_SHRINK:
            return means
        loadings, unique = self._factors(with_factors)
        differences = means - shares @ means
        differences -= self._factor_scores(differences, with_factors) @ loadings.T
        kept = _signal_shares(self.rows.sizes @ differences**2 / unique, len(means) - 1)
        return means - (1 - kept) * differences


def _spikes(Z: Floats, free: float) -> Floats:
    """(p, r) loadings of the correlation matrix Z'Z: its directions that noise would not give.

    Noise reaches Marchenko and Pastur's edge. Beyond it, an eigenvalue overstates its factor and
    points somewhat aside, and is shrunk for both (Donoho, Gavish and Johnstone, 2018).
    """
    n, p = Z.shape
    values, vectors = np.linalg.eigh(Z @ Z.T if n < p else Z.T @ Z)
    values, vectors = values[::-1], vectors[:, ::-1]
    most = int(min(MOST_FACTORS, free / 2, p // 2))
    aspect, r, noise = p / free, 0, 1.0
    for _ in range(5):
        noise = max(values[r:].sum() / ((p - r) * (1 - r / free)), LEAST_UNIQUE)
        r = int(np.sum(values[:most] > 1.05 * noise * (1 + np.sqrt(aspect)) ** 2))
    seen = values[:r] / noise
    middle = (seen + 1 - aspect) / 2
    strengths = middle + np.sqrt(middle**2 - seen) - 1
    alignment = (1 - aspect / strengths**2) / (1 + aspect / strengths)
    directions = Z.T @ vectors[:, :r] / np.sqrt(values[:r]) if n < p else vectors[:, :r]
    return directions * np.sqrt(noise * strengths * alignment)


def _signal_shares(statistics: Floats, degrees: int) -> Floats:
    """For chi-square statistics, the expected share of each that is no noise (empirical Bayes)."""
    inflations = np.geomspace(1, max(statistics.max() / degrees, 4), 12)[:, None]
    logs = -degrees / 2 * np.log(inflations) - statistics / (2 * inflations)
    likelihoods = np.exp(logs - logs.max(axis=0))
    prior = np.r_[0.9, np.full(11, 0.1 / 11)]
    for _ in range(100):
        prior *= likelihoods @ (1 / (prior @ likelihoods)) / len(statistics)
    return np.maximum(
        prior * (1 - 1 / inflations[:, 0]) @ likelihoods / (prior @ likelihoods), LEAST_KEPT
    )
