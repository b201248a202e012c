"""EM for the components of one class. Numbers come as (p, n), in units of their spread."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.densities.skewed import log_twice_keep
from stableqda.core.estimation.scatter import inverse_factors
from stableqda.core.estimation.spread import row_medians
from stableqda.core.fitting.slant import SkewedComponent, skewed_step
from stableqda.core.laws.likelihoods import Likelihood, Student
from stableqda.core.stopping import stop_if_unwanted

TOLERANCE = 1e-4  # the gain in log likelihood, for each row, at which EM stops
FEWEST_MEMBERS = 3.0  # a component with fewer is dropped
SIZE_PRIOR = 0.1  # the share of the prior on a scatter that holds its size as well as its shape
CATEGORY_PRIOR_ROWS = 3.0
FEWEST_LEVEL_ROWS = 7.5
DEGREES = (0.7, 1.0, 1.4, 2.0, 3.0, 4.5, 7.0, 12.0, 30.0)


class ClassData(NamedTuple):
    """`floors` are least variances; `shares` are the class's own, for each of the `categories`."""

    values: Floats
    counts: Floats
    floors: Floats
    categories: list[Ints]
    shares: list[Floats]
    pooling: float


@dataclass(frozen=True, eq=False)
class Components:
    """M components, and the (M, n) memberships and squared distances of the rows under them."""

    law: Likelihood
    weights: Floats
    locations: Floats
    scatters: Floats
    slants: Floats | None
    shares: list[Floats]
    members: Floats
    distances: Floats
    log_likelihood: float = -np.inf
    iterations: int = 0

    def nearest_distances(self) -> Floats:
        return np.take_along_axis(self.distances, self.members.argmax(axis=0)[None], 0)[0]


def started(data: ClassData, members: Floats, law: Likelihood) -> Components:
    """The components of a first guess at the (M, n) memberships."""
    n_components, p = len(members), len(data.values)
    # Until there are scatters, distances from each cluster's median keep far rows out of them.
    distances = np.zeros(members.shape)
    for own, member in zip(distances, members > 0, strict=True):
        values = data.values[:, member]
        squares = np.square(values - row_medians(values)[:, None]).sum(axis=0)
        own[member] = p * squares / (row_medians(squares) + data.floors.sum() + 1e-12)
    empty = np.empty((n_components, 0))
    return _step(data, Components(law, empty, empty, empty, None, [], members, distances), False)


def iterated(
    data: ClassData, fit: Components, steps: int, skew: bool = False, fit_tail: bool = True
) -> Components:
    """At most `steps` rounds of EM. `fit_tail` lets Student's degrees of freedom change."""
    for step in range(steps):
        stop_if_unwanted()
        if fit_tail and isinstance(fit.law, Student) and step % 3 == 1:
            fit = _with_best_degrees(data, fit)
        previous, fit = fit.log_likelihood, _step(data, fit, skew)
        if step > 1 and abs(fit.log_likelihood - previous) < TOLERANCE * data.counts.sum():
            break
    return fit


def under_law(fit: Components, law: Likelihood) -> Components:
    """Ready to go on under another law: rescaled so that the median distance suits it."""
    scale = fit.law.mass_distance(0.5) / law.mass_distance(0.5)
    return replace(fit, law=law, scatters=fit.scatters * scale, distances=fit.distances / scale)


def _with_best_degrees(data: ClassData, fit: Components) -> Components:
    at, D, p = DEGREES.index(fit.law.alpha), fit.nearest_distances(), fit.law.p

    def likelihood(rival: Components) -> float:
        # Half of the change of scale that keeps the median is what the next steps would make.
        scale = np.sqrt(fit.law.mass_distance(0.5) / rival.law.mass_distance(0.5))
        logs = rival.law.log_g(D / scale) + rival.law.log_constant() - p / 2 * np.log(scale)
        return float(data.counts @ logs)

    nearby = DEGREES[max(at - 2, 0) : at + 3]
    return max((replace(fit, law=Student(degrees, p)) for degrees in nearby), key=likelihood)


def _step(data: ClassData, fit: Components, skew: bool) -> Components:
    """Refit each component to its members, then share the rows out again."""
    sizes = fit.members @ data.counts
    alive = np.flatnonzero(sizes >= min(FEWEST_MEMBERS, sizes.max()))
    members, sizes = fit.members[alive] * data.counts, sizes[alive]
    pulls = members * fit.law.weight(fit.distances[alive])
    locations, scatters = _moments(data, pulls, sizes, fit.law)
    slants = None
    if skew:
        parts = [
            skewed_step(
                data.values,
                members[i],
                pulls[i],
                locations[i],
                scatters[i],
                _skewed_component(fit, j),
            )
            for i, j in enumerate(alive.tolist())
        ]
        locations, scatters, slants = (np.array(each) for each in zip(*parts, strict=True))
    shares = [_shares(members, *pair) for pair in zip(data.categories, data.shares, strict=True)]
    weights = sizes / sizes.sum()
    fit = Components(
        fit.law, weights, locations, scatters, slants, shares, members, members,
        iterations=fit.iterations + 1,
    )  # fmt: skip
    return _shared_out(data, fit)


def _skewed_component(fit: Components, j: int) -> SkewedComponent | None:
    if fit.slants is None:
        return None
    return SkewedComponent(fit.locations[j], fit.scatters[j], fit.slants[j])


def _moments(
    data: ClassData, pulls: Floats, sizes: Floats, law: Likelihood
) -> tuple[Floats, Floats]:
    """Weighted means and scatters. Each scatter is drawn toward the shape that all have."""
    p, totals = len(data.values), pulls.sum(axis=1)
    locations = pulls @ data.values.T / totals[:, None]
    offsets = data.values - locations[:, :, None]
    offsets *= np.sqrt(pulls)[:, None, :]
    # Under Student's law either divisor leads to the same answer, and this one sooner.
    scatters = offsets @ offsets.mT / (totals if isinstance(law, Student) else sizes)[:, None, None]
    if not p:
        return locations, scatters
    variances = scatters.diagonal(axis1=1, axis2=2)
    common = np.tensordot(sizes / sizes.sum(), scatters, 1)
    doubt = p / (p + sizes.sum())
    common = (1 - doubt) * common + np.diag(doubt * common.diagonal() + data.floors)
    relative = (variances / common.diagonal()).mean(axis=1)
    targets = common * (SIZE_PRIOR + (1 - SIZE_PRIOR) * relative)[:, None, None]
    prior = (p / (sizes + p))[:, None, None]
    scatters = (1 - prior) * scatters + prior * targets
    # Both ridges keep a scatter regular: one on tied values, one beside a very far row.
    scatters[:, range(p), range(p)] += data.floors + 1e-9 * variances
    return locations, scatters


def _shares(members: Floats, positions: Ints, class_shares: Floats) -> Floats:
    if len(members) == 1:
        return class_shares[None]
    counts = np.array([np.bincount(positions, own, len(class_shares) + 1)[:-1] for own in members])
    # A component that learnt a rare level would only be remembering its own rows.
    common = counts.sum(axis=0) >= FEWEST_LEVEL_ROWS
    shares = np.tile(class_shares, (len(members), 1))
    if common.any():
        mass, prior_rows = class_shares[common].sum(), CATEGORY_PRIOR_ROWS + common.sum() / 2
        smoothed = counts[:, common] + prior_rows * class_shares[common] / mass
        shares[:, common] = mass * smoothed / smoothed.sum(axis=1, keepdims=True)
    return shares


def _shared_out(data: ClassData, fit: Components) -> Components:
    common = np.tensordot(fit.weights, fit.scatters, 1)
    whiteners = inverse_factors((1 - data.pooling) * fit.scatters + data.pooling * common)
    offsets = data.values - fit.locations[:, :, None]
    white = whiteners @ offsets
    distances = np.einsum("min,min->mn", white, white)
    volumes = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
    logs = fit.law.log_g(distances)
    logs += (np.log(fit.weights) + volumes + fit.law.log_constant())[:, None]
    if fit.slants is not None:
        logs += log_twice_keep((fit.slants[:, None, :] @ offsets)[:, 0])
    for positions, shares in zip(data.categories, fit.shares, strict=True):
        padded = np.column_stack([np.where(shares > 0, shares, 1), np.ones(len(shares))])
        logs += np.log(padded).take(positions, axis=1)
    largest = logs.max(axis=0)
    members = np.exp(np.maximum(logs - largest, -60))
    totals = members.sum(axis=0)
    log_likelihood = float(data.counts @ (largest + np.log(totals)))
    return replace(
        fit, members=members / totals, distances=distances, log_likelihood=log_likelihood
    )
