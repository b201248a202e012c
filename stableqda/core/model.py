"""A fitted model, and the one score that every classifier uses.

score_k(x) = log prior_k + log density_k(x)
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import for_each_block
from stableqda.core.densities.density import Density
from stableqda.core.densities.ellipsoids import Distances
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.reach import Reach
from stableqda.core.densities.shapes import Shapes
from stableqda.core.labelled import LabelledRows
from stableqda.core.posteriors import winners
from stableqda.core.spec import PLAIN_ESTIMATORS, Spec
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.transforms.indicators import Indicators
from stableqda.core.transforms.transform import Transform
from stableqda.core.tuning.calibration import Calibration
from stableqda.core.validation import as_table, refuse_infinity
from stableqda.errors import InputError

REACH_ROWS = 300
REACH_ROWS_PER_COLUMN = 3  # in each class; with fewer, its own rows look too near


class Terms(NamedTuple):
    """The parts of the score: (K,), (K,) and (n, K)."""

    prior: Floats
    volume: Floats
    distance: Floats


@dataclass(frozen=True, eq=False)
class Model(Shapes):
    """Priors and class densities. The `density` is of the rows after the `transforms`.

    `fallbacks` say, in sentences, where the fit could not do as `spec` first asked.
    `reach`, if measured, takes the place of the laws in `typicality`.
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
    reach: Reach | None = None

    def scores(self, X: ArrayLike, then: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """(n, K) log posteriors up to a constant in each row, passed through `then`."""
        return self._by_block(X, lambda block: then(self._scores(block).T).T).T

    def predict(self, X: ArrayLike) -> Ints:
        X = as_table(X)
        codes = np.empty(len(X), dtype=np.intp)

        def fill(part: slice, block: Floats) -> None:
            codes[part] = winners(self._scores(block))

        self._for_each_block(X, fill)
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
        """(n,): the chance of a draw farther out than the row, from the component that suits it.

        Near 0, the row's numbers are unlike every class, however sure the posterior is.
        """
        if self.anatomy.elliptical is None:
            return np.ones(len(as_table(X)))

        def highest(block: Floats) -> Floats:
            judge, distances = self.elliptical, self._distances(block)
            if self.reach is not None:
                judge = replace(judge, laws=(self.reach.law,) * len(self.owners))
                squared = self.reach.standardized(distances.squared, self.owners)
                distances = distances._replace(squared=squared)
            return judge.mass_beyond(distances).max(axis=0)

        return self._by_block(X, highest, 1)[0]

    def distances(self, X: ArrayLike) -> Floats:
        """(n, components) squared Mahalanobis distances."""
        return self._by_block(X, lambda block: self._distances(block).squared, len(self.owners)).T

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

    def _distances(self, block: Floats) -> Distances:
        return self.elliptical.ellipsoids.distances(block[:, self.anatomy.columns])

    def _scores(self, block: Floats) -> Floats:
        if self.calibration is not None:
            return self._from_log_probs(self._level_log_probs(block, {}))
        if self.is_linear:
            return self._from_log_probs(self.elliptical.relative_log_prob(block))
        return self._from_log_probs(self.density.log_prob(block))

    def _level_log_probs(self, block: Floats, measured: dict[object, Distances]) -> Floats:
        """(K, n) log densities, with those of incomplete rows moved to the level of whole ones.

        A calibration reads that level, so a gap would otherwise favour a class by its units.
        `measured` keeps the distances for other models that have the same ellipsoids.
        """
        elliptical, plain = self.anatomy.elliptical, isinstance(self.density, Elliptical)
        if elliptical is None or not (plain or np.isnan(block).any()):
            return self.density.log_prob(block)
        if elliptical.ellipsoids not in measured:
            measured[elliptical.ellipsoids] = self._distances(block)
        distances = measured[elliptical.ellipsoids]
        logs = elliptical.log_prob_at(distances) if plain else self.density.log_prob(block)
        return logs if distances.seen is None else logs + elliptical.gap_allowance(distances)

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
    """Each model's (K, n) log densities, as a calibration takes them. Shared work is done once.

    They may differ from `log_prob` by a constant in each row.
    """
    X = as_table(X)
    results = {model: np.empty((len(model.priors), len(X))) for model in models}

    def fill(family: list[Model], part: slice, block: Floats) -> None:
        measured: dict[object, Distances] = {}
        for model in family:
            results[model][:, part] = model._level_log_probs(block, measured)

    for transforms in {model.transforms for model in models}:
        family = [model for model in results if model.transforms == transforms]
        widest = max(family, key=lambda model: (len(model.owners), not model.is_linear))
        widest._for_each_block(X, partial(fill, family))
    return [results[model] for model in models]


def score_together(models: Sequence[Model], X: ArrayLike) -> list[Floats]:
    """Each model's `scores`. Shared work is done once."""
    curved = list(dict.fromkeys(model for model in models if not model.is_linear))
    pairs = zip(curved, log_probs_together(curved, X), strict=True)
    scores = {model: model._from_log_probs(logs).T for model, logs in pairs}
    return [scores[model] if model in scores else model.scores(X) for model in models]


def with_reach(model: Model, rows: LabelledRows) -> Model:
    """A heavy-tailed model with the reach of its training rows, if they are enough to tell."""
    if model.anatomy.elliptical is None or model.spec.is_gaussian:
        return model
    p, each = model.laws[0].p, max(REACH_ROWS // len(rows.classes), 20)
    if rows.counts.min() < REACH_ROWS_PER_COLUMN * p:
        return model
    if model.spec.estimator in PLAIN_ESTIMATORS and not model.spec.pooling:
        return replace(model, reach=Reach.of_covariances(len(rows.classes), p))
    chosen = [own[:: 1 + len(own) // each] for own in rows.class_rows()]
    squared, start, distances = model.distances(rows.X[np.concatenate(chosen)]), 0, []
    for k, own in enumerate(chosen):
        distances.append(squared[start : start + len(own), model.owners == k].min(axis=1))
        start += len(own)
    return replace(model, reach=Reach.fit(distances, p))


def class_priors(spec: Spec, shares: Floats) -> Floats:
    if spec.priors is None:
        return shares
    if len(spec.priors) != len(shares):
        raise InputError(
            f"There are {len(spec.priors)} priors for {len(shares)} classes. "
            "Give one for each class, in sorted class order."
        )
    return np.array(spec.priors)
