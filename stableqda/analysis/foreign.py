"""Any scikit-learn classifier, as a row of the comparison."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from stableqda.analysis.design import Design
from stableqda.classifiers.frames import decoded
from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError

TINY = np.finfo(float).tiny


class Foreign:
    """A clone of the classifier, fitted on the table as it is, with its names and labels.

    One that refuses categories or gaps gets indicator columns and the training medians.
    """

    def __init__(self, classifier: Any, rows: LabelledRows) -> None:
        self._columns, self._levels = rows.columns, rows.levels
        self._design: Design | None = None
        try:
            self._fit = self._fitted(classifier, rows)
        except InputError:
            if not rows.levels and not rows.has_gaps:
                raise
            self._design = Design.fit(rows)
            self._fit = self._fitted(classifier, rows)
        self._order = pd.Index(self._fit.classes_).get_indexer(pd.Index(rows.classes))

    def scores(self, X: Floats) -> Floats:
        try:
            return self._scores(self._table(X))[:, self._order]
        except ValueError as error:
            raise InputError(str(error).partition("\n")[0]) from None

    def _scores(self, table: Any) -> Floats:
        """Log probabilities or, for want of them, margins or votes."""
        fit = self._fit
        if hasattr(fit, "predict_proba"):
            return np.log(np.maximum(np.asarray(fit.predict_proba(table), float), TINY))
        if not hasattr(fit, "decision_function"):
            return (fit.predict(table)[:, None] == fit.classes_).astype(float)
        margins = fit.decision_function(table)
        return margins if margins.ndim == 2 else np.column_stack([0 * margins, margins])

    def _fitted(self, classifier: Any, rows: LabelledRows) -> Any:
        grouped = rows.groups is not None and has_fit_parameter(classifier, "groups")
        options = {"groups": rows.groups} if grouped else {}
        try:
            return clone(classifier).fit(
                self._table(rows.X), np.array(rows.labels.tolist()), **options
            )
        except (ValueError, TypeError) as error:
            raise InputError(str(error).partition("\n")[0]) from None

    def _table(self, X: Floats) -> Any:
        if self._design is not None:
            return self._design(X)
        if self._columns is None and not self._levels:
            return X
        # Truth values stay numbers, as a pipeline would have had them.
        worded = {j: np.array(own) for j, own in self._levels.items() if own != ("False", "True")}
        return decoded(X, worded, None if self._columns is None else np.array(self._columns))
