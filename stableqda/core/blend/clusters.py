"""Members that give each class one or many ellipsoids, fitted in a fixed few steps.

`StableQDA(components=...)` runs EM to its end. Here each of several mixtures is fitted in every
fold, and rough fits from different starts, averaged, classify as well at a tenth of the cost.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blend.encoding import Encoded, principal_axes
from stableqda.core.blend.member import Audition, Material
from stableqda.core.blocks import block_slices
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.mixture import Mixture
from stableqda.core.laws.likelihoods import Gaussian, Student
from stableqda.core.stopping import stop_if_unwanted

FLAG_HEIGHT = 2.0  # gives an even flag the variance of a number
ROWS_PER_CLUSTER = 8
FEWEST_IN_CLUSTER = 3
MOST_ROWS, MOST_ROWS_PER_CLUSTER = 1000, 150  # of a class: a base, and more for each cluster
K_MEANS_STEPS = 3
LEAST_MEMBERSHIP = 0.02  # beside that of a row's likeliest cluster


class ClusterRecipe(NamedTuple):
    """How one member is made.

    Attributes
    ----------
    clusters : for each class; 0 means normal classes with one scatter, as in LDA.
    normal : on normal scores, not on the scaled numbers.
    starts, steps : how many mixtures are averaged, and the EM steps of each.
    shrinkage : of the pooled scatter toward a sphere.
    pooling : the weight of the pooled scatter in a cluster's own, in rows for each column.
    most_columns, screen : beyond so many, keep the most telling columns, or else the main axes.
    degrees : of freedom, of each cluster's Student law.
    """

    clusters: int
    normal: bool = False
    starts: int = 1
    steps: int = 0
    shrinkage: float = 0.1
    pooling: float = 1.0
    most_columns: int = 32
    screen: bool = False
    degrees: float = 5.0


@dataclass(frozen=True, eq=False)
class Clusters:
    """Class densities of the numbers and flags: of those `kept`, or along (p, d) `axes`."""

    normal: bool
    centre: Floats
    kept: Ints | None
    axes: Floats | None
    density: Elliptical | Mixture
    priors: Floats

    def scores(self, rows: Encoded) -> Floats:
        points = _points(rows, self.normal) - self.centre
        if self.kept is not None:
            points = points[:, self.kept]
        if self.axes is not None:
            points = np.nan_to_num(points) @ self.axes
        if isinstance(self.density, Elliptical):
            logs = self.density.relative_log_prob(points)
        else:
            blocks = block_slices(len(points), len(self.density.owners) * points.shape[1])
            logs = np.hstack([self.density.log_prob(points[part]) for part in blocks])
        return logs + np.log(self.priors)[:, None]


def audition_clusters(material: Material, recipe: ClusterRecipe) -> Audition:
    points = _points(material.rows, recipe.normal)
    known = ~np.isnan(points)
    centre = np.clip(points, -5, 5).sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    points = np.where(known, points - centre, 0)
    axes, many = None, points.shape[1] > recipe.most_columns
    if many and not recipe.screen:
        most = min(recipe.most_columns, max(1, len(points) // 3))
        axes = principal_axes(np.clip(points, -5, 5), most)[1]
        points = points @ axes
    rng = np.random.default_rng(material.seed)

    def fit(rows: Ints) -> Clusters:
        X, codes, weights = points[rows], material.codes[rows], material.weights[rows]
        kept = None
        if many and recipe.screen:
            kept = _most_telling(X, codes, weights, recipe.most_columns)
            X = X[:, kept]
        density = _fit_density(X, codes, weights, material.n_classes, recipe, rng)
        return Clusters(recipe.normal, centre, kept, axes, density, material.shares(rows))

    *folds, everything = material.trainings
    return Audition(material.held_out_scores(list(map(fit, folds))), lambda: fit(everything))


def _points(rows: Encoded, normal: bool) -> Floats:
    return np.hstack([rows.normal if normal else rows.scaled, FLAG_HEIGHT * rows.flags])


def _most_telling(X: Floats, codes: Ints, weights: Floats, most: int) -> Ints:
    """The columns in which the class means lie farthest apart, for their spread."""
    members = (np.unique(codes)[:, None] == codes) * weights
    X = X - weights @ X / weights.sum()
    between = (np.square(members @ X) / members.sum(axis=1, keepdims=True)).sum(axis=0)
    ratios = between / (weights @ np.square(X) + 1e-9)
    return np.sort(np.argsort(-ratios.round(9), kind="stable")[:most])


def _fit_density(
    X: Floats,
    codes: Ints,
    weights: Floats,
    n_classes: int,
    recipe: ClusterRecipe,
    rng: np.random.Generator,
) -> Elliptical | Mixture:
    p = X.shape[1]
    # A far row pulls no harder than one at three times the usual distance.
    squares = np.einsum("ni,ni->n", X, X)
    pulls = weights * np.minimum(1, 9 * p / (squares + 1e-12))
    by_class = [np.flatnonzero(codes == k) for k in range(n_classes)]
    means = np.array([pulls[own] @ X[own] / (pulls[own].sum() + 1e-12) for own in by_class])
    offsets = (X - means[codes]) * np.sqrt(pulls / weights.sum())[:, None]
    pooled = offsets.T @ offsets
    sphere = (recipe.shrinkage * pooled.trace() / p + 1e-4) * np.eye(p)
    pooled = (1 - recipe.shrinkage) * pooled + sphere
    if not recipe.clusters:
        return Elliptical.of(means, pooled[None], [Gaussian(2.0, p)] * n_classes)

    law, parts, owners = Student(recipe.degrees, p), [], []
    for k, own in enumerate(by_class):
        stop_if_unwanted()
        own = own if own.size else np.arange(len(X))  # a class that the fold lacks has no prior
        wanted = int(np.clip(len(own) // ROWS_PER_CLUSTER, 1, recipe.clusters))
        most = MOST_ROWS + MOST_ROWS_PER_CLUSTER * wanted
        for _ in range(recipe.starts if wanted > 1 else 1):
            rows = own if len(own) <= most else rng.choice(own, most, replace=False)
            points = X[rows]
            members = _k_means(points, pulls[rows], wanted, rng)
            parts.append(_ellipsoids(points, weights[rows], members, pooled, law, recipe))
            owners += [k] * len(parts[-1][0])
    sizes, locations, scatters = map(np.concatenate, zip(*parts, strict=True))
    components = Elliptical.of(locations, scatters, [law] * len(sizes))
    return Mixture(components, np.array(owners), sizes / np.bincount(owners, sizes)[owners])


def _k_means(X: Floats, pulls: Floats, wanted: int, rng: np.random.Generator) -> Floats:
    """(clusters, n): each row's pull on its own cluster. Clusters that are too small dissolve."""
    if wanted == 1:
        return pulls[None]
    centres = X[rng.choice(len(X), wanted, replace=False)]
    for _ in range(K_MEANS_STEPS):
        nearness = X @ centres.T - np.square(centres).sum(axis=1) / 2
        # Rows of flags are often equally near two centres, and rounding must not choose.
        nearest = (nearness - 1e-8 * np.arange(len(centres))).argmax(axis=1)
        large = np.flatnonzero(np.bincount(nearest) >= FEWEST_IN_CLUSTER)
        members = (large[:, None] == nearest) * pulls
        centres = members @ X / members.sum(axis=1, keepdims=True)
    return members


def _ellipsoids(
    X: Floats, weights: Floats, pulls: Floats, pooled: Floats, law: Student, recipe: ClusterRecipe
) -> tuple[Floats, Floats, Floats]:
    """The sizes, locations and scatters of one class's clusters, after the recipe's EM steps."""
    sizes, prior_rows = (pulls > 0) @ weights, recipe.pooling * law.p
    for step in range(recipe.steps + 1):
        locations = pulls @ X / (pulls.sum(axis=1, keepdims=True) + 1e-12)
        squares = np.array([_squares(X, *own) for own in zip(pulls, locations, strict=True)])
        scatters = (squares + prior_rows * pooled) / (sizes + prior_rows)[:, None, None]
        if step == recipe.steps:
            break
        whiteners = np.linalg.inv(np.linalg.cholesky(scatters))
        white = (whiteners.reshape(-1, law.p) @ X.T).reshape(len(sizes), law.p, -1)
        white -= whiteners @ locations[:, :, None]
        distances = np.einsum("min,min->mn", white, white)
        volumes = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        logs = law.log_g(distances) + (volumes + np.log(sizes))[:, None]
        members = np.exp(np.maximum(logs - logs.max(axis=0), -30))
        members *= weights / members.sum(axis=0) * (members > LEAST_MEMBERSHIP)
        # A cluster that has lost its rows would close in on the last of them.
        counts = np.count_nonzero(members, axis=1)
        alive = counts >= min(FEWEST_IN_CLUSTER, counts.max())
        sizes, pulls = members.sum(axis=1)[alive], (members * law.weight(distances))[alive]
    return sizes, locations, scatters


def _squares(X: Floats, pulls: Floats, location: Floats) -> Floats:
    rows = pulls.nonzero()[0]
    offsets = X.take(rows, axis=0) - location
    return offsets.T * pulls[rows] @ offsets
