"""Every estimator applied to the classes of one table, each computed once, in the user's units."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.estimation import estimators
from stableqda.core.estimation.class_rows import ClassRows
from stableqda.core.estimation.columns import UsedColumns
from stableqda.core.estimation.estimators import ClassEstimate
from stableqda.core.estimation.scatter import toward_sphere
from stableqda.core.estimation.spread import as_copies, median_and_spread, mostly_tied
from stableqda.core.laws.likelihoods import Likelihood
from stableqda.core.memo import memo

TIED_COLUMNS = 1 / 3  # of a class's columns


class Estimate(NamedTuple):
    """`units` are the column scales in which a sphere is round for this estimator."""

    locations: Floats
    scatters: Floats
    units: Floats
    iterations: int
    degenerate: tuple[int, ...] = ()  # the classes whose estimate is


class RobustClass:
    """One class's values less their medians, in units of their spread, and the fits on them."""

    def __init__(self, rows: ClassRows, columns: Ints) -> None:
        self.values, self.weights = rows.values(columns), rows.weights
        median, self.spread = median_and_spread(self.values, self.weights)
        self.median = rows.anchor[columns] + median
        self.values -= median[:, None]
        self.values /= np.where(self.spread > 0, self.spread, 1)[:, None]

    @memo
    def is_tied(self) -> bool:
        """Whether ties leave a robust estimate little to describe, even where it exists."""
        return bool(mostly_tied(self.values, self.weights).mean() >= TIED_COLUMNS)

    def tyler(self, units: Floats) -> ClassEstimate:
        """The spatial median in these units, and Tyler's scatter about it with its scale."""
        stretch = self.spread / units
        stretch /= stretch.max() or 1
        centre, iterations = estimators.spatial_median(self.values * stretch[:, None], self.weights)
        centre = centre / np.where(stretch > 0, stretch, 1)
        fit = estimators.tyler(self.values - centre[:, None], self.weights)
        return fit._replace(location=centre, iterations=iterations + fit.iterations)

    def distances(self, fit: ClassEstimate) -> Floats:
        return estimators.squared_distances(self.values, fit)

    def restore(self, fit: ClassEstimate, stand_in: Floats) -> ClassEstimate:
        """The fit in the user's units. `stand_in` is the spread given to a constant column."""
        spread = np.where(self.spread > 0, self.spread, stand_in)
        with np.errstate(over="ignore"):
            scatter = fit.scatter * spread[:, None] * spread
        return fit._replace(location=self.median + fit.location * spread, scatter=scatter)


class Estimates:
    def __init__(
        self, groups: list[ClassRows], columns: UsedColumns, shares: Floats, standardize: bool
    ) -> None:
        self._groups, self._columns = groups, columns
        self._shares, self._standardize = shares, standardize
        self.p = len(columns.kept)

    def get(self, estimator: str, laws: tuple[Likelihood, ...]) -> Estimate:
        if estimator == "mle":
            return self._mle(laws)
        by_name = {
            "sample": self._sample,
            "standard": self._standard,
            "mixed": self._mixed,
            "robust": self._robust,
            "robust-scaled": self._robust_scaled,
        }
        return by_name[estimator]()

    @memo
    def robust_classes(self) -> list[RobustClass]:
        return [RobustClass(group, self._columns.kept) for group in self._groups]

    @memo
    def robust_distances(self) -> list[Floats]:
        """Each class's squared distances from its own robust fit."""
        pairs = zip(self.robust_classes(), self._tyler(), strict=True)
        return [robust.distances(fit)[as_copies(robust.weights)] for robust, fit in pairs]

    @memo
    def spread(self) -> Floats:
        """The pooled within-class spread, or the overall one where each class is constant."""
        pooled = self._shares @ np.array([robust.spread for robust in self.robust_classes()])
        return np.where(pooled > 0, pooled, self._overall_deviation())

    @memo
    def _overall_deviation(self) -> Floats:
        first = self._groups[0].anchor
        means = np.array([group.anchor - first + group.offset for group in self._groups])
        within = np.array([group.covariance.diagonal() for group in self._groups])
        variances = self._shares @ (within + (means - self._shares @ means) ** 2)
        return np.sqrt(self._columns.vectors(variances))

    @memo
    def _sample(self) -> Estimate:
        means = self._columns.vectors(np.array([group.mean for group in self._groups]))
        scatters = self._columns.matrices(np.array([group.covariance for group in self._groups]))
        units = self._overall_deviation() if self._standardize else np.ones(self.p)
        return Estimate(means, scatters, units, 0)

    @memo
    def _standard(self) -> Estimate:
        sample = self._sample()
        scatters = np.empty_like(sample.scatters)
        weights = np.zeros(len(self._columns.offset))
        for k, (group, scatter) in enumerate(zip(self._groups, sample.scatters, strict=True)):
            size = np.mean(scatter.diagonal() / sample.units**2) or 1
            inverse_units = 1 / (sample.units * np.sqrt(size))
            weights[self._columns.kept] = inverse_units**2
            scaled = scatter * inverse_units[:, None] * inverse_units
            weight = estimators.ledoit_wolf_weight(scaled, group.fourth_moment(weights), group.size)
            scatters[k] = toward_sphere(scatter, weight, sample.units)
        return sample._replace(scatters=scatters)

    def few_rows(self) -> Bools:
        """The classes whose sample covariance is singular, or nearly so."""
        return np.array([group.n <= 1.5 * self.p for group in self._groups])

    @memo
    def _mixed(self) -> Estimate:
        sample, few = self._sample(), self.few_rows()[:, None, None]
        return sample._replace(scatters=np.where(few, self._standard().scatters, sample.scatters))

    def robust_units(self) -> Floats:
        return self.spread() if self._standardize else np.ones(self.p)

    @memo
    def _tyler(self) -> list[ClassEstimate]:
        return [robust.tyler(self.robust_units()) for robust in self.robust_classes()]

    @memo
    def _robust_scaled(self) -> Estimate:
        return self._gather(self._tyler())

    @memo
    def _robust(self) -> Estimate:
        scaled = self._robust_scaled()
        sizes = (scaled.scatters.diagonal(axis1=1, axis2=2) / scaled.units**2).mean(axis=1)
        sizes[(sizes == 0) | np.isinf(sizes)] = 1
        return scaled._replace(scatters=scaled.scatters / sizes[:, None, None])

    @memo
    def _mle(self, laws: tuple[Likelihood, ...]) -> Estimate:
        pairs = zip(self.robust_classes(), laws, strict=True)
        return self._gather(
            [estimators.maximum_likelihood(r.values, law, r.weights) for r, law in pairs]
        )

    def _gather(self, fits: list[ClassEstimate]) -> Estimate:
        classes = self.robust_classes()
        pairs = zip(classes, fits, strict=True)
        restored = [robust.restore(fit, self.spread()) for robust, fit in pairs]
        return Estimate(
            np.array([fit.location for fit in restored]),
            np.array([fit.scatter for fit in restored]),
            self.robust_units(),
            max(fit.iterations for fit in fits),
            tuple(k for k, fit in enumerate(fits) if fit.degenerate or classes[k].is_tied()),
        )
