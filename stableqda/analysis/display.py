"""The findings as tables of text, the same on the page, in the report and in the terminal."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from stableqda.analysis.comparison import Comparison
from stableqda.analysis.diagnosis import RULE_COLUMNS, Diagnosis, index_text
from stableqda.analysis.entries import GRID_ESTIMATORS, grid_name
from stableqda.analysis.importance import Importance
from stableqda.analysis.intervals import Difference
from stableqda.analysis.measures import METRICS, Metric
from stableqda.analysis.study import Study
from stableqda.analysis.verdict import Conclusion
from stableqda.core.arrays import Ints
from stableqda.core.estimation.rule import RULE_ALPHA_LIMITS
from stableqda.core.spec import LIKELIHOODS
from stableqda.tables.phrases import counted, quoted, shown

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
    sentences = [
        f"{counted(len(data), 'row')}, {counted(len(data.features), 'feature')}, "
        f"{len(data.classes)} classes of {quoted(data.label)}. The class of interest, "
        f"{quoted(study.positive)}, is {100 * data.shares[comparison.positive]:.3g}% of the rows."
    ]
    if comparison.folds.test is None:
        sentences.append(f"{counted(comparison.folds.count, f'{kind} fold')}.")
    if study.settings.symmetrize:
        sentences.append("Columns are symmetrized.")
    if study.settings.calibrate:
        sentences.append("Scores are recalibrated.")
    return " ".join(sentences)


def gap_text(metric: Metric, gap: Difference) -> str:
    if np.isnan(gap.value):
        return "n/a"
    return "{} ({} to {})".format(*map(metric.show_gap, gap))


def comparison_table(comparison: Comparison, verdict: Conclusion) -> pd.DataFrame:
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
    for name in comparison.listed:
        if name in comparison.refusals:
            lines.append(
                {"Model": name, "Standing": "not fitted", "Remark": comparison.remark(name)}
            )
        elif name not in verdict.gaps[verdict.metric]:
            lines.append({"Model": name, "Standing": "to come"})
    return pd.DataFrame(lines).fillna("")


def grid_caption(comparison: Comparison) -> str:
    return f"{METRICS[comparison.metric].name} of each likelihood, across, with each estimator."


def grid_table(comparison: Comparison) -> pd.DataFrame:
    """The deciding measure, for a study whose settings ask for the `grid`."""

    def cell(name: str) -> str:
        if name in comparison.results:
            return METRICS[comparison.metric].show(comparison.interval(name).value)
        return "not fitted" if name in comparison.refusals else "to come"

    cells = {
        likelihood.capitalize(): [cell(grid_name(likelihood, each)) for each in GRID_ESTIMATORS]
        for likelihood in LIKELIHOODS
    }
    return pd.DataFrame({"Estimator": GRID_ESTIMATORS} | cells)


def importance_table(importance: Importance) -> pd.DataFrame:
    metric, table = METRICS[importance.metric], importance.table
    losses = [
        gap_text(metric, Difference(*line)) for line in table[["value", "low", "high"]].to_numpy()
    ]
    title = f"{metric.name} worsens by (95% interval)"
    return pd.DataFrame({"Column": list(map(shown, table["column"])), title: losses})


def confusion_table(classes: list[str], counts: Ints) -> pd.DataFrame:
    lines = [
        [shown(label), *(f"{n:,}" for n in line)]
        for label, line in zip(classes, counts, strict=True)
    ]
    return pd.DataFrame(
        lines, columns=["True class", *_distinct([f"Called {shown(label)}" for label in classes])]
    )


def tail_recall_table(comparison: Comparison, names: list[str]) -> pd.DataFrame:
    """Each class's tail recall with its counts, beside the mean over classes."""
    totals, lines = comparison.marker().tail_total, []
    for name in names:
        result = comparison.results[name]
        mean = METRICS["tail_recall"].show(result.measures["tail_recall"].value)
        counts = zip(result.tail_correct, totals, strict=True)
        recalls = [f"{n / of:.0%} ({n:,} of {of:,})" if of else "no rows" for n, of in counts]
        lines.append([name, mean, *recalls])
    titles = _distinct([f"Class {shown(label)}" for label in comparison.data.classes])
    return pd.DataFrame(lines, columns=["Model", "Mean", *titles])


def class_table(study: Study) -> pd.DataFrame:
    diagnosis = study.diagnosed()
    summary = diagnosis.by_class
    table = {
        "Class": list(map(shown, study.data.classes)),
        "Rows": [f"{n:,}" for n in diagnosis.counts],
        "Median tail index": _numbers(summary["tail_index"], index_text),
        "Estimable features": [f"{n} of {len(diagnosis.features)}" for n in summary["estimable"]],
        "Median size of skew": _numbers(summary["skew"]),
    }
    if any(study.data.missing.values()):
        fate = "dropped" if study.settings.missing == "drop" else "kept"
        table[f"Incomplete rows, {fate}"] = [f"{n:,}" for n in study.data.missing.values()]
    return pd.DataFrame(table)


def tails_table(diagnosis: Diagnosis) -> pd.DataFrame:
    tails = diagnosis.tails.reset_index()
    ends = zip(tails["low"], tails["high"], strict=True)
    return pd.DataFrame(
        {
            "Class": list(map(shown, tails["class"])),
            "Feature": list(map(shown, tails["feature"])),
            "Tail index": _numbers(tails["tail_index"], index_text),
            "95% interval": [_tail_interval(*each) for each in ends],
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


def _tail_interval(low: float, high: float) -> str:
    if np.isnan(low):
        return ""
    return f"{low:.2f} to {high:.2f}" if low else f"up to {high:.2f}, open below"


def _numbers(values: pd.Series, text: Callable[[float], str] = "{:.2f}".format) -> list[str]:
    return [NOT_ESTIMABLE if np.isnan(value) else text(value) for value in values]


def _distinct(titles: list[str]) -> list[str]:
    """Long names can be cut to the same beginning."""
    return [f"{t} ({k + 1})" if titles.count(t) > 1 else t for k, t in enumerate(titles)]
