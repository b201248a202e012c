"""A fitted model and the one score that every classifier uses.

score_k(x) = log prior_k - 1/2 log det S_k + log g(D_k),    D_k = (x - m_k)' S_k^-1 (x - m_k)
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import for_each_block
from stableqda.core.densities.ellipsoids import PANEL, Ellipsoids
from stableqda.core.estimation.columns import Columns
from stableqda.core.estimation.scatter import regularize
from stableqda.core.laws.likelihoods import Likelihood
from stableqda.core.spec import Spec
from stableqda.core.tuning.calibration import Calibration
from stableqda.core.tuning.symmetrize import YeoJohnson
from stableqda.core.validation import Names, as_table, check_finite
from stableqda.errors import InputError


class Terms(NamedTuple):
    """The parts of the score: (K,), (K,) and (n, K)."""

    prior: Floats
    volume: Floats
    distance: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """With a `transform`, the locations and scatters describe the transformed columns."""

    spec: Spec
    ellipsoids: Ellipsoids
    priors: Floats
    alphas: Floats
    iterations: int = 0
    transform: YeoJohnson | None = None
    calibration: Calibration | None = None
    names: Names = None

    @property
    def locations(self) -> Floats:
        columns = self.ellipsoids.columns
        return columns.offset + self.ellipsoids.locations @ columns.basis.T

    @property
    def scatters(self) -> Floats:
        basis = self.ellipsoids.columns.basis
        return basis @ self.ellipsoids.scatters @ basis.T * np.ones((len(self.priors), 1, 1))

    @property
    def laws(self) -> list[Likelihood]:
        return [
            Likelihood(self.spec.likelihood, a, self.ellipsoids.p) for a in self.alphas.tolist()
        ]

    def mass_distances(self, mass: float) -> Floats:
        return np.array([law.mass_distance(mass) for law in self.laws])

    def distances(self, X: ArrayLike) -> Floats:
        return self._by_block(X, self.ellipsoids.distances)

    def terms(self, X: ArrayLike) -> Terms:
        volume, distance = self._volume(), self._log_g(self.distances(X).T).T
        if self.calibration is not None:
            volume = self.calibration(volume[:, None])[:, 0]
            distance = distance @ self.calibration.slopes.T
        return Terms(np.log(self.priors), volume, distance)

    def scores(self, X: ArrayLike, then: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """(n, K) sums of the terms, up to a constant in each row, passed through `then`."""
        return self._by_block(X, lambda lifted: then(self._scores(lifted).T).T)

    def predict(self, X: ArrayLike) -> Ints:
        X = as_table(X)
        codes = np.empty(len(X), dtype=np.intp)

        def fill(part: slice, lifted: Floats) -> None:
            codes[part] = self._scores(lifted).argmax(axis=0)

        self._for_each_block(X, fill)
        return codes

    def log_densities(self, distances: Floats) -> Floats:
        """The volume and distance terms of (K, n) squared distances, before any calibration."""
        terms = self._log_g(distances)
        terms += self._volume()[:, None]
        return terms

    def _log_g(self, distances: Floats) -> Floats:
        laws = self.laws
        if len(set(laws)) == 1:
            return laws[0].log_g(distances)
        pairs = zip(laws, distances, strict=True)
        return np.array([law.log_g(D) + law.log_constant() for law, D in pairs])

    def _volume(self) -> Floats:
        return -self.ellipsoids.log_determinants / 2

    @property
    def _is_linear(self) -> bool:
        gaussian = all(law.is_gaussian for law in self.laws)
        return self.ellipsoids.shared and gaussian and self.calibration is None

    def _scores(self, lifted: Floats, distances: Floats | None = None) -> Floats:
        if self._is_linear:
            scores = self.ellipsoids.linear_terms(lifted)
        elif distances is None:
            scores = self.log_densities(self.ellipsoids.distances(lifted))
        else:
            scores = self.log_densities(distances)
        if self.calibration is not None:
            scores = self.calibration(scores)
        scores += np.log(self.priors)[:, None]
        return scores

    def _for_each_block(self, X: Floats, fill: Callable[[slice, Floats], None]) -> None:
        expected = len(self.ellipsoids.columns.offset)
        if X.shape[1] != expected:
            raise InputError(f"The rows have {X.shape[1]} columns; the model has {expected}.")

        def lift_and_fill(part: slice) -> None:
            block = X[part]
            if not np.isfinite(block).all():
                check_finite(X, self.names)
            block = block if self.transform is None else self.transform(block)
            fill(part, self.ellipsoids.lift(block))

        n_classes = len(self.priors)
        width = expected + n_classes * (1 if self._is_linear else min(expected, PANEL))
        for_each_block(lift_and_fill, len(X), width)

    def _by_block(self, X: ArrayLike, compute: Callable[[Floats], Floats]) -> Floats:
        X = as_table(X)
        result = np.empty((len(self.priors), len(X)))
        self._for_each_block(X, lambda part, lifted: np.copyto(result[:, part], compute(lifted)))
        return result.T


def score_together(models: Sequence[Model], X: ArrayLike) -> list[Floats]:
    """Each model's scores. Models with the same ellipsoids share their distances."""
    X = as_table(X)
    results = {model: np.empty((len(model.priors), len(X))) for model in models}

    def fill(sharing: list[Model], part: slice, lifted: Floats) -> None:
        linear = all(model._is_linear for model in sharing)
        distances = None if linear else sharing[0].ellipsoids.distances(lifted)
        for model in sharing:
            results[model][:, part] = model._scores(lifted, distances)

    for ellipsoids in {model.ellipsoids for model in models}:
        sharing = [model for model in results if model.ellipsoids is ellipsoids]
        sharing[0]._for_each_block(X, partial(fill, sharing))
    return [results[model].T for model in models]


def known_model(locations: ArrayLike, scatters: ArrayLike, priors: ArrayLike, spec: Spec) -> Model:
    """The model with given parameters, regularized as `spec` says. `spec.priors` comes first."""
    if isinstance(spec.alpha, str):
        raise InputError("With given parameters nothing is fitted. Give alpha as a number.")
    centres, shares = np.asarray(locations, float), np.asarray(priors, float)
    units = np.ones(centres.shape[1])
    shapes = regularize(np.asarray(scatters, float), shares, spec.pooling, spec.shrinkage, units)
    ellipsoids = Ellipsoids(centres, shapes, Columns.all_of(len(units)), lambda: units)
    return Model(spec, ellipsoids, class_priors(spec, shares), np.full(len(shares), spec.alpha))


def class_priors(spec: Spec, shares: Floats) -> Floats:
    if spec.priors is None:
        return shares
    if len(spec.priors) != len(shares):
        raise InputError(
            f"There are {len(spec.priors)} priors for {len(shares)} classes. "
            "Give one for each class, in sorted class order."
        )
    return np.array(spec.priors)
