"""Where to cut: the cost, ROC and precision-recall curves, with one grip on all three."""

import numpy as np
import pandas as pd

from stableqda.analysis.cuts import Alerts
from stableqda.analysis.decision import Consequences
from stableqda.analysis.wording import percent
from stableqda.live.charts import Axis, Chart, Curve, Handle, Plot, Points, TextTable
from stableqda.live.charts.parts import Mark

_UNIT = (-0.04, 1.04)
_RARE = 0.05


def cut_chart(
    curve: pd.DataFrame, outcome: Consequences, dragged: float | None = None, title: str = ""
) -> Chart:
    """From `cut_curve`. The counts are the outcome's, or those at a cut that is being dragged."""
    at = curve.iloc[_nearest(curve, outcome, dragged)]
    alerts, cost = outcome.alerts, outcome.cost
    if dragged is not None:
        alerts = Alerts(int(at["alerts"]), int(at["caught"]), int(at["missed"]), dragged)
        cost, least = at["cost"], percent(at["probability"])
        title = f"From {least}: {alerts.raised:,} alerts, {alerts.caught:,} caught"

    def along(x: pd.Series, y: pd.Series, *more: Mark) -> list[Mark]:
        return [*more, Curve(x, y), Handle("cut", at["cut"], curve["cut"], x, y)]

    is_rare = curve["caught"].iloc[-1] < _RARE * curve["alerts"].iloc[-1]
    raised, costs = curve["alerts"].clip(lower=0.7 if is_rare else 0), curve["cost"]
    # Alerting on everything can cost a hundred times the best, and would flatten the valley.
    top = max(2 * min(costs.iloc[0], costs.iloc[-1]), at["cost"]) or costs.max()
    top = min(top, costs.max())
    best = costs.argmin()
    cheapest = Points([raised[best]], [costs[best]], colour="accent", radius=6, hollow=True)
    chance = Curve([0, 1], [0, 1], colour="grey", width=1)
    recall = Axis("Recall", _UNIT, percent=True)
    plots = [
        Plot(
            along(raised, costs, cheapest),
            Axis("Alerts", log=is_rare),
            Axis("Cost", (-0.04 * top, 1.08 * top)),
            "Cost, with a ring at its lowest",
        ),
        Plot(
            along(curve["false_alarm_rate"], curve["recall"], chance),
            Axis("False alarm rate", _UNIT, percent=True),
            recall,
            "ROC",
        ),
        Plot(
            along(curve["recall"], curve["precision"]),
            recall,
            Axis("Precision", _UNIT, percent=True),
            "Precision and recall",
        ),
    ]
    return Chart(title, [*plots, _counts(alerts, cost)], 3)


def _nearest(curve: pd.DataFrame, outcome: Consequences, dragged: float | None) -> int:
    if dragged is not None:
        return int((curve["cut"] - dragged).abs().argmin())
    if np.isfinite(outcome.cut):
        return int((curve["cut"] - outcome.cut).abs().argmin())
    return int((curve["alerts"] - outcome.alerts.raised).abs().argmin())


def _counts(alerts: Alerts, cost: float) -> TextTable:
    figures = {
        "Alerts": f"{alerts.raised:,}",
        "Caught": f"{alerts.caught:,}",
        "Missed": f"{alerts.missed:,}",
        "False alarms": f"{alerts.false_alarms:,}",
        "Precision": "n/a" if np.isnan(alerts.precision) else f"{alerts.precision:.1%}",
        "Recall": f"{alerts.recall:.1%}",
        "Cost": f"{cost:,.10g}",
    }
    bold = [(1, column) for column in range(len(figures))]
    return TextTable([list(figures), list(figures.values())], strong=bold)
