"""A study's findings as data that is strict JSON."""

import math
from dataclasses import asdict
from typing import Any, NamedTuple

from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.diagnosis import Diagnosis
from stableqda.analysis.importance import Importance
from stableqda.analysis.measures import METRICS
from stableqda.analysis.study import Study
from stableqda.analysis.verdict import Conclusion, judge

JSON_VERSION = 1  # keys may be added; it changes when one goes, or changes its meaning
_VERDICT_KEYS = (
    "metric",
    "best",
    "tied",
    "sentence",
    "headline",
    "certainty",
    "advice",
    "rule",
    "rule_agrees",
)


class Findings(NamedTuple):
    """A study, with the one model and decision rule that were chosen from it."""

    study: Study
    notes: list[str]
    decision: Decision = LIKELIEST
    model: Contender | None = None
    importance: Importance | None = None


def summary_data(findings: Findings) -> dict[str, Any]:
    """Numbers that are undefined or infinite are None, and so is what was not computed."""
    study, importance = findings.study, findings.importance
    comparison, data = study.comparison, study.data
    verdict = judge(comparison, study.diagnosis)
    summary = {
        "version": JSON_VERSION,
        "data": {
            "rows": len(data),
            "label": data.label,
            "classes": dict(zip(data.classes, data.counts.tolist(), strict=True)),
            "positive": study.positive,
            "features": data.features,
            "missing": data.missing,
            "roles": {name: column.role for name, column in study.choice.columns.items()},
            "notes": [*findings.notes, study.held_out_sentence, *filter(None, [study.warning])],
        },
        "settings": asdict(study.settings),
        "diagnosis": study.diagnosis and _diagnosis(study.diagnosis),
        "comparison": {
            "folds": comparison.folds.count,
            "held_out_rows": len(comparison.folds.rows),
            "held_out": {"way": study.way.key, "sentence": study.held_out_sentence},
            "base_rate": comparison.marker().base_rate,
            "ignoring_the_features": verdict.blind._asdict(),
            "models": [_model(study, verdict, name) for name in comparison.ranking()],
            "not_fitted": {
                n: why for n, why in comparison.refusals.items() if n in comparison.listed
            },
            "unfinished": [name for name in comparison.pending if name in comparison.listed],
        },
        "verdict": {key: getattr(verdict, key) for key in _VERDICT_KEYS}
        | {"warning": study.warning},
        "decision": findings.model and _decision(findings.model, findings.decision),
        "importance": importance and importance.table.to_dict("records"),
    }
    return _finite(summary)


def _diagnosis(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "tail_index": diagnosis.rule.alpha,
        "determinant_ratio": diagnosis.rule.determinant_ratio,
        "log10_determinant_ratio": diagnosis.rule.log10_ratio,
        "rule_estimator": diagnosis.rule.estimator,
        "tails": diagnosis.tails.reset_index().to_dict("records"),
    }


def _decision(model: Contender, decision: Decision) -> dict[str, Any]:
    outcome = decide(model, decision)
    alerts = outcome.alerts
    return {
        "model": model.name,
        **asdict(decision),
        "cut": outcome.cut,
        "alerts": alerts.raised,
        "caught": alerts.caught,
        "missed": alerts.missed,
        "false_alarms": alerts.false_alarms,
        "cost": outcome.cost,
        "confusion": outcome.confusion.tolist(),
        "sentence": outcome.sentence,
    }


def _model(study: Study, verdict: Conclusion, name: str) -> dict[str, Any]:
    comparison = study.comparison
    result = comparison.results[name]
    counts = zip(result.tail_correct.tolist(), comparison.marker().tail_total.tolist(), strict=True)
    return {
        "name": name,
        "standing": verdict.standing(name),
        **{key: measure.value for key, measure in result.measures.items()},
        "interval": verdict.intervals[name]._asdict(),
        "gap_to_best": {key: verdict.gaps[key][name]._asdict() for key in METRICS},
        "tail_counts": {
            label: {"correct": correct, "total": total}
            for label, (correct, total) in zip(study.data.classes, counts, strict=True)
        },
        "confusion": result.confusion.tolist(),
        "fitted_as": [asdict(spec) | {"folds": n} for spec, n in comparison.choices(name).items()],
        "remark": comparison.remark(name),
    }


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
