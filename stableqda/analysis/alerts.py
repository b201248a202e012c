"""Turn held-out log-odds into alerts, by a threshold or a budget. Nothing is refitted."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from stableqda.core.arrays import Bools, Floats


class AlertRule(NamedTuple):
    """Alert on the `budget` likeliest rows or, with no budget, from this `probability` up."""

    probability: float = 0.5
    budget: int | None = None

    def raised(self, odds: Floats) -> Bools:
        if self.budget is None:
            return odds >= logit(self.probability)
        if self.budget >= len(odds):
            return np.ones(len(odds), dtype=bool)
        # Rows that tie across the limit stay out together: no threshold could part them.
        return odds > np.partition(odds, -self.budget - 1)[-self.budget - 1]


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


def count_alerts(truth: Bools, odds: Floats, rule: AlertRule) -> Alerts:
    raised = rule.raised(odds)
    least = float(odds[raised].min()) if raised.any() else float("nan")
    caught = int((raised & truth).sum())
    return Alerts(int(raised.sum()), caught, int(truth.sum()) - caught, least)
