"""One classifier that chooses its own settings by cross-validation."""

from collections.abc import Callable
from dataclasses import asdict
from inspect import signature
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from stableqda.classifiers.single import Discriminant
from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import Split, stratified_splits, thin
from stableqda.core.holdout.held_out import HeldOut
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.core.training import CROSS_VALIDATED_ROWS, TrainingSet
from stableqda.core.tuning.criteria import loss
from stableqda.errors import InputError
from stableqda.threads import serial_blas

# (pooling, shrinkage), from LDA to QDA. A little pooling with full shrinkage is a ridge.
_REGULARIZATIONS = {
    "sample": (
        (1.0, 0.0), (1.0, 0.1), (1.0, 0.6), (0.85, 0.0), (0.5, 0.0), (0.5, 0.3),
        (0.15, 1.0), (0.1, 0.0), (0.02, 1.0), (0.0, 0.0),
    ),
    "standard": ((1.0, 0.0), (0.5, 0.0), (0.0, 0.0)),
    "mle": ((1.0, 0.0), (0.5, 0.3), (0.1, 0.0), (0.0, 0.0)),
}  # fmt: skip
_LAWS = {
    "sample": (("gaussian", 2.0), ("surrogate", 1.5), ("exact", 1.9)),
    "standard": (("gaussian", 2.0), ("surrogate", 1.5)),
    "mle": (("surrogate", 1.5), ("exact", "fit")),
}
# Matrix scaling is costly, and suits the surrogate's bounded growth.
_MATRIX_SCALED = {("sample", "surrogate", pooling) for pooling in (0.02, 0.1, 0.85)}
# Simplest first, since the first of equal scores wins.
CANDIDATES = tuple(
    Spec(likelihood, alpha, estimator, pooling, shrinkage, None, symmetrize, calibrate)
    for symmetrize in (False, True)
    for estimator, laws in _LAWS.items()
    for pooling, shrinkage in _REGULARIZATIONS[estimator]
    for likelihood, alpha in laws
    for calibrate in (False, True, "matrix")
    if calibrate != "matrix" or (estimator, likelihood, pooling) in _MATRIX_SCALED
)


class DiscriminantCV(Discriminant):
    """Chooses likelihood, estimator, pooling, shrinkage, transform and calibration.

    `scoring` is a scikit-learn scorer or its name. The default aims at low error, steadied
    by the log loss (see `criteria.loss`). `cv` is a number of stratified
    folds shuffled by `random_state`, or a scikit-learn splitter.

    After `fit`, besides what every classifier has: `best_params_` (keywords of `StableQDA`),
    `best_index_`, `best_score_` and `cv_results_`, laid out as in `GridSearchCV`. A candidate
    that cannot be fitted, or does not suit the table, scores NaN.
    """

    def __init__(
        self,
        scoring: str | Callable[..., float] | None = None,
        cv: Any = 5,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.scoring, self.cv, self.random_state, self.n_jobs = scoring, cv, random_state, n_jobs

    @serial_blas
    def _fit_model(self, training: TrainingSet) -> Model:
        scorer = None if self.scoring is None else _scorer(self.scoring)
        # Thinned rows carry weights, which a scorer of the user's own may not take.
        weightless = callable(self.scoring) and (
            "sample_weight" not in signature(self.scoring).parameters
        )
        most_rows = len(training.rows.X) if weightless else CROSS_VALIDATED_ROWS
        rows = thin(training.rows.codes, most_rows)
        judge = training.thinned(most_rows)
        held_out = HeldOut(judge, self._splits(training, rows))
        weighted = judge is not training

        def evaluate(family: list[Spec]) -> dict[Spec, list[float]]:
            return {
                spec: _fold_scores(scores, held_out, judge, scorer, weighted)
                for spec, scores in held_out.scores(family)
            }

        tried = (spec for spec in CANDIDATES if _suits(spec, judge))
        families = groupby(tried, lambda spec: (spec.symmetrize, spec.estimator))
        results = Parallel(self.n_jobs, prefer="threads")(
            delayed(evaluate)(list(family)) for _, family in families
        )
        scored = {spec: scores for result in results for spec, scores in result.items()}
        unfitted = [np.nan] * len(held_out.parts)
        while True:
            table = _results_table(np.array([scored.get(spec, unfitted) for spec in CANDIDATES]))
            best = int(table["rank_test_score"].argmin())
            try:
                model = training.fit(CANDIDATES[best], held_out)
            except InputError:  # over a tiny class that no fold was trained on
                del scored[CANDIDATES[best]]
                continue
            self.cv_results_, self.best_index_ = table, best
            self.best_params_ = table["params"][best]
            self.best_score_ = float(table["mean_test_score"][best])
            return model

    def _splits(self, training: TrainingSet, rows: Ints) -> list[Split]:
        """The folds, as positions among the chosen `rows`."""
        if isinstance(self.cv, Integral) or self.cv is None:
            n_folds = 5 if self.cv is None else int(self.cv)
            if n_folds < 2:
                raise InputError(f"cv must be at least 2 folds, not {n_folds}.")
            seed = self.random_state
            if not isinstance(seed, Integral):
                seed = check_random_state(seed).randint(2**31)
            return stratified_splits(training.rows.codes[rows], n_folds, int(seed))
        splits = check_cv(self.cv).split(
            training.rows.X, training.rows.classes[training.rows.codes]
        )
        return [
            (np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, held)))
            for train, held in splits
        ]


class _Scored(Discriminant):
    """Stands in for a fitted candidate before a scorer: it looks up the scores of held-out rows."""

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


def _suits(spec: Spec, table: TrainingSet) -> bool:
    if spec.calibrate == "matrix" and len(table.rows.classes) == 2:
        return False  # two slopes already say all that four can
    if len(table.rows.X) > table.rows.X.shape[1]:
        return True
    # With more columns than rows, the others are singular, or slow and no better.
    if spec.estimator == "sample":
        return spec.shrinkage > 0
    return spec.estimator == "standard" or spec.pooling == 1


def _scorer(scoring: Any) -> Callable[..., float]:
    try:
        return get_scorer(scoring)
    except ValueError:
        raise InputError(
            f"scoring {scoring!r} is not a scorer. Give a name such as 'accuracy', "
            "'balanced_accuracy', 'average_precision' or 'neg_log_loss', or a function."
        ) from None


def _fold_scores(
    scores: Floats,
    held_out: HeldOut,
    table: TrainingSet,
    scorer: Callable[..., float] | None,
    weighted: bool,
) -> list[float]:
    results = []
    for part in held_out.parts:
        codes, weights = held_out.codes[part], held_out.weights[part]
        if scorer is None:
            results.append(-loss(scores[part], codes, weights))
        else:
            X, y = table.rows.X[held_out.rows[part]], table.rows.classes[codes]
            options = {"sample_weight": weights} if weighted else {}
            results.append(scorer(_Scored(X, scores[part], table.rows.classes), X, y, **options))
    return results


def _results_table(scores: Floats) -> dict[str, Any]:
    """From (candidates, folds) scores. A fold in which the score is undefined does not count."""
    defined = ~np.isnan(scores).all(axis=0)
    if not defined.any():
        raise InputError("The scoring is undefined in every fold. Use fewer folds, or another.")
    means = scores[:, defined].mean(axis=1)
    params = [{k: v for k, v in asdict(spec).items() if k != "priors"} for spec in CANDIDATES]
    return {
        "params": params,
        **{f"param_{name}": [each[name] for each in params] for name in params[0]},
        **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores[:, defined].std(axis=1),
        "rank_test_score": rankdata(-np.nan_to_num(means, nan=-np.inf), "min").astype(int),
    }
