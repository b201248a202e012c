"""The book's LDA on the Default data: balance and student, scored on its own training rows."""

from functools import cache

import numpy as np

from stableqda.core.arrays import Bools, Floats
from stableqda.core.known import known_model
from stableqda.core.labelled import LabelledRows
from stableqda.core.model import Model
from stableqda.core.posteriors import posterior
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.lessons.cuts import Ranked
from stableqda.lessons.readings import A, B
from stableqda.lessons.results import result
from stableqda.live.charts import Area, Axis, Curve, Handle, Label, Plot, Rule
from stableqda.live.charts.parts import Mark

DATA_SET = "default"
_BALANCES = np.linspace(0, 3300, 111)


@cache
def customers() -> LabelledRows:
    """The columns are the balance, and 1 for a student. The classes are No and Yes."""
    rows = result(f"{DATA_SET}-rows")
    student = np.array(rows["columns"]["student"]) == "Yes"
    X = np.column_stack([rows["columns"]["balance"], student])
    return LabelledRows(X, np.array(rows["codes"]), np.array(rows["classes"]))


@cache
def ranked() -> Ranked:
    balance, student = customers().X.T
    return Ranked(customers().codes == 1, chances(balance, student))


def chances(balance: Floats, student: Bools | bool) -> Floats:
    """LDA's posterior of default."""
    return posterior(_lda().scores(np.column_stack(np.broadcast_arrays(balance, student))))[:, 1]


def boundary(threshold: Floats | float, student: bool) -> Floats:
    """The balance above which a customer is flagged."""
    at_zero, at_one = np.diff(_lda().scores([[0, student], [1, student]]))[:, 0]
    return (np.log(threshold / (1 - threshold)) - at_zero) / (at_one - at_zero)


def posterior_plot(threshold: float, stops: Floats) -> Plot:
    """The posterior by balance, over a tick for each customer. Its grip sets the "threshold"."""
    balance, defaulted = customers().X[:, 0], ranked().truth
    flagged = [float(boundary(threshold, False)), _BALANCES[-1]]
    marks: list[Mark] = [
        Area(flagged, [1.1, 1.1], "Flagged", "accent", opacity=0.12),
        Rule(y=threshold, colour="accent"),
    ]
    for k, height, name in ((A, -0.05, "paid"), (B, 1.05, "defaulted")):
        seen = np.unique(balance[defaulted == k].round(-1))
        ticks = np.tile([height - 0.025, height + 0.025, np.nan], len(seen))
        marks.append(Curve(np.repeat(seen, 3), ticks, colour=k, width=1))
        marks.append(Label(60, height + (0.11 if k == A else -0.09), name, k, "start", bold=True))
    for student, name, dash in ((False, "Non-student", "solid"), (True, "Student", "dash")):
        edge = float(boundary(threshold, student))
        marks.append(Curve(_BALANCES, chances(_BALANCES, student), name, dash=dash))
        marks.append(Curve([edge, edge], [-0.1, 1.1], colour="accent", dash=dash, width=2))
    marks.append(Handle("threshold", threshold, stops, boundary(stops, False), stops))
    up = Axis("Posterior of default", (-0.1, 1.1), percent=True)
    return Plot(marks, Axis("Balance, $", (0, _BALANCES[-1])), up)


def trade_off_plot(threshold: float, stops: Floats) -> Plot:
    """The two kinds of error and their total, at each of the `stops`."""
    false_alarms, found = ranked().rates(stops)
    marks: list[Mark] = [
        Curve(stops, 1 - found, "Defaulters missed", B, "dash", 3.5),
        Curve(stops, false_alarms, "Payers flagged", A, "dot", 3.5),
        Curve(stops, ranked().errors(stops), "All errors"),
        Handle("threshold", threshold, stops),
    ]
    axis = Axis(limits=(0, 1.03), percent=True)
    return Plot(marks, axis._replace(title="Threshold"), axis._replace(title="Error rate"))


@cache
def _lda() -> Model:
    """The book divides the pooled scatter by n − 2, not n, which moves a customer or two."""
    fitted, n = TrainingSet(customers()).fit(Spec(pooling=1)), len(customers())
    return known_model(fitted.locations, fitted.scatters * n / (n - 2), fitted.priors, fitted.spec)
