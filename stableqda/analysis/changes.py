"""A changed model against its baseline, on the same held-out rows."""

import numpy as np
import pandas as pd

from stableqda.analysis.alerts import AlertRule, count_alerts
from stableqda.analysis.display import gap_text
from stableqda.analysis.exports import Contender
from stableqda.analysis.intervals import paired_interval
from stableqda.analysis.measures import METRICS
from stableqda.core.spec import Spec
from stableqda.tables.phrases import named

WHAT_IF = "What if"


def describe_changes(start: Contender, changed: Contender) -> str:
    before, after = (each.comparison.entries[each.name] for each in (start, changed))
    plan, words = changed.comparison.plan, []
    if plan.left_out:
        words.append(f"without {named(plan.left_out)}")
    if plan.logged:
        words.append(f"logs of {named(plan.logged)}")
    if isinstance(before.model, Spec) and isinstance(after.model, Spec):
        for setting, value in vars(after.model).items():
            if value != getattr(before.model, setting):
                shown = {"True": "on", "False": "off"}.get(str(value), value)
                words.append(f"{setting} {shown}")
    if after.priors and after.priors != before.priors:
        words.append("priors " + " : ".join(f"{prior:.3g}" for prior in after.priors[:6]))
    return ", ".join([start.name, *(words or ["unchanged"])])


def change_table(baseline: Contender, changed: Contender) -> pd.DataFrame:
    before, after = (each.comparison.results[each.name].measures for each in (baseline, changed))
    lines = []
    for key, metric in METRICS.items():
        gap = paired_interval(after[key], before[key])
        sense = (
            ("better" if metric.sign * gap.value > 0 else "worse") if gap.is_clear else "unclear"
        )
        change = f"{gap_text(metric, gap)} {sense}" if gap.low < gap.high else "none"
        lines.append(
            (metric.name, metric.show(before[key].value), metric.show(after[key].value), change)
        )
    return pd.DataFrame(lines, columns=["Measure", "Baseline", WHAT_IF, "Change (95% interval)"])


def alerts_table(*both: tuple[Contender, AlertRule]) -> pd.DataFrame:
    """The baseline's alerts and the changed model's, each under its own rule."""
    columns = {}
    for title, (model, rule) in zip(("Baseline", WHAT_IF), both, strict=True):
        odds = model.comparison.predictions(model.name).odds
        alerts = count_alerts(model.comparison.marker().truth, odds, rule)
        columns[title] = {
            "Rule": f"top {rule.budget:,}" if rule.budget else f"from {100 * rule.probability:g}%",
            "Alerts": f"{alerts.raised:,}",
            "Caught (recall)": f"{alerts.caught:,}{_share(alerts.recall)}",
            "Missed": f"{alerts.missed:,}",
            "False alarms": f"{alerts.false_alarms:,}",
            "Precision": METRICS["error"].show(alerts.precision),
            "Least log-odds of an alert": f"{alerts.least_odds:.4g}" if alerts.raised else "n/a",
        }
    return pd.DataFrame(columns).reset_index(names="Count")


def _share(value: float) -> str:
    return "" if np.isnan(value) else f" ({value:.1%})"
