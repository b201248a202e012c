"""How to compute, as plain data, each result for which the lessons need more than NumPy."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from stableqda.analysis import Diagnosis, compare, judge, standard_entries
from stableqda.analysis.diagnosis import diagnose
from stableqda.bundled import BUNDLED, load_bundled, load_dataset
from stableqda.core.catalogue import model_name
from stableqda.core.spec import LIKELIHOODS
from stableqda.lessons import magic


def _rows(data_set: str, *columns: str) -> dict[str, Any]:
    frame = load_bundled(data_set).frame
    labels = frame[BUNDLED[data_set].label].to_numpy(dtype=str)
    classes, codes = np.unique(labels, return_inverse=True)
    values = {name: frame[name].tolist() for name in columns}
    return {"columns": values, "classes": classes.tolist(), "codes": codes.tolist()}


@cache
def _diagnosis() -> Diagnosis:
    return diagnose(*load_dataset(magic.DATA_SET))


def _magic_diagnosis() -> dict[str, Any]:
    diagnosis, measures = _diagnosis(), ["tail_index", "low", "high", "skew"]
    return {
        "features": list(diagnosis.features),
        "tails": {
            str(name): diagnosis.tails.loc[name, measures].to_dict("list")
            for name in diagnosis.classes
        },
        "median_index": float(diagnosis.rule.alpha),
        "ratio": diagnosis.ratio_text,
        "rule_column": int(diagnosis.rule.column),
        "rule_estimator": diagnosis.rule.estimator,
    }


def _magic_comparison() -> dict[str, Any]:
    names = {model_name(law, estimator) for law in LIKELIHOODS for estimator in magic.ESTIMATORS}
    entries = [
        entry for entry in standard_entries(grid=True) if entry.name in {*names, *magic.BASELINES}
    ]
    comparison = compare(*load_dataset(magic.DATA_SET), entries)
    verdict, ranking = judge(comparison, _diagnosis()), comparison.ranking()
    return {
        "errors": {name: comparison.results[name].measures["error"].value for name in ranking},
        "gaps": {name: list(map(float, verdict.gaps["error"][name])) for name in ranking},
        "standings": {name: verdict.standing(name) for name in ranking},
        "names": {
            f"{law} {estimator}": model_name(law, estimator)
            for law in LIKELIHOODS
            for estimator in magic.ESTIMATORS
        },
        "rule_agrees": verdict.rule_agrees,
        "tied": list(verdict.tied),
        "headline": verdict.headline,
    }


# The quickest first, since a server works through them in order.
RESULTS: dict[str, Callable[[], Any]] = {
    "magic-rows": partial(_rows, magic.DATA_SET, "fAlpha", "fLength", "fWidth"),
    "magic-diagnosis": _magic_diagnosis,
    "magic-comparison": _magic_comparison,
}
