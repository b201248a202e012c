"""Put held-out scores before a scikit-learn scorer, which expects a fitted classifier."""

from collections.abc import Callable
from inspect import isfunction, signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import get_scorer

from stableqda.classifiers.base import Classifier
from stableqda.core.arrays import Floats
from stableqda.core.estimation.spread import as_copies
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError


class HeldOutScorer:
    """A scorer, or its name. Where it may not take weights, it gets each row as often instead."""

    def __init__(self, scoring: str | Callable[..., float]) -> None:
        try:
            self._scorer = get_scorer(scoring)
        except ValueError:
            raise InputError(
                f"scoring {scoring!r} is not a scorer. Give a name such as 'accuracy', "
                "'balanced_accuracy', 'average_precision' or 'neg_log_loss', or a function."
            ) from None
        # What `make_scorer` returns offers to take weights, whether or not its metric does.
        self._takes_weights = isinstance(scoring, str) or (
            isfunction(scoring) and "sample_weight" in signature(scoring).parameters
        )

    def __call__(self, rows: LabelledRows, scores: Floats, weights: Floats) -> float:
        options: dict[str, Any] = {}
        if not np.allclose(weights, weights[0]):
            if self._takes_weights:
                options["sample_weight"] = weights
            else:
                copies = as_copies(weights / weights.min())
                rows, scores = rows.subset(copies), scores[copies]
        return self._scorer(_Scored(rows.X, scores, rows.classes), rows.X, rows.labels, **options)


class _Scored(Classifier):
    """Stands in for a fitted candidate: it looks up the scores of held-out rows."""

    def __init__(self, rows: Floats, scores: Floats, classes: NDArray) -> None:
        self.rows, self.scores, self.classes, self.classes_ = rows, scores, classes, classes

    def predict(self, X: ArrayLike) -> NDArray:
        return self.classes_[self._scores(X, np.asarray).argmax(axis=1)]

    def _scores(self, X: ArrayLike, then: Callable[[Floats], Floats]) -> Floats:
        if X is self.rows:
            return then(self.scores)
        positions = {row.tobytes(): i for i, row in enumerate(self.rows)}
        try:
            wanted = [positions[row.tobytes()] for row in np.asarray(X, self.rows.dtype)]
        except KeyError:
            raise InputError("A scorer may predict only the rows that it is given.") from None
        return then(self.scores[wanted])
