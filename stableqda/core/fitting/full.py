"""One ellipsoid for each class, with a full scatter matrix."""

from collections.abc import MutableMapping
from weakref import WeakValueDictionary

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.densities.ellipsoids import FARTHEST, Ellipsoids
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.estimation.class_rows import ClassRows
from stableqda.core.estimation.columns import useful_columns
from stableqda.core.estimation.estimates import Estimate, Estimates
from stableqda.core.estimation.fit_alpha import fit_alpha
from stableqda.core.estimation.scatter import is_regular, regularize, repaired
from stableqda.core.estimation.spread import weights_of
from stableqda.core.fitting.gaps import filled
from stableqda.core.labelled import LabelledRows
from stableqda.core.laws.likelihoods import Likelihood, radial_law
from stableqda.core.memo import memo
from stableqda.core.spec import Spec
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError

FLAT_VARIANCE = 1e-3  # of a column that is constant in a class, relative to its usual variance


class FullFitter:
    """Fits numeric rows. Each estimate is made once, however many specs ask for it."""

    def __init__(self, rows: LabelledRows, shares: Floats, standardize: bool) -> None:
        groups = _class_moments(rows)
        # Gaps show in the moments, so a whole table is spared the search for them.
        if any(np.isnan(group.offset).any() for group in groups):
            refuse_infinity(rows.X, rows.columns)
            rows = filled(rows)
            groups = _class_moments(rows)
        self.rows, self._shares = rows, shares
        self.columns = useful_columns(rows.X, groups, rows.columns)
        self.estimates = Estimates(groups, self.columns, shares, standardize)
        self._living: MutableMapping[tuple, Ellipsoids] = WeakValueDictionary()

    def fit(self, spec: Spec) -> tuple[Elliptical, Estimate]:
        """For a spec that names its estimator. Densities that are alive together share arrays."""
        alphas = self.alphas(spec.alpha, spec.likelihood)
        laws = tuple(radial_law(spec.likelihood, alpha, self.estimates.p) for alpha in alphas)
        estimator = spec.estimator
        if estimator == "mle" and all(law.is_gaussian for law in laws):
            estimator = "sample"
        used_laws: tuple[Likelihood, ...] = laws if estimator == "mle" else ()
        key = (estimator, used_laws, spec.pooling, spec.shrinkage)
        self.check_rows(estimator, spec.pooling)
        estimate = self.estimates.get(estimator, used_laws)
        ellipsoids = self._living.get(key)
        if ellipsoids is None:
            self._check_size(estimate, estimator)
            scatters = regularize(
                estimate.scatters, self._shares, spec.pooling, spec.shrinkage, estimate.units
            )
            ellipsoids = self._living[key] = self.ellipsoids(estimate.locations, scatters)
        return Elliptical(ellipsoids, laws), estimate

    def ellipsoids(self, locations: Floats, scatters: Floats) -> Ellipsoids:
        return Ellipsoids.regular(locations, scatters, self.columns, self._flat_variances)

    @memo
    def alphas(self, alpha: float | str, likelihood: str) -> tuple[float, ...]:
        n_classes = len(self._shares)
        if likelihood == "gaussian":
            return (2.0,) * n_classes
        if not isinstance(alpha, str):
            return (float(alpha),) * n_classes
        distances, p = self.estimates.robust_distances(), self.estimates.p
        if alpha == "per-class":
            return tuple(fit_alpha([D], p) for D in distances)
        return (fit_alpha(distances, p),) * n_classes

    def log10_determinant_ratio(self) -> float:
        spread_out = self.rows.counts > 1  # a single row has no scatter to compare
        scatters = self.estimates.get("sample", ()).scatters[spread_out]
        if not all(map(is_regular, scatters)):
            shrunk = self.estimates.get("standard", ()).scatters[spread_out]
            scatters = np.array([repaired(each, self._flat_variances()) for each in shrunk])
        logs = np.linalg.slogdet(scatters)[1] if spread_out.any() else 0.0
        return float(np.ptp(logs) / np.log(10))

    def check_rows(self, estimator: str, pooling: float) -> None:
        if pooling > 0:
            return
        counts, p = self.rows.counts, self.estimates.p
        k = counts.argmin()
        if counts[k] == 1:
            raise InputError(
                f"Class '{self.rows.classes[k]}' has 1 sample row, too few for a scatter of its "
                "own. Add rows, or use pooling above 0 (LDA or regularized QDA)."
            )
        if estimator == "sample" and counts[k] <= p:
            raise InputError(
                f"Class '{self.rows.classes[k]}' has {counts[k]} rows, but its own covariance in "
                f"{p} features needs {p + 1}. Use pooling above 0, the estimator 'standard', "
                "or fewer features."
            )

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_living": {}}  # weak references do not pickle

    def _check_size(self, estimate: Estimate, estimator: str) -> None:
        sizes = estimate.scatters.max(axis=(1, 2))
        if not sizes.max() < FARTHEST:
            raise InputError(
                f"Class '{self.rows.classes[sizes.argmax()]}' has rows too far apart for a "
                f"'{estimator}' scatter to be computed. Drop its farthest rows."
            )

    def _flat_variances(self) -> Floats:
        return FLAT_VARIANCE * self.estimates.spread() ** 2


def _class_moments(rows: LabelledRows) -> list[ClassRows]:
    return [
        ClassRows(rows.X, index, weights_of(index, rows.weights)) for index in rows.class_rows()
    ]
