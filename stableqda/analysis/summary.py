"""A finished study for the command: as text, or as data that is strict JSON."""

import math
import re
import textwrap
from dataclasses import asdict
from typing import Any

import pandas as pd

from stableqda.analysis import display
from stableqda.analysis.measures import METRICS
from stableqda.analysis.study import Study
from stableqda.analysis.verdict import Verdict, judge

JSON_VERSION = 1
MOST_TAIL_LINES = 40
WIDTH = 100


def summary_text(study: Study, notes: list[str]) -> str:
    diagnosis, comparison = study.diagnosed(), study.comparison
    verdict = judge(comparison, diagnosis)
    table, tails = display.comparison_table(comparison, verdict), display.tails_table(diagnosis)
    remarks = table[table["Remark"] != ""].groupby("Remark", sort=False)["Model"].agg(", ".join)
    heaviest = diagnosis.tails["tail_index"].to_numpy().argsort(kind="stable")[:MOST_TAIL_LINES]
    shown = f"The {len(heaviest)} heaviest tails of {len(tails):,}; --json has them all."
    sections: dict[str, list[str | pd.DataFrame]] = {
        "Data": [display.setting_sentence(study), *notes],
        "Diagnosis": [
            diagnosis.tails_sentence,
            display.class_table(study),
            *([shown, tails.iloc[heaviest]] if len(tails) > MOST_TAIL_LINES else [tails]),
            diagnosis.rule_sentence,
            display.rule_table(diagnosis),
        ],
        "Comparison": [
            table.drop(columns="Remark"),
            display.INTERVALS,
            *(f"{models}: {remark}" for remark, models in remarks.items()),
            display.TAIL_RECALL,
            display.tail_recall_table(comparison, comparison.ranking()),
        ],
        "Answer": [verdict.headline, verdict.certainty, verdict.advice, verdict.rule],
    }
    blocks = (
        "\n".join([title, "=" * len(title), *map(_printed, parts)]).rstrip()
        for title, parts in sections.items()
    )
    return re.sub("\n{3,}", "\n\n", "\n\n".join(blocks))


def printable(text: str) -> str:
    """One line, in which no name from a file can steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def _printed(part: str | pd.DataFrame) -> str:
    if isinstance(part, str):
        return textwrap.fill(printable(part), WIDTH, subsequent_indent="  ")
    lines = [list(map(printable, line)) for line in (part.columns, *part.to_numpy())]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n" + "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def summary_data(study: Study, notes: list[str]) -> dict[str, Any]:
    """Numbers that are undefined or infinite are None."""
    diagnosis, comparison, dataset = study.diagnosed(), study.comparison, study.dataset
    verdict = judge(comparison, diagnosis)
    words = ("metric", "best", "tied", "headline", "certainty", "advice", "rule", "rule_agrees")
    summary = {
        "version": JSON_VERSION,
        "data": {
            "rows": len(dataset.codes),
            "label": dataset.label,
            "classes": dict(zip(dataset.classes, diagnosis.counts.tolist(), strict=True)),
            "positive": study.positive,
            "features": dataset.features,
            "missing": dataset.missing,
            "notes": notes,
        },
        "settings": asdict(study.settings),
        "diagnosis": {
            "tail_index": diagnosis.rule.alpha,
            "determinant_ratio": diagnosis.rule.determinant_ratio,
            "log10_determinant_ratio": diagnosis.rule.log10_ratio,
            "rule_estimator": diagnosis.rule.estimator,
            "tails": diagnosis.tails.reset_index().to_dict("records"),
        },
        "comparison": {
            "folds": comparison.folds.count,
            "held_out_rows": len(comparison.folds.rows),
            "base_rate": comparison.marker().base_rate,
            "models": [_model(study, verdict, name) for name in comparison.ranking()],
            "not_fitted": comparison.refusals,
        },
        "verdict": {word: getattr(verdict, word) for word in words},
    }
    return _finite(summary)


def _model(study: Study, verdict: Verdict, name: str) -> dict[str, Any]:
    comparison = study.comparison
    result = comparison.results[name]
    counts = zip(result.tail_correct.tolist(), comparison.marker().tail_total.tolist(), strict=True)
    return {
        "name": name,
        "standing": verdict.standing(name),
        **{key: measure.value for key, measure in result.measures.items()},
        "gap_to_best": {key: verdict.gaps[key][name]._asdict() for key in METRICS},
        "tail_counts": {
            label: {"correct": correct, "total": total}
            for label, (correct, total) in zip(study.dataset.classes, counts, strict=True)
        },
        "confusion": result.confusion.tolist(),
        "fitted_as": [asdict(spec) | {"folds": n} for spec, n in comparison.choices(name).items()],
    }


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
