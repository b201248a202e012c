"""Gaussian naive Bayes: QDA with no correlation within a class."""

import numpy as np

from stableqda.core.known import known_model
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model
from stableqda.core.spec import Spec

_SMOOTHING = 1e-9  # of a column's variance, as in scikit-learn, for a class that is constant in it


def fit_naive_bayes(rows: LabelledRows, spec: Spec) -> Model:
    """From each class's plain means and variances. Of `spec` only the priors count."""
    classes, overall = [rows.X[own] for own in rows.class_rows()], rows.X.var(axis=0)
    floor = _SMOOTHING * np.where(overall > 0, overall, 1)
    scatters = [np.diag(X.var(axis=0) + floor) for X in classes]
    return known_model([X.mean(axis=0) for X in classes], scatters, rows.shares, spec)
