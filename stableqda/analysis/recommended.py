"""The Recommended row: DiscriminantCV, choosing by the measure that the comparison judges by."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import TimeSeriesSplit

from stableqda.analysis.plan import Plan
from stableqda.classifiers.selection import DiscriminantCV
from stableqda.core.arrays import Floats, Ints
from stableqda.core.metrics.ranking import pr_auc, row_losses
from stableqda.core.model import Model
from stableqda.core.posteriors import log_odds
from stableqda.core.training import INNER_FOLDS
from stableqda.core.tuning.criteria import loss

FEWEST_TO_RANK = 10  # rows of the class of interest; with fewer, PR-AUC is mostly luck
TIE_BREAK = 0.01  # of the usual criterion, since rankings and recalls often tie


def recommend(X: Floats, labels: NDArray, plan: Plan, metric: str, positive: object) -> Model:
    """Chosen on these training rows alone, which are split in time if the outer folds are."""
    inner = TimeSeriesSplit(INNER_FOLDS) if plan.time_ordered else INNER_FOLDS
    chooser = DiscriminantCV(cv=inner, random_state=plan.seed)
    if metric == "error" or (metric == "pr_auc" and (labels == positive).sum() < FEWEST_TO_RANK):
        return chooser.fit(X, labels).model_
    classes = np.unique(labels)
    interest = int((classes == positive).argmax())

    def scorer(
        candidate: Any, held: Floats, truth: NDArray, sample_weight: Floats | None = None
    ) -> float:
        codes, scores = classes.searchsorted(truth), candidate.predict_log_proba(held)
        weights = np.ones(len(codes)) if sample_weight is None else sample_weight
        usual = loss(scores, codes, weights)
        return merit(metric, scores, codes, weights, interest) - TIE_BREAK * usual

    return chooser.set_params(scoring=scorer).fit(X, labels).model_


def merit(metric: str, scores: Floats, codes: Ints, weights: Floats, positive: int) -> float:
    """Higher is better. Tail recall rests on too few rows, so balanced accuracy stands in."""
    if metric == "pr_auc":
        return pr_auc(codes == positive, log_odds(scores, positive), weights)
    if metric == "log_loss":
        return -float(np.average(row_losses(scores, codes), weights=weights))
    right = scores.argmax(axis=1) == codes
    return float(np.average(right, weights=1 / np.bincount(codes)[codes]))
