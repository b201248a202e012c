"""Fit any number of models to one table, sharing whatever they have in common."""

from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import for_each_block, serial_blas
from stableqda.core.densities.ellipsoids import FARTHEST, Ellipsoids
from stableqda.core.estimation.class_rows import ClassRows
from stableqda.core.estimation.columns import useful_columns
from stableqda.core.estimation.estimates import Estimates
from stableqda.core.estimation.fit_alpha import fit_alpha
from stableqda.core.estimation.rule import RuleReading, read_rule
from stableqda.core.estimation.scatter import is_regular, regularize, repaired
from stableqda.core.estimation.tail_index import tail_index
from stableqda.core.holdout.folds import stratified_splits, thin
from stableqda.core.holdout.held_out import HeldOut
from stableqda.core.laws.likelihoods import Likelihood
from stableqda.core.memo import memo
from stableqda.core.model import Model, class_priors
from stableqda.core.spec import Spec
from stableqda.core.tuning.criteria import loss
from stableqda.core.tuning.symmetrize import YeoJohnson
from stableqda.core.validation import Names, as_table, encode_labels
from stableqda.errors import InputError

AUTO_CHOICES = ("sample", "standard", "robust-scaled", "mle", "robust")
AUTO_ROWS = 6000
CROSS_VALIDATED_ROWS = 10_000
AMPLE_ROWS_PER_FEATURE = 10
INNER_FOLDS = 5
FLAT_VARIANCE = 1e-3  # of a column that is constant in a class, relative to its usual variance


class TrainingSet:
    """Labelled rows. `shares` are the classes' true shares, if the rows were thinned."""

    @serial_blas
    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        columns: Names = None,
        standardize: bool = True,
        shares: Floats | None = None,
    ) -> None:
        self.X, self.standardize = as_table(X), standardize
        self.names = getattr(X, "columns", None) if columns is None else columns
        self.classes, self.codes = encode_labels(y, len(self.X))
        if len(self.classes) < 2:
            raise InputError(
                f"All rows are of one class, '{self.classes[0]}'. Add rows of a second class."
            )
        self.counts = np.bincount(self.codes)
        self.shares = self.counts / len(self.codes) if shares is None else shares
        # On small integers a stable sort is a radix sort.
        order = np.argsort(self.codes.astype(np.min_scalar_type(len(self.counts))), kind="stable")
        ends = self.counts.cumsum().tolist()
        self._indices = [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        groups = [ClassRows(self.X, index) for index in self._indices]
        self._columns = useful_columns(self.X, groups, self.names)
        self._estimates = Estimates(groups, self._columns, self.shares, standardize)
        self._living_ellipsoids: MutableMapping[tuple, Ellipsoids] = WeakValueDictionary()

    @serial_blas
    def fit(self, spec: Spec, held_out: HeldOut | None = None) -> Model:
        """`held_out` gives the folds from which to calibrate, in place of stratified ones."""
        if spec.calibrate:
            model = self.fit(replace(spec, calibrate=False))
            held_out = held_out or self.thinned(CROSS_VALIDATED_ROWS)._held_out()
            spec = replace(model.spec, calibrate=spec.calibrate)
            return replace(model, spec=spec, calibration=held_out.calibration(spec))
        priors = class_priors(spec, self.shares)
        if spec.symmetrize:
            transform, symmetric = self.symmetrized()
            model = symmetric.fit(replace(spec, symmetrize=False))
            return replace(model, spec=replace(model.spec, symmetrize=True), transform=transform)
        if spec.estimator == "rule":
            spec = replace(spec, estimator=self.rule().estimator)
        elif spec.estimator == "auto":
            spec = replace(spec, estimator=self._best_estimator(spec))
        alphas = self._alphas(spec.alpha, spec.likelihood)
        laws = tuple(Likelihood(spec.likelihood, alpha, self._estimates.p) for alpha in alphas)
        estimator = spec.estimator
        if estimator == "mle" and all(law.is_gaussian for law in laws):
            estimator = "sample"
        laws = laws if estimator == "mle" else ()
        ellipsoids = self._ellipsoids(estimator, laws, spec.pooling, spec.shrinkage)
        iterations = self._estimates.get(estimator, laws).iterations
        return Model(spec, ellipsoids, priors, np.array(alphas), iterations, names=self.names)

    @memo
    def rule(self) -> RuleReading:
        """The poster's table, read at the median index over classes and columns."""
        indices = np.concatenate([tail_index(self.X[index]) for index in self._indices])
        known = indices[~np.isnan(indices)]
        alpha = float(np.median(known)) if known.size else float("nan")
        return read_rule(alpha, self.log10_determinant_ratio())

    def log10_determinant_ratio(self) -> float:
        spread_out = self.counts > 1  # a single row has no scatter to compare
        scatters = self._estimates.get("sample", ()).scatters[spread_out]
        if not all(map(is_regular, scatters)):
            shrunk = self._estimates.get("standard", ()).scatters[spread_out]
            scatters = np.array([repaired(each, self._flat_variances()) for each in shrunk])
        logs = np.linalg.slogdet(scatters)[1] if spread_out.any() else 0.0
        return float(np.ptp(logs) / np.log(10))

    def subset(self, rows: Ints, shares: Floats | None = None) -> "TrainingSet":
        labels: NDArray = self.classes[self.codes[rows]]
        return TrainingSet(self.X[rows], labels, self.names, self.standardize, shares)

    @memo
    def symmetrized(self) -> tuple[YeoJohnson, "TrainingSet"]:
        transform = YeoJohnson.fit(self.X, self.codes)
        X = np.empty(self.X.shape)
        for_each_block(lambda part: np.copyto(X[part], transform(self.X[part])), len(X), len(X.T))
        labels = self.classes[self.codes]
        return transform, TrainingSet(X, labels, self.names, self.standardize, self.shares)

    def row_weights(self, priors: Floats) -> Floats:
        """Weights with a mean of 1 under which the classes have these priors."""
        return (priors / self.counts * len(self.codes))[self.codes]

    @memo
    def _alphas(self, alpha: float | str, likelihood: str) -> tuple[float, ...]:
        if likelihood == "gaussian":
            return (2.0,) * len(self.classes)
        if not isinstance(alpha, str):
            return (float(alpha),) * len(self.classes)
        distances, p = self._estimates.robust_distances(), self._estimates.p
        if alpha == "per-class":
            return tuple(fit_alpha([D], p) for D in distances)
        return (fit_alpha(distances, p),) * len(self.classes)

    def _ellipsoids(
        self, estimator: str, laws: tuple[Likelihood, ...], pooling: float, shrinkage: float
    ) -> Ellipsoids:
        """Shared by the models that are alive together, and freed with them."""
        key = (estimator, laws, pooling, shrinkage)
        ellipsoids = self._living_ellipsoids.get(key)
        if ellipsoids is None:
            self._check_rows(estimator, pooling)
            locations, scatters, units, _ = self._estimates.get(estimator, laws)
            if not (sizes := scatters.max(axis=(1, 2))).max() < FARTHEST:
                raise InputError(
                    f"Class '{self.classes[sizes.argmax()]}' has rows too far apart for a "
                    f"'{estimator}' scatter to be computed. Drop its farthest rows."
                )
            scatters = regularize(scatters, self.shares, pooling, shrinkage, units)
            ellipsoids = Ellipsoids(locations, scatters, self._columns, self._flat_variances)
            self._living_ellipsoids[key] = ellipsoids
        return ellipsoids

    def _flat_variances(self) -> Floats:
        return FLAT_VARIANCE * self._estimates.spread() ** 2

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_living_ellipsoids": {}}  # weak references do not pickle

    def _check_rows(self, estimator: str, pooling: float) -> None:
        k, p = self.counts.argmin(), self._estimates.p
        if pooling == 0 and self.counts[k] == 1:
            raise InputError(
                f"Class '{self.classes[k]}' has 1 sample row, too few for a scatter of its own. "
                "Add rows, or use pooling above 0 (LDA or regularized QDA)."
            )
        if pooling == 0 and estimator == "sample" and self.counts[k] <= p:
            raise InputError(
                f"Class '{self.classes[k]}' has {self.counts[k]} rows, but its own covariance in "
                f"{p} features needs {p + 1}. Use pooling above 0, the estimator 'standard', "
                "or fewer features."
            )

    def thinned(self, most_rows: int) -> "TrainingSet":
        return self if len(self.X) <= most_rows else self._thinned(most_rows)

    @memo
    def _thinned(self, most_rows: int) -> "TrainingSet":
        return self.subset(thin(self.codes, most_rows), self.shares)

    @memo
    def _held_out(self) -> HeldOut:
        return HeldOut(self, stratified_splits(self.codes, INNER_FOLDS))

    def _own_scores(self, specs: list[Spec]) -> Iterator[tuple[Spec, Floats]]:
        """Scores of the training rows themselves, under each spec that can be fitted."""
        for spec in specs:
            with suppress(InputError):
                yield spec, self.fit(spec).scores(self.X)

    @memo
    def _best_estimator(self, spec: Spec) -> str:
        """The least loss on the training rows, cross-validated if they are few for their width."""
        judge = self.thinned(AUTO_ROWS)
        if spec.alpha == "fit":
            spec = replace(spec, alpha=self._alphas(spec.alpha, spec.likelihood)[0])
        few = self._estimates.few_rows()
        choices = AUTO_CHOICES + (("mixed",) if few.any() and not few.all() else ())
        candidates = [replace(spec, estimator=estimator) for estimator in choices]
        weights = judge.row_weights(class_priors(spec, self.shares))
        if judge.counts.min() >= AMPLE_ROWS_PER_FEATURE * self._estimates.p:
            codes = judge.codes
            scored = judge._own_scores(candidates)
        else:
            try:
                held_out = judge._held_out()
            except InputError:
                return "standard"
            codes, weights = held_out.codes, weights[held_out.rows]
            scored = held_out.scores(candidates)
        errors = {each.estimator: loss(scores, codes, weights) for each, scores in scored}
        return min(errors, key=errors.__getitem__, default="standard")
