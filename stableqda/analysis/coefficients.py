"""LDA's coefficients and loadings: the linear reading of a table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from stableqda.analysis.design import Design
from stableqda.analysis.study import Study
from stableqda.core.arrays import Floats
from stableqda.core.fisher import linear_view
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.tables.phrases import quoted
from stableqda.threads import serial_blas

MOST_ROWS = 50_000
MOST_AXES = 3
PER_UNIT, PER_DEVIATION = "per unit", "per standard deviation"


class Coefficients(NamedTuple):
    """By term: a measurement, or a category against its column's first.

    `weights` are what a term adds to the log-odds of the class of interest, PER_UNIT and
    PER_DEVIATION. `loadings` are the correlations of the terms with each discriminant axis,
    within the classes, and `shares` each axis's part of the spread between the classes.
    """

    weights: pd.DataFrame
    loadings: pd.DataFrame
    shares: Floats
    caption: str


@memo
@serial_blas
def lda_coefficients(study: Study) -> Coefficients:
    """Of LDA on all the labelled rows, with a gap at its column's median."""
    data, positive = study.data, study.comparison.positive
    sample = data.subset(thin(data.codes, MOST_ROWS))
    design = Design.fit(sample, drop_first=True)
    rows = LabelledRows(design(sample.X), sample.codes, np.asarray(data.classes))
    view = linear_view(TrainingSet(rows, shares=data.shares).fit(Spec(pooling=1.0)))
    others = np.delete(np.arange(len(data.classes)), positive)
    rest = np.average(view.coefficients[others], axis=0, weights=data.shares[others])
    per_unit = view.coefficients[positive] - rest

    means = np.array([rows.X[own].mean(axis=0) for own in rows.class_rows()])
    residuals = rows.X - means[rows.codes]
    residuals *= np.sqrt(data.shares / rows.counts)[rows.codes, None]
    scalings = view.scalings[:, :MOST_AXES]
    axes = residuals @ (scalings * np.where((means[positive] - view.centre) @ scalings < 0, -1, 1))
    deviations = np.linalg.norm(residuals, axis=0)
    scales = np.outer(deviations, np.linalg.norm(axes, axis=0))
    correlations = residuals.T @ axes / np.where(scales > 0, scales, np.inf)

    terms, per_deviation = pd.Index(design.names(sample), name="term"), per_unit * deviations
    weights = pd.DataFrame({PER_UNIT: per_unit, PER_DEVIATION: per_deviation}, terms)
    titles = [f"Discriminant {axis + 1}" for axis in range(scalings.shape[1])]
    loadings = pd.DataFrame(correlations, terms, titles)
    order = np.argsort(-abs(per_deviation), kind="stable")
    caption = (
        f"A coefficient is what a term adds to LDA's log-odds of {quoted(study.positive)}"
        f"{'' if len(means) == 2 else ' against the mean of the other classes'}, with the other "
        "terms fixed. A loading is a term's correlation with an axis, within the classes."
    )
    return Coefficients(weights.iloc[order], loadings.iloc[order], view.shares[:MOST_AXES], caption)
