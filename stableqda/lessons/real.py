"""The lessons' real data. It is public, so all visitors share what is computed from it."""

import threading
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from stableqda.analysis import Comparison, Diagnosis, Verdict, compare, judge, standard_entries
from stableqda.analysis.diagnosis import diagnose
from stableqda.analysis.entries import LOGISTIC, model_name
from stableqda.bundled import BUNDLED, load_bundled
from stableqda.core.spec import LIKELIHOODS
from stableqda.live.plane.trial import TableTrial
from stableqda.tables.dataset import prepare, suggest

DATA_SET = "magic"
ESTIMATORS = ("standard", "robust", "robust-scaled")
BASELINES = ("LDA", "QDA", LOGISTIC)
_studying = threading.Lock()


class Plane(NamedTuple):
    """Two columns of the lessons' data set."""

    across: str
    up: str

    def trial(self) -> TableTrial:
        return _trial(self)


class Findings(NamedTuple):
    comparison: Comparison
    verdict: Verdict


@cache
def diagnosis() -> Diagnosis:
    return diagnose(*_rows())


def findings() -> Findings:
    """A whole class arrives at once, and waits for one comparison."""
    with _studying:
        return _findings()


def error(name: str) -> float:
    return findings().comparison.results[name].measures["error"].value


@cache
def prepare_ahead() -> None:
    """Start on the comparison, once, so that it is ready when the last lesson comes."""
    threading.Timer(2, findings).start()


@cache
def _findings() -> Findings:
    names = {model_name(law, estimator) for law in LIKELIHOODS for estimator in ESTIMATORS}
    entries = [entry for entry in standard_entries() if entry.name in {*names, *BASELINES}]
    comparison = compare(*_rows(), entries)
    return Findings(comparison, judge(comparison, diagnosis()))


@cache
def _trial(plane: Plane) -> TableTrial:
    features, labels = _rows()
    return TableTrial.of(features[list(plane)], labels, plane)


@cache
def _rows() -> tuple[pd.DataFrame, np.ndarray]:
    table, label = load_bundled(DATA_SET), BUNDLED[DATA_SET].label
    data = prepare(table, label, suggest(table, label).measurements)
    return pd.DataFrame(data.X, columns=data.features), np.array(data.classes)[data.codes]
