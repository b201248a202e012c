"""The findings as tables of text, the same on the page, in the report and in the terminal."""

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Comparison
from stableqda.analysis.diagnosis import RULE_COLUMNS, Diagnosis
from stableqda.analysis.intervals import Difference
from stableqda.analysis.measures import METRICS, Metric
from stableqda.analysis.study import Study
from stableqda.analysis.verdict import Verdict
from stableqda.core.estimation.rule import RULE_ALPHA_LIMITS
from stableqda.tables.phrases import counted, quoted

NOT_ESTIMABLE = "not estimable"
INTERVALS = (
    "The gap is a model's figure less the best row's. Its interval is paired on the same held-out "
    "rows and holds for all pairs of models at once, so picking the best row does not flatter it."
)
TAIL_RECALL = "Tail recall is the share classified correctly of each class's farthest 10% of rows."
TAILS = (
    "McCulloch's tail index is not estimable with under 20 rows, or where many values tie. Skew is "
    "(q95 + q05 − 2 q50) / (q95 − q05), from −1 to 1."
)


def setting_sentence(study: Study) -> str:
    comparison, data = study.comparison, study.data
    kind = "time-ordered" if comparison.plan.time_ordered else "stratified"
    share = data.counts[comparison.positive] / len(data.codes)
    return (
        f"{counted(len(data.codes), 'row')}, {counted(len(data.features), 'feature')}, "
        f"{len(data.classes)} classes of {quoted(study.dataset.label)}. The class of interest, "
        f"{quoted(study.positive)}, is {100 * share:.3g}% of the rows. "
        f"{counted(comparison.folds.count, f'{kind} fold')}."
        + " Columns are symmetrized." * study.settings.symmetrize
        + " Scores are recalibrated." * study.settings.calibrate
    )


def gap_text(metric: Metric, gap: Difference) -> str:
    if np.isnan(gap.value):
        return "n/a"
    return "{} ({} to {})".format(*map(metric.show_gap, gap))


def comparison_table(comparison: Comparison, verdict: Verdict) -> pd.DataFrame:
    """Best first, the deciding metric first; then the models with no result, and why."""
    keys = sorted(METRICS, key=lambda key: key != verdict.metric)
    titles = {key: METRICS[key].name for key in keys}
    titles["pr_auc"] += f" (base {comparison.marker().base_rate:.3g})"
    deciding, lines = METRICS[verdict.metric], []
    for name, gap in verdict.gaps[verdict.metric].items():
        measures = comparison.results[name].measures
        first, *rest = ((titles[k], METRICS[k].show(measures[k].value)) for k in keys)
        against = "" if name == verdict.best else gap_text(deciding, gap)
        lines.append(
            {"Model": name, "Standing": verdict.standing(name)}
            | dict([first, ("Gap (95% interval)", against), *rest])
            | {"Remark": comparison.remark(name)}
        )
    for name in comparison.entries:
        if name in comparison.refusals:
            lines.append(
                {"Model": name, "Standing": "not fitted", "Remark": comparison.remark(name)}
            )
        elif name not in verdict.gaps[verdict.metric]:
            lines.append({"Model": name, "Standing": "to come"})
    return pd.DataFrame(lines).fillna("")


def tail_recall_table(comparison: Comparison, names: list[str]) -> pd.DataFrame:
    """Each class's tail recall with its counts, beside the mean over classes."""
    totals, lines = comparison.marker().tail_total, []
    for name in names:
        result = comparison.results[name]
        line = {
            "Model": name,
            "Mean": METRICS["tail_recall"].show(result.measures["tail_recall"].value),
        }
        for label, right, of in zip(
            comparison.data.classes, result.tail_correct, totals, strict=True
        ):
            line[f"Class {label}"] = f"{right / of:.0%} ({right:,} of {of:,})" if of else "no rows"
        lines.append(line)
    return pd.DataFrame(lines)


def class_table(study: Study) -> pd.DataFrame:
    diagnosis = study.diagnosed()
    summary = diagnosis.by_class
    table = {
        "Class": study.dataset.classes,
        "Rows": [f"{n:,}" for n in diagnosis.counts],
        "Median tail index": _numbers(summary["tail_index"]),
        "Estimable features": [f"{n} of {len(diagnosis.features)}" for n in summary["estimable"]],
        "Median size of skew": _numbers(summary["skew"]),
    }
    if any(study.dataset.missing.values()):
        fate = "dropped" if study.settings.missing == "drop" else "imputed"
        table[f"Incomplete rows, {fate}"] = [f"{n:,}" for n in study.dataset.missing.values()]
    return pd.DataFrame(table)


def tails_table(diagnosis: Diagnosis) -> pd.DataFrame:
    tails = diagnosis.tails.reset_index()
    ends = zip(tails["low"], tails["high"], strict=True)
    return pd.DataFrame(
        {
            "Class": tails["class"].astype(str),
            "Feature": tails["feature"],
            "Tail index": _numbers(tails["tail_index"]),
            "95% interval": ["" if np.isnan(a) else f"{a:.2f} to {b:.2f}" for a, b in ends],
            "Skew": _numbers(tails["skew"]),
        }
    )


def rule_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """The poster's table, with a mark in the cell that applies."""
    rule, lines = diagnosis.rule, []
    for column, (ratios, limit) in enumerate(zip(RULE_COLUMNS, RULE_ALPHA_LIMITS, strict=True)):
        cells = {"robust": f"index below {limit:.1f}", "standard": f"index {limit:.1f} or more"}
        if column == rule.column and not np.isnan(rule.alpha):
            cells[rule.estimator] = f"{cells[rule.estimator]}  ← yours"
        lines.append((ratios, *cells.values()))
    return pd.DataFrame(lines, columns=["Determinant ratio", "Robust if", "Standard if"])


def _numbers(values: pd.Series) -> list[str]:
    return [NOT_ESTIMABLE if np.isnan(value) else f"{value:.2f}" for value in values]
