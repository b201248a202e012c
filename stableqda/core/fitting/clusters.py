"""First guesses at the clusters of one class, from which EM starts. Data come as (p, n)."""

from collections.abc import Iterator, Sequence

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.estimation.scatter import inverse_factors
from stableqda.core.estimation.spread import median_and_spread

LLOYD_STEPS = 5
SOFT_EDGE = 3.0  # in spreads; beyond it values are drawn in, so that no far row gets a cluster
MOST_LEVELS = 12


def cluster_features(values: Floats, categories: Sequence[Ints], counts: Floats) -> Floats:
    """Bounded numbers, and indicators of the common levels."""
    centre, spread = median_and_spread(values, counts)
    spread = np.maximum(spread, 0.3 * spread.max(initial=0)) + 1e-12
    parts = [SOFT_EDGE * np.tanh((values - centre[:, None]) / (SOFT_EDGE * spread[:, None]))]
    for positions in categories:
        common = np.argsort(-np.bincount(positions, counts), kind="stable")[:MOST_LEVELS]
        parts.append(1.5 * (positions == common[:, None]))
    return np.concatenate(parts)


def partitions(features: Floats, counts: Floats, n_clusters: int, n_starts: int) -> Iterator[Ints]:
    """Each row's cluster, by k-means: from principal splits first, then from seeded draws."""
    yield _refined(features, counts, _split(features, counts, n_clusters))
    rng = np.random.default_rng(0)
    for start in range(1, n_starts):
        # Whitening finds clusters that lie side by side along their length.
        space = _whitened(features, counts) if start % 2 else features
        yield _refined(space, counts, _seeded(space, counts, n_clusters, rng))


def _split(features: Floats, counts: Floats, n_clusters: int) -> Ints:
    """Halve the widest cluster across its longest axis, until there are enough."""
    clusters = np.zeros(len(counts), dtype=np.intp)
    along = np.empty(len(counts))
    changed = [0]
    for new in range(1, n_clusters):
        for cluster in changed:
            own = clusters == cluster
            along[own] = _along_longest_axis(features[:, own], counts[own])
        widest = int(np.bincount(clusters, counts * along**2).argmax())
        far_side = (clusters == widest) & (along > 1e-9)
        if not far_side.any():
            break
        clusters[far_side], changed = new, [widest, new]
    return clusters


def _along_longest_axis(features: Floats, counts: Floats) -> Floats:
    offsets = features - (features @ counts / counts.sum())[:, None]
    along = offsets[:, np.square(offsets).sum(axis=0).argmax()] @ offsets
    for _ in range(10):  # the power method, which needs no p x p matrix
        axis = offsets @ (counts * along)
        along = axis @ offsets / (np.linalg.norm(axis) or 1)
    return along


def _whitened(features: Floats, counts: Floats) -> Floats:
    covariance = np.atleast_2d(np.cov(features, aweights=counts, bias=True))
    ridge = 0.01 * covariance.trace() / len(features) + 1e-12
    return inverse_factors(covariance + ridge * np.eye(len(features))) @ features


def _seeded(features: Floats, counts: Floats, n_clusters: int, rng: np.random.Generator) -> Ints:
    """k-means++: each further centre is a row, drawn by its squared distance from the others."""
    clusters, nearest = np.zeros(len(counts), dtype=np.intp), np.full(len(counts), np.inf)
    for cluster in range(n_clusters):
        ends = (counts * nearest if cluster else counts).cumsum()
        row = ends.searchsorted(rng.random() * ends[-1])
        distances = np.square(features - features[:, [row]]).sum(axis=0)
        clusters[distances < nearest] = cluster
        nearest = np.minimum(nearest, distances)
    return clusters


def _refined(features: Floats, counts: Floats, clusters: Ints) -> Ints:
    for _ in range(LLOYD_STEPS):
        members = memberships(clusters) * counts
        centres = members @ features.T / members.sum(axis=1, keepdims=True)
        nearness = centres @ features - np.square(centres).sum(axis=1, keepdims=True) / 2
        clusters = nearness.argmax(axis=0)
    return clusters


def memberships(clusters: Ints) -> Floats:
    """(M, n) of 0 and 1, for the clusters that have rows."""
    return (clusters == np.flatnonzero(np.bincount(clusters))[:, None]).astype(float)
