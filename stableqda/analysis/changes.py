"""A changed model against its baseline, on the same held-out rows."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import Decision, decide
from stableqda.analysis.display import gap_text
from stableqda.analysis.intervals import paired_interval
from stableqda.analysis.measures import METRICS
from stableqda.analysis.wording import percent
from stableqda.core.spec import Spec
from stableqda.tables.phrases import named

WHAT_IF = "What if"


def describe_changes(start: Contender, changed: Contender) -> str:
    before, after = start.entry, changed.entry
    plan, words = changed.comparison.plan, []
    if plan.left_out:
        words.append(f"without {named(plan.left_out)}")
    if plan.logged:
        words.append(f"logs of {named(plan.logged)}")
    if isinstance(before.model, Spec) and isinstance(after.model, Spec):
        for setting, value in asdict(after.model).items():
            if value != getattr(before.model, setting):
                shown = {"True": "on", "False": "off"}.get(str(value), value)
                words.append(f"{setting} {shown}")
    if after.priors != before.priors:
        priors = after.priors or changed.comparison.data.shares.tolist()
        words.append("priors " + " : ".join(f"{prior:.3g}" for prior in priors[:6]))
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


def alerts_table(*both: tuple[Contender, Decision]) -> pd.DataFrame:
    """The baseline's alerts and the changed model's, each under its own decision rule."""
    columns = {}
    for title, (model, decision) in zip(("Baseline", WHAT_IF), both, strict=True):
        outcome = decide(model, decision)
        alerts = outcome.alerts
        columns[title] = {
            "Rule": _short_rule(decision, outcome.probability),
            "Alerts": f"{alerts.raised:,}",
            "Caught (recall)": f"{alerts.caught:,}{_share(alerts.recall)}",
            "Missed": f"{alerts.missed:,}",
            "False alarms": f"{alerts.false_alarms:,}",
            "Precision": METRICS["error"].show(alerts.precision),
            "Least log-odds of an alert": f"{alerts.least_odds:.4g}" if alerts.raised else "n/a",
        }
    return pd.DataFrame(columns).reset_index(names="Count")


def _short_rule(decision: Decision, probability: float) -> str:
    if decision.kind == "likeliest":
        return "likeliest class"
    return (
        f"top {decision.budget:,}" if decision.kind == "budget" else f"from {percent(probability)}"
    )


def _share(value: float) -> str:
    return "" if np.isnan(value) else f" ({value:.1%})"
