"""How many components one class gets, where they start, and whether they are skewed."""

import numpy as np

from stableqda.core.fitting.clusters import cluster_features, memberships, partitions
from stableqda.core.fitting.em import FEWEST_LEVEL_ROWS, ClassData, Components, iterated, started
from stableqda.core.laws.likelihoods import Likelihood

STARTS = 4
TRIAL_STEPS = 6
MOST_STEPS = 60
MANY, FEW_STEPS = 6, 8  # so many components tile a class well from any start
FEWEST_ROWS, COLUMNS_PER_ROW = 10, 5  # for each component
AUTO_COUNTS = (1, 2, 3, 4, 6, 8, 12)
AUTO_PATIENCE = 2


def affordable(n_components: int, n_rows: int, p: int) -> int:
    """A class with too few rows gets fewer components.

    One may have fewer rows than columns, since its scatter is drawn toward the others' shape.
    """
    return max(1, min(n_components, n_rows // max(FEWEST_ROWS, p // COLUMNS_PER_ROW)))


def find_components(data: ClassData, wanted: int | str, skew: bool, law: Likelihood) -> Components:
    """With "auto", as many as have the least BIC."""
    p, n = data.values.shape
    if not isinstance(wanted, str):
        return _fitted(data, wanted, skew, law)
    fits: list[Components] = []
    criteria: list[float] = []
    for count in sorted({affordable(count, n, p) for count in AUTO_COUNTS}):
        fits.append(_fitted(data, count, skew, law))
        penalty = _parameters(data, fits[-1]) * np.log(data.counts.sum()) / 2
        criteria.append(penalty - fits[-1].log_likelihood)
        if len(fits) - 1 - np.argmin(criteria) >= AUTO_PATIENCE:
            break
    return fits[np.argmin(criteria)]


def most_steps(n_components: int) -> int:
    return MOST_STEPS if n_components < MANY else FEW_STEPS


def _fitted(data: ClassData, wanted: int, skew: bool, law: Likelihood) -> Components:
    count = affordable(wanted, len(data.counts), len(data.values))
    if count == 1:
        fit = started(data, np.ones((1, len(data.counts))), law)
    else:
        features = cluster_features(data.values, data.categories, data.counts)
        n_starts, trial_steps = (STARTS, TRIAL_STEPS) if wanted < MANY else (1, 0)
        guesses = partitions(features, data.counts, count, n_starts)
        starts = (started(data, memberships(guess), law) for guess in guesses)
        trials = (iterated(data, start, trial_steps) for start in starts)
        fit = max(trials, key=lambda trial: trial.log_likelihood)
    fit = iterated(data, fit, most_steps(wanted))
    if not skew or len(data.counts) < FEWEST_ROWS:
        return fit
    skewed = iterated(data, fit, most_steps(wanted), skew=True)
    # Akaike's test: chance alone gives a slant some gain.
    return skewed if skewed.log_likelihood - fit.log_likelihood > fit.locations.size + 1 else fit


def _parameters(data: ClassData, fit: Components) -> float:
    p = len(data.values)
    each = 1 + p + (1 - data.pooling) * p * (p + 1) / 2 + (0 if fit.slants is None else p)
    least_share = FEWEST_LEVEL_ROWS / data.counts.sum()
    each += sum(len(shares[shares > least_share][1:]) for shares in data.shares)
    return each * len(fit.weights)
