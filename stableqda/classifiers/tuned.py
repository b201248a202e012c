"""What the classifiers that cross-validate share: their folds, their seed and their threads."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from stableqda.classifiers.base import Classifier
from stableqda.core.holdout.folds import Split, stratified_splits, within
from stableqda.core.training import INNER_FOLDS, TrainingSet
from stableqda.errors import InputError
from stableqda.threads import serial_blas


class Tuned(Classifier):
    """A classifier that scores its candidates on held-out rows."""

    cv: Any
    random_state: int | np.random.RandomState | None
    n_jobs: int | None

    def fit(  # type: ignore[override]
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Rows of one group, and copies of a row, are held out together. Weights count as rows."""
        return self._fit(X, y, sample_weight, groups)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _splits(self, training: TrainingSet, seed: int) -> list[Split]:
        if isinstance(self.cv, Integral) or self.cv is None:
            n_folds = INNER_FOLDS if self.cv is None else int(self.cv)
            if n_folds < 2:
                raise InputError(f"cv must be at least 2 folds, not {n_folds}.")
            return stratified_splits(training.rows.codes, n_folds, seed, training.groups())
        # A splitter counts the rows of weight 0, which the training set has dropped.
        given = training.given
        splits = list(check_cv(self.cv).split(given.X, given.labels, given.groups))
        weighted = np.arange(len(given)) if given.weights is None else np.flatnonzero(given.weights)
        return within(splits, weighted)

    def _map(self, work: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        """On `n_jobs` threads. Each has the caller's context, so that it can be stopped."""
        return Parallel(self.n_jobs, require="sharedmem")(
            delayed(copy_context().run)(serial_blas(work), task) for task in tasks
        )
