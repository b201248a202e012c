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
from stableqda.lessons import credit, magic, vowels
from stableqda.tables.two_columns import two_columns


def _rows(data_set: str, *columns: str) -> dict[str, Any]:
    """With the groups that the Playground holds out, so that both give the same numbers."""
    table = load_bundled(data_set)
    _, labels, groups, _ = two_columns(table, BUNDLED[data_set].label, columns[:2])
    classes, codes = np.unique(labels, return_inverse=True)
    return {
        "columns": {name: table.frame[name].tolist() for name in columns},
        "classes": classes.tolist(),
        "codes": codes.tolist(),
        "groups": None if groups is None else groups.tolist(),
    }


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
    comparison = compare(*load_dataset(magic.DATA_SET), entries, metric=magic.MEASURE)
    verdict, ranking = judge(comparison, _diagnosis()), comparison.ranking()
    return {
        "areas": {name: comparison.results[name].measures[magic.MEASURE].value for name in ranking},
        "gaps": {name: list(map(float, verdict.gaps[magic.MEASURE][name])) for name in ranking},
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
    "default-rows": partial(_rows, credit.DATA_SET, "balance", "income", "student"),
    "vowel-rows": partial(_rows, vowels.DATA_SET, *vowels.FEATURES, "split"),
    "magic-rows": partial(_rows, magic.DATA_SET, "fAlpha", "fLength", "fWidth"),
    "magic-diagnosis": _magic_diagnosis,
    "magic-comparison": _magic_comparison,
}
