"""Two dimensions to look at: a good pair of columns, or a discriminant projection."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from stableqda.analysis.design import Design
from stableqda.analysis.screening import separations
from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.threads import serial_blas

SAMPLE_ROWS = 3000
SHORTLIST = 8
MOST_COLUMNS = 200
CLIPPED_SHARE = 0.02  # at each end of a column, while the directions are learnt
LEAST_RIDGE = 1e-6


def suggested_pair(data: LabelledRows) -> tuple[int, int]:
    """Of the measurements that best part the classes alone, the two that do best together."""
    if len(data.numeric) < 2:
        raise InputError("A pair of columns takes two measurements.")
    sample = data.subset(thin(data.codes, SAMPLE_ROWS))
    equal = (1 / len(data.classes),) * len(data.classes)
    referee = Spec("surrogate", estimator="standard", pooling=0.1, priors=equal)

    def merit(pair: tuple[int, int]) -> float:
        """Balanced accuracy on the sample."""
        rows = sample.select(pair)
        try:
            right = TrainingSet(rows).fit(referee).predict(rows.X) == rows.codes
        except InputError:
            return 0.0
        return float(np.mean(np.bincount(rows.codes, right) / rows.counts))

    columns = data.numeric[np.argsort(-separations(sample)[data.numeric], kind="stable")].tolist()
    # A column with few values draws as stripes, so it is taken only for want of others.
    smooth = [j for j in columns if len(np.unique(sample.X[:, j])) > min(20, len(sample) / 4)]
    return max(combinations((smooth if len(smooth) > 1 else columns)[:SHORTLIST], 2), key=merit)


@dataclass(frozen=True, eq=False)
class Projection:
    """Fisher's directions, in which the centres differ most.

    Two classes have only one. The second is then the direction in which their spreads differ
    most. Where the rows vary in one direction alone, there is only the first.
    """

    columns: Ints
    design: Design
    centre: Floats
    weights: Floats
    names: tuple[str, ...]

    @classmethod
    @serial_blas
    def fit(cls, rows: LabelledRows) -> Self:
        rows = rows.subset(thin(rows.codes, SAMPLE_ROWS)).without_empty_classes()
        columns = np.arange(rows.X.shape[1])
        if len(columns) > MOST_COLUMNS:
            columns = np.sort(np.argsort(-separations(rows), kind="stable")[:MOST_COLUMNS])
        design = Design.fit(rows.select(columns))
        X = _clipped(design(rows.X[:, columns]))
        means = np.array([X[own].mean(axis=0) for own in rows.class_rows()])
        residuals, centre = X - means[rows.codes], means.mean(axis=0)
        whiten = _whitening(residuals, np.ptp(X, axis=0))
        directions = np.linalg.svd((means - centre) @ whiten)[2]
        names = ("Discriminant 1", "Discriminant 2")
        if len(means) == 2 and len(directions) > 1:
            first, second = (
                residuals[own] @ whiten @ directions[1:].T for own in rows.class_rows()
            )
            sizes, axes = np.linalg.eigh(
                first.T @ first / len(first) - second.T @ second / len(second)
            )
            directions[1] = axes[:, abs(sizes).argmax()] @ directions[1:]
            names = ("Discriminant", "Where the spreads differ")
        weights = whiten @ directions[:2].T
        weights *= np.where((means[-1] - centre) @ weights < 0, -1, 1)
        return cls(columns, design, centre, weights, names[: weights.shape[1]])

    def __call__(self, X: Floats) -> Floats:
        return (self.design(X[:, self.columns]) - self.centre) @ self.weights


def learn_plane(training: LabelledRows) -> Callable[[LabelledRows], LabelledRows]:
    """For the live view, which learns the projection afresh inside each of its folds."""
    projection = Projection.fit(training)
    if len(projection.names) < 2:
        raise InputError("The features vary in only one direction, so there is no plane to show.")
    return lambda rows: replace(rows, X=projection(rows.X), columns=projection.names, levels={})


def _clipped(X: Floats) -> Floats:
    """So that a few far rows do not turn the axes. A rare flag is left as it is."""
    low, high = np.quantile(X, [CLIPPED_SHARE, 1 - CLIPPED_SHARE], axis=0)
    return np.where(low < high, np.clip(X, low, high), X)


def _whitening(residuals: Floats, ranges: Floats) -> Floats:
    """(terms, directions), after which the classes are round. Few rows get more of a ridge."""
    varying = np.flatnonzero(ranges > 0)
    if not varying.size:
        raise InputError("Every feature is constant, so there is nothing to show.")
    scaled = residuals[:, varying] / ranges[varying]
    deviations = np.maximum(scaled.std(axis=0), 0.01)
    scaled /= deviations
    sizes, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    ridge = max(LEAST_RIDGE, (len(varying) / len(scaled)) ** 2)
    whiten = np.zeros((len(ranges), len(varying)))
    whiten[varying] = axes / np.sqrt(np.maximum(sizes, 0) + ridge)
    whiten[varying] /= (deviations * ranges[varying])[:, None]
    return whiten
