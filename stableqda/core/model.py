"""A fitted model, and the one score that every classifier uses.

score_k(x) = log prior_k + log density_k(x)
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import for_each_block
from stableqda.core.densities.density import Density
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.mixture import Mixture
from stableqda.core.densities.shapes import Shapes
from stableqda.core.densities.skewed import Skewed
from stableqda.core.estimation.scatter import regularize
from stableqda.core.laws.likelihoods import radial_law
from stableqda.core.posteriors import winners
from stableqda.core.spec import Spec
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.transforms.indicators import Indicators
from stableqda.core.transforms.transform import Transform
from stableqda.core.tuning.calibration import Calibration
from stableqda.core.validation import as_table, refuse_infinity
from stableqda.errors import InputError


class Terms(NamedTuple):
    """The parts of the score: (K,), (K,) and (n, K)."""

    prior: Floats
    volume: Floats
    distance: Floats


@dataclass(frozen=True, eq=False)
class Model(Shapes):
    """Priors and class densities. The `density` is of the rows after the `transforms`.

    `fallbacks` say, in sentences, where the fit could not do as `spec` first asked.
    """

    spec: Spec
    density: Density
    priors: Floats
    n_columns: int
    transforms: tuple[Transform, ...] = ()
    calibration: Calibration | None = None
    names: tuple[str, ...] | None = None
    iterations: int = 0
    fallbacks: tuple[str, ...] = ()

    def scores(self, X: ArrayLike, then: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """(n, K) log posteriors up to a constant in each row, passed through `then`."""
        return self._by_block(X, lambda block: then(self._scores(block).T).T).T

    def predict(self, X: ArrayLike) -> Ints:
        X = as_table(X)
        codes = np.empty(len(X), dtype=np.intp)
        self._for_each_block(
            X, lambda part, block: np.copyto(codes[part], winners(self._scores(block)))
        )
        return codes

    def log_prob(self, X: ArrayLike) -> Floats:
        """(K, n) class log densities in the data's units, before priors and calibration."""
        logs = self._by_block(X, self.density.log_prob)
        X = as_table(X)
        for transform in self.transforms:
            logs += transform.log_slope(X)
            X = transform(X)
        return logs

    def marginal(self, column: int, values: ArrayLike) -> Floats:
        """(K, n) class log densities of one column alone."""
        X = np.full((np.size(values), self.n_columns), np.nan)
        X[:, column] = values
        return self.log_prob(X)

    def typicality(self, X: ArrayLike) -> Floats:
        """(n,): the share of the likeliest component's own draws that would lie farther out.

        Near 0, the row's numbers are unlike every class, however sure the posterior is.
        """
        elliptical, columns = self.anatomy.elliptical, self.anatomy.columns
        if elliptical is None:
            return np.ones(len(as_table(X)))
        return self._by_block(
            X, lambda block: elliptical.mass_beyond(block[:, columns]).max(axis=0), 1
        )[0]

    def distances(self, X: ArrayLike) -> Floats:
        """(n, components) squared Mahalanobis distances."""
        ellipsoids, columns = self.elliptical.ellipsoids, self.anatomy.columns
        return self._by_block(
            X, lambda block: ellipsoids.distances(block[:, columns]).squared, len(self.owners)
        ).T

    def terms(self, X: ArrayLike) -> Terms:
        """A mixture's volume is the mean of its components'. `distance` holds all the rest."""
        laws = self.laws
        constant = laws[0].log_constant() if len(set(laws)) == 1 else 0.0
        volume = np.bincount(self.owners, self.weights * self.log_determinants) / -2
        distance = self._by_block(X, self.density.log_prob).T - volume - constant
        if self.calibration is not None:
            volume = self.calibration(volume[:, None] + constant)[:, 0]
            distance = distance @ self.calibration.slopes.T
        return Terms(np.log(self.priors), volume, distance)

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """(n, p) rows drawn from the model, and their classes."""
        counts = rng.multinomial(n, self.priors / self.priors.sum())
        X = np.concatenate([self.density.sample(k, m, rng) for k, m in enumerate(counts)])
        for transform in reversed(self.transforms):
            X = transform.inverse(X)
        order = rng.permutation(n)
        return X[order], np.repeat(np.arange(len(counts)), counts)[order]

    def transformed(self, X: Floats) -> Floats:
        """The rows as the density sees them."""
        for transform in self.transforms:
            X = transform(X)
        return X

    @property
    def ignored_columns(self) -> Ints:
        """The numeric columns that the model leaves out, as constant or redundant."""
        sources = np.arange(self.n_columns)
        for transform in self.transforms:
            sources = sources[transform.sources()] if isinstance(transform, Indicators) else sources
        elliptical = self.anatomy.elliptical
        if elliptical is None:
            return np.setdiff1d(sources, sources[self.anatomy.columns])
        sources = sources[self.anatomy.columns]
        return np.setdiff1d(sources, sources[elliptical.ellipsoids.columns.kept])

    @property
    def is_linear(self) -> bool:
        """Whether the scores differ by linear functions of the transformed columns."""
        return isinstance(self.density, Elliptical) and self.density.is_linear

    def _scores(self, block: Floats) -> Floats:
        if self.calibration is None and self.is_linear:
            return self._from_log_probs(self.elliptical.relative_log_prob(block))
        return self._from_log_probs(self.density.log_prob(block))

    def _from_log_probs(self, logs: Floats) -> Floats:
        """(K, n) scores, written over the logs."""
        if self.calibration is not None:
            logs = self.calibration(logs)
        logs += np.log(self.priors)[:, None]
        return logs

    def _for_each_block(self, X: Floats, fill: Callable[[slice, Floats], object]) -> None:
        if X.shape[1] != self.n_columns:
            raise InputError(f"The rows have {X.shape[1]} columns; the model has {self.n_columns}.")

        def transform_and_fill(part: slice) -> None:
            stop_if_unwanted()
            if np.isinf(X[part]).any():
                refuse_infinity(X, self.names)
            fill(part, self.transformed(X[part]))

        elliptical, width = self.anatomy.elliptical, len(self.owners)
        if elliptical is not None and not self.is_linear:
            width = elliptical.ellipsoids.width
        for_each_block(transform_and_fill, len(X), self.n_columns + width)

    def _by_block(
        self, X: ArrayLike, compute: Callable[[Floats], Floats], height: int | None = None
    ) -> Floats:
        X = as_table(X)
        result = np.empty((height or len(self.priors), len(X)))
        self._for_each_block(X, lambda part, block: np.copyto(result[:, part], compute(block)))
        return result


def log_probs_together(models: Sequence[Model], X: ArrayLike) -> list[Floats]:
    """Each model's (K, n) log densities of the transformed rows. Shared work is done once."""
    X = as_table(X)
    results = {model: np.empty((len(model.priors), len(X))) for model in models}
    families: dict[tuple[Transform, ...], list[Model]] = {}
    for model in results:
        families.setdefault(model.transforms, []).append(model)
    for family in families.values():

        def fill(part: slice, block: Floats, family: list[Model] = family) -> None:
            shared = {m.density.ellipsoids for m in family if isinstance(m.density, Elliptical)}
            distances = {ellipsoids: ellipsoids.distances(block) for ellipsoids in shared}
            for model in family:
                density = model.density
                if isinstance(density, Elliptical):
                    results[model][:, part] = density.log_prob_at(distances[density.ellipsoids])
                else:
                    results[model][:, part] = density.log_prob(block)

        max(family, key=lambda model: (len(model.owners), not model.is_linear))._for_each_block(
            X, fill
        )
    return [results[model] for model in models]


def score_together(models: Sequence[Model], X: ArrayLike) -> list[Floats]:
    """Each model's `scores`. Shared work is done once."""
    curved = list(dict.fromkeys(model for model in models if not model.is_linear))
    pairs = zip(curved, log_probs_together(curved, X), strict=True)
    scores = {model: model._from_log_probs(logs).T for model, logs in pairs}
    return [scores[model] if model in scores else model.scores(X) for model in models]


def known_model(
    locations: ArrayLike,
    scatters: ArrayLike,
    priors: ArrayLike,
    spec: Spec,
    owners: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    slants: ArrayLike | None = None,
) -> Model:
    """The model with given parameters, regularized as `spec` says. `spec.priors` comes first.

    With `owners`, each location and scatter is a component of that class. `weights` are the
    components' shares of their class, by default equal, and `slants` skew them.
    """
    if isinstance(spec.alpha, str):
        raise InputError("With given parameters nothing is fitted. Give alpha as a number.")
    centres, shares = np.asarray(locations, float), np.asarray(priors, float)
    n_components, p = centres.shape
    classes = np.arange(n_components) if owners is None else np.asarray(owners, np.intp)
    parts = np.ones(n_components) if weights is None else np.asarray(weights, float)
    parts = parts / np.bincount(classes, parts)[classes]
    shapes = np.asarray(scatters, float)
    shapes = regularize(shapes, shares[classes] * parts, spec.pooling, spec.shrinkage, np.ones(p))
    base = Elliptical.of(
        centres, shapes, [radial_law(spec.likelihood, spec.alpha, p)] * n_components
    )
    density: Density = base
    if slants is not None and np.asarray(slants).any():
        density = Skewed(base, np.asarray(slants, float))
    if not np.array_equal(classes, np.arange(len(shares))):
        density = Mixture(density, classes, parts)
    return Model(spec, density, class_priors(spec, shares), p)


def class_priors(spec: Spec, shares: Floats) -> Floats:
    if spec.priors is None:
        return shares
    if len(spec.priors) != len(shares):
        raise InputError(
            f"There are {len(spec.priors)} priors for {len(shares)} classes. "
            "Give one for each class, in sorted class order."
        )
    return np.array(spec.priors)
