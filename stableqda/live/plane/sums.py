"""Sums of many variables and running estimates of spread: where stable laws come from."""

from statistics import NormalDist

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.laws.likelihoods import radial_law

SUMS = 20_000


def flat_sums(terms: int, seed: int) -> Floats:
    """Sums of uniform variables on (-1, 1), scaled to a variance of 1."""
    draws = np.random.default_rng([seed, terms]).uniform(-1, 1, (terms, SUMS))
    return draws.sum(axis=0) / np.sqrt(terms / 3)


def heavy_sums(terms: int, alpha: float, seed: int) -> Floats:
    """Sums of variables with P(|X| > t) = (1 + t)^-alpha, scaled to the stable law's quartiles."""
    draws = np.random.default_rng([seed, terms]).uniform(-1, 1, (terms, SUMS))
    sums = np.copysign((1 - abs(draws)) ** (-1 / alpha) - 1, draws).sum(axis=0)
    return sums * _quartile(alpha) / np.median(abs(sums))


def density(alpha: float, x: Floats) -> Floats:
    """Of the symmetric stable law on the line that is the standard normal at alpha = 2."""
    return np.exp(radial_law("exact", alpha, 1).log_g(x**2))


def share_beyond(alpha: float, limit: float) -> float:
    """The probability, under `density`, of falling outside -limit to limit."""
    x = np.linspace(0, limit, 2001)
    return float(1 - 2 * np.trapezoid(density(alpha, x), x))


def histogram(values: Floats, reach: float, bins: int) -> tuple[Floats, Floats]:
    """Bin centres and densities. Values beyond `reach` count towards the whole."""
    counts, edges = np.histogram(values, bins, (-reach, reach))
    return (edges[1:] + edges[:-1]) / 2, counts / len(values) / np.diff(edges)


def running_variance(values: Floats, counts: Ints) -> Floats:
    """The variance of the first n values, for each n in `counts`."""
    centred = values - values[0]
    means, squares = (np.cumsum(centred**power)[counts - 1] / counts for power in (1, 2))
    return squares - means**2


def running_robust_variance(values: Floats, counts: Ints) -> Floats:
    """The same from the quartiles, on a scale that agrees with the variance for Gaussian data."""
    ranges = [np.diff(np.quantile(values[:n], [0.25, 0.75]))[0] for n in counts]
    return (np.array(ranges) / (2 * NormalDist().inv_cdf(0.75))) ** 2


def largest_share(values: Floats) -> float:
    """How much of the variance is the work of the one farthest value."""
    squares = (values - values.mean()) ** 2
    return float(squares.max() / squares.sum())


def _quartile(alpha: float) -> float:
    return float(np.sqrt(radial_law("exact", alpha, 1).mass_distance(0.5)))
