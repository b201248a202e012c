"""Estimators of one class's location and scatter. Data come as (p, n): features by rows.

`weights`, where given, say how many times each of the n rows counts.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.blocks import for_each_block, sum_over_blocks
from stableqda.core.estimation.class_rows import lift
from stableqda.core.estimation.fixed_point import fixed_point
from stableqda.core.estimation.scatter import whitener
from stableqda.core.estimation.spread import row_medians, weights_of
from stableqda.core.laws.likelihoods import Gaussian, Likelihood

MAX_ITERATIONS = 60
RIDGE = 0.02  # where ties or too few rows make an M-estimate collapse
FEW_COLUMNS = 8
AT_CENTRE = 1e-18  # a squared distance, in units of the class's spread


class ClassEstimate(NamedTuple):
    """It is `degenerate` if the rows were enough for a solution, yet none was reached."""

    location: Floats
    scatter: Floats
    iterations: int = 0
    degenerate: bool = False


def ledoit_wolf_weight(covariance: Floats, fourth_moment: float, n: float) -> float:
    """Ledoit and Wolf's (2004) weight on the sphere, in units where the mean variance is 1.

    `fourth_moment` is the mean of |x - mean|^4.
    """
    if n <= 2:
        return 1.0  # the formula sees no noise in two rows
    energy = float(np.vdot(covariance, covariance))
    noise, signal = (fourth_moment - energy) / n, energy - len(covariance)
    return min(max(noise / signal, 0.0), 1.0) if signal > 0 else 0.0


def spatial_median(values: Floats, weights: Floats | None = None) -> tuple[Floats, int]:
    """The point of least total distance, and the iterations taken, starting from the origin.

    Weiszfeld's iteration, with the step of Vardi and Zhang (2000) at a data point.
    """
    p, n = values.shape
    norms = np.empty(n)

    def sums(part: slice, centre: Floats) -> Floats:
        offsets = values[:, part] - centre[:, None]
        squared = np.einsum("ij,ij->j", offsets, offsets, out=norms[part])
        counts = 1.0 if weights is None else weights[part]
        on_centre = 0.0
        if squared.min() <= AT_CENTRE:
            on_centre = np.sum(counts * (squared <= AT_CENTRE))
            squared = np.where(squared > AT_CENTRE, squared, np.inf)
        pulls = counts / np.sqrt(squared)
        return np.concatenate([(pulls.sum(), on_centre), offsets @ pulls])

    def step(centre: Floats) -> tuple[Floats, Floats]:
        totals = sum_over_blocks(lambda part: sums(part, centre), n, p)
        total, on_centre, pull = totals[0], totals[1], totals[2:]
        strength = np.sqrt(pull @ pull)
        move = pull * (1 - on_centre / strength) / total if strength > on_centre else 0 * pull
        return centre + move, move

    centre, iterations, _ = fixed_point(step, np.zeros(p), MAX_ITERATIONS)
    # The iteration only nears a median that lies on a data point; Tyler needs it exactly.
    nearest = values[:, norms.argmin()].copy()
    on_data_point = p > 1 and n > 2 and not step(nearest)[1].any()
    return (nearest if on_data_point else centre), iterations


def tyler(values: Floats, weights: Floats | None = None) -> ClassEstimate:
    """Tyler's (1987) shape about the origin, scaled so that the median D is a Gaussian's."""
    p = len(values)
    away = np.einsum("ij,ij->j", values, values) > AT_CENTRE
    if not away.all():
        values, weights = values[:, away], weights_of(away, weights)
    if not values.size:
        return ClassEstimate(np.zeros(p), np.zeros((p, p)))
    fit = _m_estimate(values, weights, lambda D: p / D, shape_only=True)
    median = row_medians(squared_distances(values, fit), weights)
    return fit._replace(scatter=fit.scatter * median / Gaussian(2.0, p).mass_distance(0.5))


def maximum_likelihood(
    values: Floats, law: Likelihood, weights: Floats | None = None
) -> ClassEstimate:
    return _m_estimate(values, weights, law.weight, shape_only=False)


def squared_distances(values: Floats, fit: ClassEstimate) -> Floats:
    whiten = whitener(fit.scatter)
    distances = np.zeros(values.shape[1])
    if whiten is None:
        return distances

    def fill(part: slice) -> None:
        white = whiten @ (values[:, part] - fit.location[:, None])
        np.einsum("ij,ij->j", white, white, out=distances[part])

    for_each_block(fill, len(distances), len(values))
    return distances


def _m_estimate(
    values: Floats, weights: Floats | None, weight: Callable[[Floats], Floats], shape_only: bool
) -> ClassEstimate:
    """Solve m = sum w x / sum w and S = mean w (x - m)(x - m)', with w = weight(D).

    `values` are roughly centred and of unit spread. With `shape_only`, m stays 0 and the trace
    of S stays p. No solution exists if too many rows share a subspace; then S gets a ridge.
    """
    full_p, n = values.shape
    size = n if weights is None else weights.sum()
    solvable = n > full_p + 1 and values.any(axis=1).all()
    # Outside the span of a few rows there is only the ridge, so the work is done inside it.
    span, values = np.linalg.qr(values) if n < full_p else (None, values)
    p = len(values)
    identity = np.eye(p)

    def step(state: Floats, ridge: float) -> tuple[Floats, Floats] | None:
        location, scatter = state[:p], state[p:].reshape(p, p)
        whiten = whitener(scatter)
        if whiten is None or (not ridge and scatter.diagonal().min() < 1e-6):
            return None

        def weighted_moments(part: slice) -> Floats:
            block = values[:, part] if shape_only else lift(values[:, part].T, location)
            white = whiten @ block[-p:]
            pulls = weight(np.einsum("ij,ij->j", white, white))
            return _weighted_products(block, pulls if weights is None else pulls * weights[part])

        moments = sum_over_blocks(weighted_moments, n, p)
        if shape_only:
            move, update = np.zeros(p), moments * (full_p / moments.trace())
        else:
            total, pull, products = moments[0, 0], moments[0, 1:], moments[1:, 1:]
            move = pull / total
            update = (products - pull[:, None] * move) / size
        if ridge:
            update = (1 - ridge) * update + ridge * identity
        change = whiten @ update @ whiten.T - identity
        return (
            np.concatenate([location + move, update.ravel()]),
            np.concatenate([whiten @ move, change.ravel()]),
        )

    start, spent, converged = np.concatenate([np.zeros(p), identity.ravel()]), 0, False
    ridge = max(RIDGE, full_p / (size + full_p))
    if solvable:
        state, spent, converged = fixed_point(lambda s: step(s, 0), start, MAX_ITERATIONS)
    degenerate = bool(solvable) and not converged
    if not converged:
        state, more, converged = fixed_point(lambda s: step(s, ridge), start, MAX_ITERATIONS)
        spent += more
    location, scatter = state[:p], state[p:].reshape(p, p)
    if span is not None:
        location = span @ location
        scatter = span @ (scatter - ridge * identity) @ span.T + ridge * np.eye(full_p)
    return ClassEstimate(location, (scatter + scatter.T) / 2, spent, degenerate or not converged)


def _weighted_products(block: Floats, weights: Floats) -> Floats:
    if len(block) <= FEW_COLUMNS:
        return (block * weights) @ block.T
    block = block * np.sqrt(weights)  # a product with its own transpose takes half the work
    return block @ block.T
