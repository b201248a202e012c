"""From a spec that leaves no choice open to the class densities that it describes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.densities.categorical import Categorical, Product
from stableqda.core.densities.density import Density
from stableqda.core.densities.elliptical import Elliptical
from stableqda.core.densities.mixture import Mixture
from stableqda.core.estimation.fit_alpha import fit_alpha
from stableqda.core.estimation.rule import RuleReading, read_rule
from stableqda.core.estimation.spread import as_copies, weights_of
from stableqda.core.estimation.tail_index import tail_index
from stableqda.core.fitting.categories import fit_categorical
from stableqda.core.fitting.defaults import MOST_COLUMNS_FOR_A_RIDGE, is_wide
from stableqda.core.fitting.full import FullFitter
from stableqda.core.fitting.gaps import filled
from stableqda.core.fitting.mixtures import ComponentFit, as_subclasses, fit_components
from stableqda.core.fitting.structured import StructuredFitter
from stableqda.core.labelled import LabelledRows
from stableqda.core.laws.likelihoods import radial_law
from stableqda.core.memo import memo
from stableqda.core.spec import PLAIN_ESTIMATORS, Spec


class DensityFit(NamedTuple):
    """`degenerate` are the classes whose estimator reached no solution."""

    density: Density
    iterations: int = 0
    degenerate: tuple[int, ...] = ()


class DensityFitter:
    """Numbers get ellipsoids and categories get shares; components join the two."""

    def __init__(self, rows: LabelledRows, shares: Floats, standardize: bool) -> None:
        self._rows, self._shares, self._standardize = rows, shares, standardize
        self.numbers = rows.select(rows.numeric) if rows.levels else rows

    @property
    @memo
    def has_numbers(self) -> bool:
        """Beside categories, numeric columns that are all constant or empty are as good as none."""
        X = self.numbers.X
        return not self._rows.levels or bool((np.fmax.reduce(X) > np.fmin.reduce(X)).any())

    @memo
    def full(self) -> FullFitter:
        return FullFitter(self.numbers, self._shares, self._standardize)

    def fit(self, spec: Spec) -> DensityFit:
        if self.has_numbers and spec.scatter != "full":
            return DensityFit(self._joined(self._structured_components(spec)))
        if spec.is_flexible:
            fitter = self.full() if self.has_numbers else None
            if fitter is not None:
                fitter.check_rows("mle", spec.pooling)
            parts = fit_components(self._rows, self._shares, fitter, self._categories(), spec)
            return DensityFit(self._joined(parts), parts.iterations)
        if not self.has_numbers:
            return DensityFit(self._product(None, self._categories()))
        numbers, estimate = self.full().fit(spec)
        density = self._product(numbers, self._categories())
        return DensityFit(density, estimate.iterations, estimate.degenerate)

    @memo
    def rule(self) -> RuleReading:
        """The poster's table, read at the median index over classes and columns."""
        rows = filled(self.numbers)
        copies = (own[as_copies(weights_of(own, rows.weights))] for own in rows.class_rows())
        indices = np.concatenate([tail_index(rows.X[own]) for own in copies])
        known = indices[~np.isnan(indices)]
        alpha = float(np.median(known)) if known.size else float("nan")
        return read_rule(alpha, self.log10_determinant_ratio())

    def log10_determinant_ratio(self) -> float:
        if not self.has_numbers:
            return 0.0
        if is_wide(self.numbers) and self.numbers.X.shape[1] > MOST_COLUMNS_FOR_A_RIDGE:
            logs = self._structured(False).ellipsoids(True, 0.0).log_determinants()
            return float(np.ptp(logs) / np.log(10))
        return self.full().log10_determinant_ratio()

    @memo
    def _categories(self) -> Categorical | None:
        return fit_categorical(self._rows) if self._rows.levels else None

    @memo
    def _structured(self, robust: bool) -> StructuredFitter:
        return StructuredFitter(self.numbers, robust)

    def _structured_components(self, spec: Spec) -> ComponentFit:
        robust = spec.estimator not in PLAIN_ESTIMATORS
        fitter, owners = self._structured(robust), np.arange(len(self._shares))
        if isinstance(spec.components, int | np.integer) and spec.components > 1:
            clusters, owners = as_subclasses(fitter.rows, spec.components)
            rows = replace(self.numbers, codes=clusters.codes, classes=clusters.classes)
            fitter = StructuredFitter(rows, robust)
        ellipsoids = fitter.ellipsoids(spec.scatter == "factor", spec.pooling)
        p, alphas = len(fitter.columns.kept), [spec.alpha] * len(owners)
        if spec.likelihood == "gaussian":
            alphas = [2.0] * len(owners)
        elif isinstance(spec.alpha, str):
            every = ellipsoids.distances(self.numbers.X).squared
            pairs = zip(every, fitter.rows.class_rows(), strict=True)
            own = [D[index][as_copies(weights_of(index, self._rows.weights))] for D, index in pairs]
            alphas = [fit_alpha(own, p)] * len(owners)
            if spec.alpha == "per-class":
                by_class = ([own[j] for j in np.flatnonzero(owners == k)] for k in owners)
                alphas = [fit_alpha(distances, p) for distances in by_class]
        laws = tuple(radial_law(spec.likelihood, float(alpha), p) for alpha in alphas)
        categories = self._categories()
        if categories is not None:
            categories = Categorical(tuple(table[owners] for table in categories.shares))
        weights = fitter.rows.sizes / self._rows.sizes[owners]
        return ComponentFit(Elliptical(ellipsoids, laws), categories, owners, weights)

    def _joined(self, parts: ComponentFit) -> Density:
        density = self._product(parts.numbers, parts.categories)
        single = len(parts.owners) == len(self._shares)
        return density if single else Mixture(density, parts.owners, parts.weights)

    def _product(self, numbers: Density | None, categories: Categorical | None) -> Density:
        rows = self._rows
        if categories is None:
            assert numbers is not None
            return numbers
        if numbers is None:
            return Product((categories,), (rows.categorical,), rows.X.shape[1])
        return Product((numbers, categories), (rows.numeric, rows.categorical), rows.X.shape[1])
