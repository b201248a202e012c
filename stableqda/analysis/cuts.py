"""Cuts through a ranking: a row raises an alert if its log-odds are at the cut or above."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.posteriors import log_odds


class Alerts(NamedTuple):
    raised: int
    caught: int
    missed: int
    least_odds: float  # of an alert; NaN with none

    @property
    def false_alarms(self) -> int:
        return self.raised - self.caught

    @property
    def precision(self) -> float:
        return self.caught / self.raised if self.raised else float("nan")

    @property
    def recall(self) -> float:
        wanted = self.caught + self.missed
        return self.caught / wanted if wanted else float("nan")


def count_alerts(truth: Bools, raised: Bools, odds: Floats) -> Alerts:
    least = float(odds[raised].min()) if raised.any() else float("nan")
    caught = int((raised & truth).sum())
    return Alerts(int(raised.sum()), caught, int(truth.sum()) - caught, least)


def every_cut(truth: Bools, odds: Floats) -> tuple[Floats, Ints, Ints]:
    """Each cut that parts the rows differently, from the strictest down, with its alerts and hits.

    A cut lies midway between two rows, or 1 beyond the outermost.
    """
    values, ties = np.unique(odds, return_counts=True)
    wanted = np.sort(odds[truth])
    caught = len(wanted) - wanted.searchsorted(values)
    edges = np.clip(values, -np.finfo(float).max, np.finfo(float).max)
    midway = np.maximum(edges[:-1] / 2 + edges[1:] / 2, np.nextafter(edges[:-1], np.inf))
    cuts = np.r_[edges[0] - 1, midway, max(edges[-1] + 1, np.nextafter(edges[-1], np.inf))]
    return cuts[::-1], np.r_[0, ties[::-1].cumsum()], np.r_[0, caught[::-1]]


def cheapest_cut(truth: Bools, odds: Floats, miss: float, false_alarm: float) -> float:
    """The cut of least cost on these rows; of equals, the nearest to Bayes's cut.

    Bayes's, log(false_alarm / miss), is the cheapest if the probabilities are right.
    """
    with np.errstate(divide="ignore"):
        bayes = float(np.log(false_alarm) - np.log(miss))
    if truth.all() or not truth.any():
        return bayes
    cuts, raised, caught = every_cut(truth, odds)
    raised_at_bayes = odds >= bayes
    costs = miss * (truth.sum() - caught) + false_alarm * (raised - caught)
    cheapest = np.flatnonzero(costs == costs.min())
    nearest = cheapest[abs(raised[cheapest] - raised_at_bayes.sum()).argmin()]
    return bayes if raised[nearest] == raised_at_bayes.sum() else float(cuts[nearest])


def budget_cut(odds: Floats, budget: int) -> float:
    """The lowest cut within the budget. Rows that tie across the limit stay out together."""
    cuts, raised, _ = every_cut(np.zeros(len(odds), dtype=bool), odds)
    return float(cuts[raised.searchsorted(budget, "right") - 1])


def likeliest_other(scores: Floats, positive: int) -> Ints:
    """Each row's likeliest class but the class of interest."""
    others = np.delete(np.arange(scores.shape[1]), positive)
    return others[scores[:, others].argmax(axis=1)]


def classes_at_cut(scores: Floats, positive: int, cut: float) -> Ints:
    return np.where(log_odds(scores, positive) >= cut, positive, likeliest_other(scores, positive))
