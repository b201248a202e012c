"""Fit any number of models to one table, sharing whatever they have in common."""

from dataclasses import replace

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.blocks import for_each_block
from stableqda.core.estimation.rule import RuleReading
from stableqda.core.fitting.defaults import is_wide
from stableqda.core.fitting.densities import DensityFitter
from stableqda.core.holdout.copies import copy_groups
from stableqda.core.holdout.folds import joined_groups, stratified_splits, thin
from stableqda.core.holdout.held_out import HeldOut
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.model import Model, class_priors
from stableqda.core.spec import Spec
from stableqda.core.transforms.indicators import Indicators
from stableqda.core.transforms.normal_scores import NormalScores
from stableqda.core.transforms.transform import OnColumns, Transform
from stableqda.core.transforms.yeo_johnson import YeoJohnson
from stableqda.core.tuning.choices import chosen_model, degeneracy
from stableqda.core.validation import refuse_infinity
from stableqda.errors import InputError

CROSS_VALIDATED_ROWS = 10_000
INNER_FOLDS = 5


class TrainingSet:
    """Labelled rows, ready to be fitted. A class with no rows, or no weight, is left out.

    Parameters
    ----------
    rows : they may have gaps, categories, groups and weights.
    standardize : estimate in scaled columns, so that units do not matter.
    shares : the classes' true shares, if the rows were thinned.
    copies_together : inner folds keep the copies of a row together, as they do a group.
    fall_back : an estimator that reaches no solution gives way to one that does better.

    Attributes
    ----------
    given, rows : the rows as they came, and those that count.
    """

    def __init__(
        self,
        rows: LabelledRows,
        standardize: bool = True,
        shares: Floats | None = None,
        copies_together: bool = True,
        fall_back: bool = True,
    ) -> None:
        self.given = rows
        self.rows = rows = _counted(rows).without_empty_classes()
        if len(rows.classes) < 2:
            raise InputError(
                f"All rows are of one class, '{rows.classes[0]}'. Add rows of a second class."
            )
        self.shares = rows.shares if shares is None else shares
        self.standardize = standardize
        self.copies_together, self.fall_back = copies_together, fall_back
        self.fitter = DensityFitter(rows, self.shares, standardize)
        if not rows.levels and not is_wide(rows):
            self.fitter.full()  # so that a table which allows no model is refused at once

    def fit(self, spec: Spec, held_out: HeldOut | None = None) -> Model:
        """`held_out` gives the folds from which to calibrate, in place of the inner ones."""
        if spec.calibrate:
            model = self.fit(replace(spec, calibrate=False))
            held_out = held_out or self.thinned(CROSS_VALIDATED_ROWS).held_out()
            spec = replace(model.spec, calibrate=spec.calibrate)
            return replace(model, spec=spec, calibration=held_out.calibration(spec))
        if spec.symmetrize and self.fitter.has_numbers:
            transform, symmetric = self.symmetrized(spec.symmetrize)
            model = self._after(transform, symmetric.fit(replace(spec, symmetrize=False)))
            return replace(model, spec=replace(model.spec, symmetrize=spec.symmetrize))
        if self.rows.levels and _uses_indicators(spec):
            transform, numeric = self._with_indicators()
            return self._after(transform, numeric.fit(spec))
        return chosen_model(self, spec)

    def fit_as_given(self, spec: Spec) -> Model:
        """For a spec that leaves no choice open, and asks for no transform or calibration."""
        density, iterations, degenerate = self.fitter.fit(spec)
        return Model(
            spec,
            density,
            class_priors(spec, self.shares),
            n_columns=self.rows.X.shape[1],
            names=self.rows.columns,
            iterations=iterations,
            fallbacks=degeneracy(spec, self.rows.classes[list(degenerate)]),
        )

    def subset(self, rows: Ints, shares: Floats | None = None) -> "TrainingSet":
        return self._like(self.rows.subset(rows), shares)

    def thinned(self, most_rows: int) -> "TrainingSet":
        return self if len(self.rows) <= most_rows else self._thinned(most_rows)

    @memo
    def groups(self) -> Ints | None:
        """What inner folds keep whole: the rows' own groups, joined by their copies."""
        copies = copy_groups(self.rows.X, self.rows.codes) if self.copies_together else None
        return joined_groups(self.rows.groups, copies)

    @memo
    def held_out(self) -> HeldOut:
        return HeldOut(self, stratified_splits(self.rows.codes, INNER_FOLDS, groups=self.groups()))

    @memo
    def symmetrized(self, kind: bool | str) -> tuple[Transform, "TrainingSet"]:
        """The transform that a spec's `symmetrize` names, and the rows after it."""
        numbers = self.fitter.numbers
        refuse_infinity(numbers.X, numbers.columns)
        family = NormalScores if kind == "normal-scores" else YeoJohnson
        transform: Transform = family.fit(numbers)
        if self.rows.levels:
            transform = OnColumns(transform, self.rows.numeric)
        old, X = self.rows.X, np.empty(self.rows.X.shape)
        for_each_block(lambda part: np.copyto(X[part], transform(old[part])), len(X), len(X.T))
        return transform, self._like(replace(self.rows, X=X), self.shares)

    def rule(self) -> RuleReading:
        return self.fitter.rule()

    def log10_determinant_ratio(self) -> float:
        """Of the classes' largest scatter to their smallest."""
        return self.fitter.log10_determinant_ratio()

    @memo
    def _with_indicators(self) -> tuple[Transform, "TrainingSet"]:
        refuse_infinity(self.rows.X, self.rows.columns)
        indicators = Indicators.fit(self.rows)
        rows = replace(self.rows.select(indicators.sources()), X=indicators(self.rows.X), levels={})
        return indicators, self._like(rows, self.shares)

    def _after(self, transform: Transform, model: Model) -> Model:
        transforms, rows = (transform, *model.transforms), self.rows
        return replace(model, transforms=transforms, n_columns=rows.X.shape[1], names=rows.columns)

    @memo
    def _thinned(self, most_rows: int) -> "TrainingSet":
        return self.subset(thin(self.rows.codes, most_rows), self.shares)

    def _like(self, rows: LabelledRows, shares: Floats | None) -> "TrainingSet":
        return TrainingSet(rows, self.standardize, shares, self.copies_together, self.fall_back)


def _counted(rows: LabelledRows) -> LabelledRows:
    """Weights as counts of rows: none of 0, and scaled up if their mean is under 1."""
    if rows.weights is None:
        return rows
    weights = rows.weights[rows.weights > 0]
    if len(weights) < len(rows):
        rows = rows.subset(rows.weights > 0)
    return replace(rows, weights=None if (weights == 1).all() else weights / min(weights.mean(), 1))


def _uses_indicators(spec: Spec) -> bool:
    if spec.categories == "auto":
        return spec.pooling == 1 and spec.components == 1 and not spec.skew
    return spec.categories == "indicators"
