"""How good held-out predictions are. `truth` marks the rows of one class, `odds` ranks them."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.posteriors import log_posterior

# scikit-learn's ceiling, about 36: one far row would otherwise decide a Gaussian's whole loss.
WORST_LOSS = -float(np.log(np.finfo(float).eps))


def confusion(codes: Ints, predicted: Ints, n_classes: int) -> Ints:
    """Counts, with the true class down and the predicted class across."""
    cells = np.bincount(codes * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def row_losses(scores: Floats, codes: Ints) -> Floats:
    """Minus the log probability of each row's true class. Their mean is the log loss."""
    return np.minimum(-log_posterior(scores)[np.arange(len(codes)), codes], WORST_LOSS)


def pr_auc(truth: Bools, odds: Floats, weights: Floats | None = None) -> float:
    """Average precision, or NaN with no row of the class."""
    return pr_auc_influence(truth, odds, weights)[0]


def pr_auc_influence(
    truth: Bools, odds: Floats, weights: Floats | None = None
) -> tuple[float, Floats]:
    """Average precision, and its derivative by each row's weight."""
    thresholds, at = np.unique(odds[truth], return_inverse=True)
    if not thresholds.size:
        return float("nan"), np.zeros(len(odds))
    ties = np.bincount(at, None if weights is None else weights[truth])
    passed = thresholds.searchsorted(odds, "right")
    alerts = np.bincount(passed, weights)[:0:-1].cumsum()[::-1]
    precision = ties[::-1].cumsum()[::-1] / alerts
    value = float(ties @ precision / ties.sum())
    # A row counts in the precision at every threshold that it passes.
    as_alert = np.r_[0, (ties * precision / alerts).cumsum()]
    as_hit = np.r_[0, (ties / alerts).cumsum() + precision - value]
    influence = -as_alert[passed]
    influence[truth] += as_hit[passed[truth]]
    return value, influence / ties.sum()


def roc_auc_influence(
    truth: Bools, odds: Floats, weights: Floats | None = None
) -> tuple[float, Floats]:
    """The area under the ROC curve, and its derivative by each row's weight (DeLong's terms)."""
    if truth.all() or not truth.any():
        return float("nan"), np.zeros(len(odds))
    at = np.unique(odds, return_inverse=True)[1]
    wanted, others = (
        np.bincount(at, rows * (1 if weights is None else weights)) for rows in (truth, ~truth)
    )
    beats = (others.cumsum() - others / 2) / others.sum()
    beaten_by = 1 - (wanted.cumsum() - wanted / 2) / wanted.sum()
    area = float(wanted @ beats / wanted.sum())
    as_wanted, as_other = (beats - area) / wanted.sum(), (beaten_by - area) / others.sum()
    return area, np.where(truth, as_wanted[at], as_other[at])


class RankingCurve(NamedTuple):
    """Points of the PR and ROC curves, from the strictest threshold down."""

    precision: Floats
    recall: Floats
    false_alarm_rate: Floats
    roc_auc: float


def ranking_curve(truth: Bools, odds: Floats, most_points: int = 400) -> RankingCurve:
    """The area uses every row; the points are thinned, evenly along both curves, for drawing."""
    thresholds, ties = np.unique(odds, return_counts=True)
    positives = np.sort(odds[truth])
    hits = len(positives) - positives.searchsorted(thresholds)[::-1]
    alerts = ties[::-1].cumsum()
    precision, recall = hits / alerts, hits / max(len(positives), 1)
    false_alarms = (alerts - hits) / max(len(odds) - len(positives), 1)
    area = float(np.trapezoid(np.r_[0, recall], np.r_[0, false_alarms]))
    travelled = recall + false_alarms + abs(np.diff(precision, prepend=1)).cumsum()
    kept = np.unique(travelled.searchsorted(np.linspace(0, travelled[-1], most_points)))
    return RankingCurve(precision[kept], recall[kept], false_alarms[kept], area)


class Reliability(NamedTuple):
    """For each bin that has rows: the mean stated probability, the true share, the rows."""

    stated: Floats
    observed: Floats
    rows: Ints

    @property
    def calibration_error(self) -> float:
        return float(self.rows @ abs(self.stated - self.observed) / self.rows.sum())


def reliability(truth: Bools, probability: Floats, bins: int = 10) -> Reliability:
    which = np.linspace(0, 1, bins + 1)[1:-1].searchsorted(probability)
    rows = np.bincount(which)
    filled = rows > 0
    stated, observed = (np.bincount(which, each)[filled] for each in (probability, truth))
    return Reliability(stated / rows[filled], observed / rows[filled], rows[filled])
