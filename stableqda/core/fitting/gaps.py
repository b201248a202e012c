"""Fill the gaps of training rows, so that every estimator can use incomplete rows.

A gap is drawn from its class's law given the rest of its row. The draw, unlike a mean, leaves the
spreads and correlations as they were. Rows to be scored are never filled.
"""

from dataclasses import replace

import numpy as np

from stableqda.core.arrays import Bools, Floats
from stableqda.core.densities.conditionals import conditionals
from stableqda.core.estimation.scatter import inverse_factors
from stableqda.core.estimation.spread import median_and_spread, weights_of
from stableqda.core.labelled import LabelledRows
from stableqda.core.stopping import stop_if_unwanted

ROUNDS = 8
MOST_ROWS = 3000  # of a class, from which its law is learnt
MOST_LINKED_COLUMNS = 300
DEGREES = 5  # of freedom: far rows neither bend the law nor get gaps that are too tame
FARTHEST = 1e8  # in spreads


def filled(rows: LabelledRows) -> LabelledRows:
    """Numeric rows without gaps. The draws are seeded, so the same rows give the same model."""
    if not rows.has_gaps:
        return rows
    whole, rng = np.array(rows.X, dtype=float), np.random.default_rng(0)
    overall = _centre_and_spread(whole, rows.weights, np.zeros((2, whole.shape[1])))
    # Constant and empty columns stay out of it, so that they change no other column's draws.
    varies = overall[1] > 0
    whole[:, ~varies] = overall[0, ~varies]
    X, overall = whole[:, varies], overall[:, varies]
    for index in rows.class_rows():
        values, weights = X[index], weights_of(index, rows.weights)
        gaps = np.isnan(values)
        if gaps.any():
            centre, spread = _centre_and_spread(values, weights, overall)
            scaled = np.clip(
                (values - centre) / np.where(spread > 0, spread, 1), -FARTHEST, FARTHEST
            )
            X[index] = np.where(gaps, centre + spread * _drawn(scaled, gaps, weights, rng), values)
    whole[:, varies] = X
    return replace(rows, X=whole)


def _centre_and_spread(X: Floats, weights: Floats | None, stand_in: Floats) -> Floats:
    """(2, p), from the values that are there, or `stand_in` where under two are."""
    gaps, result = np.isnan(X), stand_in.copy()
    whole = ~gaps.any(axis=0)
    result[:, whole] = median_and_spread(X.T[whole], weights)
    for column in np.flatnonzero(~whole & ((~gaps).sum(axis=0) > 1)):
        there = ~gaps[:, column]
        result[:, [column]] = median_and_spread(X[there, column][None], weights_of(there, weights))
    return result


def _drawn(scaled: Floats, gaps: Bools, weights: Floats | None, rng: np.random.Generator) -> Floats:
    """One class's scaled rows with their gaps drawn, by stochastic EM under Student's law."""
    n, p = scaled.shape
    normal = rng.standard_normal((n, p)) * gaps
    normal -= normal.sum(axis=0) / np.maximum(gaps.sum(axis=0), 1)  # so that no mean moves
    values = np.where(gaps, normal, scaled)
    if p > min(n, MOST_LINKED_COLUMNS):
        return values
    chosen = np.arange(n) if n <= MOST_ROWS else rng.choice(n, MOST_ROWS, replace=False)
    counts = np.ones(len(chosen)) if weights is None else weights[chosen] / weights[chosen].mean()
    some, their_gaps, their_normal = values[chosen], gaps[chosen], normal[chosen]
    law = _law(some, counts, np.zeros(p), np.eye(p))
    for _ in range(ROUNDS):
        stop_if_unwanted()
        law = _law(_redrawn(some, their_gaps, their_normal, *law), counts, *law)
    return _redrawn(values, gaps, normal, *law)


def _law(
    values: Floats, counts: Floats, centre: Floats, precision: Floats
) -> tuple[Floats, Floats]:
    """The next centre and inverse scatter. A slight ridge keeps them defined."""
    n, p = values.shape
    offsets = values - centre
    pulls = counts / (DEGREES + np.vecdot(offsets @ precision, offsets))
    pulls /= pulls.sum()
    centre = pulls @ values
    offsets = values - centre
    scatter = offsets.T * pulls @ offsets
    ridge = (p / (n + p)) ** 2 + 1e-4
    scatter = (1 - ridge) * scatter + np.diag(ridge * scatter.diagonal() + 1e-6)
    whiten = inverse_factors(scatter)
    return centre, whiten.T @ whiten


def _redrawn(
    values: Floats, gaps: Bools, normal: Floats, centre: Floats, precision: Floats
) -> Floats:
    offsets = values - centre
    for batch in conditionals(gaps, precision[None], 1):
        (expected,) = batch.completed(offsets[None, batch.rows])
        seen = (~gaps[batch.rows]).sum(axis=1)
        mixing = (DEGREES + np.vecdot(expected @ precision, expected)) / (DEGREES + seen - 2)
        noise = normal[batch.rows] * np.sqrt(mixing)[:, None]
        offsets[batch.rows] = batch.completed(offsets[None, batch.rows], noise)[0]
    return centre + offsets
