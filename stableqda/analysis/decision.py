"""The decision rule: when to name the class of interest. Nothing here refits a model."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from stableqda.analysis.comparison import Comparison, Contender
from stableqda.analysis.cuts import Alerts, budget_cut, cheapest_cut, count_alerts, every_cut
from stableqda.analysis.wording import percent
from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo
from stableqda.core.metrics.ranking import confusion
from stableqda.core.spec import check_range
from stableqda.errors import InputError
from stableqda.tables.phrases import counted, quoted

KINDS = ("likeliest", "threshold", "costs", "budget")
LARGEST_COST = 1e15
PARTS_OF_ONE_FOLD = 5


@dataclass(frozen=True)
class Decision:
    """How scores become classes. A row that raises no alert gets the likeliest other class.

    Parameters
    ----------
    kind : "likeliest" takes the likeliest class. The others raise an alert for the class of
        interest: from a "threshold", at the least of the "costs", or within a "budget".
    cut : a threshold's log-odds, which unlike probabilities do not saturate.
    miss, false_alarm : what each costs.
    budget : the most alerts among the held-out rows.
    """

    kind: str = "likeliest"
    cut: float = 0.0
    miss: float = 1.0
    false_alarm: float = 1.0
    budget: int = 0

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"A decision is one of {', '.join(KINDS)}, not {self.kind!r}.")
        check_range("The cut", self.cut, -np.inf, np.inf)
        check_range("The cost of a miss", self.miss, 0, LARGEST_COST)
        check_range("The cost of a false alarm", self.false_alarm, 0, LARGEST_COST)
        check_range("The budget", self.budget, 0, LARGEST_COST)
        if self.kind == "costs" and not self.miss + self.false_alarm:
            raise InputError("A miss or a false alarm must cost something.")

    @classmethod
    def at_probability(cls, probability: float) -> Self:
        check_range("The threshold", probability, 0, 1)
        return cls("threshold", float(logit(probability)))

    def cost(self, missed: int | Ints, false_alarms: int | Ints) -> float | Floats:
        return self.miss * missed + self.false_alarm * false_alarms


LIKELIEST = Decision()


class Consequences(NamedTuple):
    """What a decision does to one model's held-out rows.

    `cut` is the log-odds from which a new row raises an alert; NaN where none is needed, as for
    the likeliest of several classes. `rule` says so in words, and `sentence` adds the counts.
    """

    cut: float
    predicted: Ints
    confusion: Ints
    alerts: Alerts
    cost: float
    rule: str
    sentence: str
    caveat: str

    @property
    def probability(self) -> float:
        return float(expit(self.cut))


def decide(model: Contender, decision: Decision) -> Consequences:
    comparison, predictions = model.comparison, model.predictions
    marker, positive, odds = comparison.marker(), comparison.positive, predictions.odds
    if decision.kind == "likeliest":
        cut, predicted = 0.0 if marker.n_classes == 2 else np.nan, predictions.predicted
    else:
        cut = _cut(decision, marker.truth, odds)
        cuts = _cuts_from_other_rows(model, decision) if decision.kind == "costs" else cut
        predicted = np.where(odds >= cuts, positive, predictions.otherwise)
    alerts = count_alerts(marker.truth, predicted == positive, odds)
    name = quoted(str(comparison.data.classes[positive]))
    rule = _rule(decision, cut, name)
    cost = float(decision.cost(alerts.missed, alerts.false_alarms))
    counts = (
        f"On the held-out rows that is {counted(alerts.raised, 'alert')}, which catch "
        f"{alerts.caught:,} of the {alerts.caught + alerts.missed:,} rows of {name}, with "
        f"{counted(alerts.false_alarms, 'false alarm')}"
    )
    priced = f", at a cost of {cost:,.10g}" if decision.kind == "costs" else ""
    matrix = confusion(marker.codes, predicted, marker.n_classes)
    sentence = f"{rule} {counts}{priced}."
    caveat = _flattery(model, decision, cost) or _CAVEATS[decision.kind]
    return Consequences(cut, predicted, matrix, alerts, cost, rule, sentence, caveat)


def _flattery(model: Contender, decision: Decision, cost: float) -> str:
    """The fair cost to expect, where a threshold seems to do better than that."""
    if decision.kind != "threshold" or not decision.miss + decision.false_alarm:
        return ""
    fair = _fair_cost(model.comparison, model.name, decision.miss, decision.false_alarm)
    if fair <= cost:
        return ""
    return (
        f"This threshold costs {cost:,.10g} here. If you picked it for these counts, expect nearer "
        f"{fair:,.10g}: that is what the cheapest cut costs on rows that had no say in it."
    )


@memo  # the picture, the lists, each row and each download all ask for the decision
def _fair_cost(comparison: Comparison, name: str, miss: float, false_alarm: float) -> float:
    by_costs = Decision("costs", miss=miss, false_alarm=false_alarm)
    return decide(Contender(comparison, name), by_costs).cost


_CAVEATS = {
    "likeliest": "",
    "threshold": (
        "A threshold that you picked for these counts will do a little worse on new rows. Give "
        "costs, and the cut is chosen on other rows than those that score it."
    ),
    "costs": (
        "Each row is counted at a cut that was chosen without it, so the cost can lie above the "
        "curve's lowest point."
    ),
    "budget": (
        "The cut follows from the scores alone, not from the rows' classes. A new file is cut at "
        "the same probability, so about the same share of its rows raises an alert."
    ),
}


def _cut(decision: Decision, truth: np.ndarray, odds: Floats) -> float:
    if decision.kind == "costs":
        return cheapest_cut(truth, odds, decision.miss, decision.false_alarm)
    return budget_cut(odds, int(decision.budget)) if decision.kind == "budget" else decision.cut


def _cuts_from_other_rows(model: Contender, decision: Decision) -> Floats:
    """For each held-out row, the cheapest cut on the other folds, or other parts of a lone fold."""
    folds, marker = model.comparison.folds, model.comparison.marker()
    parts = folds.number[folds.rows] if folds.count > 1 else marker.groups % PARTS_OF_ONE_FOLD
    order = np.argsort(model.predictions.odds)
    odds, truth, cuts = model.predictions.odds[order], marker.truth[order], np.empty(len(parts))
    for part in np.unique(parts):
        others = parts[order] != part
        cuts[parts == part] = _cut(decision, truth[others], odds[others])
    return cuts


def _rule(decision: Decision, cut: float, name: str) -> str:
    if decision.kind == "likeliest":
        return "Each row gets its likeliest class."
    if np.isinf(cut):
        return f"{'No' if cut > 0 else 'Every'} row is called {name}{_reason(decision)}."
    probability = float(expit(cut))
    least = f"a probability of {percent(probability)}"
    if not 0.0001 <= probability <= 0.999:
        least = f"log-odds of {cut:.4g}"
    return f"A row is called {name} from {least}{_reason(decision)}."


def _reason(decision: Decision) -> str:
    if decision.kind == "costs":
        return (
            f", which is cheapest when a miss costs {decision.miss:,.10g} and a false alarm "
            f"{decision.false_alarm:,.10g}"
        )
    if decision.kind == "budget":
        return f", to keep within {counted(int(decision.budget), 'alert')}"
    return ""


def cut_curve(model: Contender, decision: Decision, most_points: int = 400) -> pd.DataFrame:
    """The held-out counts at cuts from the strictest down, for the cost, ROC and PR curves.

    The cuts are spread evenly along the curves, and include the cheapest.
    """
    truth = model.comparison.marker().truth
    cuts, raised, caught = every_cut(truth, model.predictions.odds)
    missed, false_alarms = truth.sum() - caught, raised - caught
    curve = pd.DataFrame(
        {
            "cut": cuts,
            "probability": expit(cuts),
            "alerts": raised,
            "caught": caught,
            "missed": missed,
            "false_alarms": false_alarms,
            "precision": np.where(raised > 0, caught / np.maximum(raised, 1), 1),
            "recall": caught / max(truth.sum(), 1),
            "false_alarm_rate": false_alarms / max((~truth).sum(), 1),
            "cost": decision.cost(missed, false_alarms),
        }
    )
    if len(curve) <= most_points:
        return curve
    moves = curve[["precision", "recall", "false_alarm_rate"]].diff().abs().sum(axis=1)
    travelled = moves.cumsum().to_numpy()
    kept = travelled.searchsorted(np.linspace(0, travelled[-1], most_points - 1))
    return curve.iloc[np.union1d(kept, [curve["cost"].argmin()])].reset_index(drop=True)
