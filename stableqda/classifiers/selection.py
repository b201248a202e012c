"""One classifier that chooses its own settings by cross-validation."""

from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import groupby
from typing import Any

import numpy as np
from scipy.stats import rankdata

from stableqda.classifiers.scoring import HeldOutScorer
from stableqda.classifiers.single import Discriminant
from stableqda.classifiers.tuned import Tuned
from stableqda.core.arrays import Floats
from stableqda.core.holdout.folds import thin, within
from stableqda.core.holdout.held_out import HeldOut
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model
from stableqda.core.spec import Spec
from stableqda.core.training import CROSS_VALIDATED_ROWS, TrainingSet
from stableqda.core.tuning.candidates import CANDIDATES, is_promising, rung, suits
from stableqda.core.tuning.criteria import loss
from stableqda.errors import InputError


class DiscriminantCV(Tuned, Discriminant):
    """Chooses one `StableQDA` by cross-validation, and is then that model.

    It chooses the likelihood, estimator, pooling, shrinkage, scatter, transform, skew, number of
    components and calibration.

    Parameters
    ----------
    scoring : scikit-learn scorer, its name, or None
        The default aims at low error, steadied by the log loss.
    cv : int or scikit-learn splitter
        A number of stratified folds, which keep groups and copies whole.
    random_state : int, RandomState or None
        Seeds the folds.
    n_jobs : int or None
        Threads, over which the candidates are spread. They do not change the result.

    Attributes
    ----------
    best_params_ : dict
        Keywords of `StableQDA`.
    best_index_, best_score_, cv_results_
        As in `GridSearchCV`. A candidate that was not tried, or cannot be fitted, scores NaN.

    Examples
    --------
    >>> from stableqda import DiscriminantCV, StableQDA, load_dataset
    >>> same_model = StableQDA(**DiscriminantCV().fit(*load_dataset("iris")).best_params_)
    """

    def __init__(
        self,
        scoring: str | Callable[..., float] | None = None,
        cv: Any = 5,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.scoring, self.cv, self.random_state, self.n_jobs = scoring, cv, random_state, n_jobs

    def _fit_model(self, training: TrainingSet) -> Model:
        scorer = None if self.scoring is None else HeldOutScorer(self.scoring)
        splits = self._splits(training, self._seed())
        judge = training.thinned(CROSS_VALIDATED_ROWS)
        held_out = HeldOut(judge, within(splits, thin(training.rows.codes, CROSS_VALIDATED_ROWS)))
        scored = self._search(held_out, judge.rows, scorer)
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
            # An estimate that won on held-out rows needs no apology for how it was reached.
            as_scored = model.spec.estimator == CANDIDATES[best].estimator
            return replace(model, fallbacks=()) if as_scored else model

    def _search(
        self, held_out: HeldOut, rows: LabelledRows, scorer: HeldOutScorer | None
    ) -> dict[Spec, list[float]]:
        """The score in each fold of each candidate that is worth trying."""
        folds = [(part, rows.subset(held_out.rows[part])) for part in held_out.parts]
        losses: dict[Spec, float] = {}
        scored: dict[Spec, list[float]] = {}

        def evaluate(family: list[Spec]) -> None:
            for spec, scores in held_out.scores(family):
                parts = [(held, scores[part], held_out.weights[part]) for part, held in folds]
                own = [loss(each, held.codes, weights) for held, each, weights in parts]
                losses[spec] = float(np.mean(own))
                scored[spec] = [scorer(*part) for part in parts] if scorer else [-x for x in own]

        suited = sorted((spec for spec in CANDIDATES if suits(spec, rows)), key=rung)
        for _, specs in groupby(suited, rung):
            tried = [spec for spec in specs if is_promising(spec, losses)]
            families = groupby(tried, lambda s: (s.symmetrize, s.estimator, s.components))
            self._map(evaluate, [list(family) for _, family in families])
        return scored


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
