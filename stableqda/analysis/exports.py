"""Tables to take away: held-out scores, disagreements, and predictions for another file."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from stableqda.analysis.comparison import Comparison
from stableqda.analysis.fitting import Trainer
from stableqda.analysis.study import Study
from stableqda.core.arrays import Ints
from stableqda.core.posteriors import log_odds, posterior
from stableqda.errors import InputError
from stableqda.tables import Table
from stableqda.tables.phrases import named
from stableqda.tables.survey import number_columns
from stableqda.threads import serial_blas


class Contender(NamedTuple):
    """One finished model of a comparison."""

    comparison: Comparison
    name: str


def held_out_scores(study: Study, model: Contender) -> pd.DataFrame:
    """One line for each held-out row. `row` counts the table's data rows from 1."""
    folds, predictions = model.comparison.folds, model.comparison.predictions(model.name)
    return pd.DataFrame(
        {
            "row": study.dataset.rows[folds.rows] + 1,
            "fold": folds.number[folds.rows] + 1,
            "true class": _labels(study, study.data.codes[folds.rows]),
            "predicted class": _labels(study, predictions.predicted),
            f"log-odds of {study.positive}": predictions.odds,
            f"probability of {study.positive}": expit(predictions.odds),
        }
    )


class Disagreement:
    """The held-out rows that two models classify differently, the sharpest contrast first."""

    def __init__(self, study: Study, first: Contender, second: Contender) -> None:
        self._study = study
        self._both = one, other = [
            each.comparison.predictions(each.name) for each in (first, second)
        ]
        differ = np.flatnonzero(one.predicted != other.predicted)
        self._at = differ[np.argsort(-abs(one.losses - other.losses)[differ], kind="stable")]
        self._rows = first.comparison.folds.rows[self._at]
        codes = study.data.codes[self._rows]
        self.count = len(differ)
        self.right = [int((each.predicted[self._at] == codes).sum()) for each in self._both]

    def frame(self, names: tuple[str, str], most: int | None = None) -> pd.DataFrame:
        study, rows, at = self._study, self._rows[:most], self._at[:most]
        columns = {
            "row": study.dataset.rows[rows] + 1,
            "true class": _labels(study, study.data.codes[rows]),
        }
        for name, each in zip(names, self._both, strict=True):
            columns[name] = _labels(study, each.predicted[at])
        features = pd.DataFrame(study.data.X[rows], columns=study.data.features)
        return _beside(pd.DataFrame(columns), features)


@serial_blas
def predict_table(study: Study, model: Contender, table: Table) -> pd.DataFrame:
    """Every row of `table` after its prediction, by the model refitted on all labelled rows.

    A missing value is filled with the training median, and counted.
    """
    data, plan, entry = study.data, model.comparison.plan, model.comparison.entries[model.name]
    used = plan.used(data.features)
    X = np.zeros((len(table.frame), len(data.features)))
    X[:, [name in used for name in data.features]] = number_columns(
        table, _matched(study, used, table)
    ).T
    filled = np.isnan(X).sum(axis=1)
    rows = np.arange(len(data.codes))
    trainer = Trainer(data, plan, rows, fill=True)
    (fitted,) = trainer.fit_each(rows, [entry.model])
    if isinstance(fitted, InputError):
        raise fitted
    scores = trainer.completed(fitted.scores(trainer.treated(X)), entry.priors)
    names = (f"probability of {label}" for label in data.classes)
    columns = {
        "predicted class": _labels(study, scores.argmax(axis=1)),
        f"log-odds of {study.positive}": log_odds(scores, model.comparison.positive),
        **dict(zip(names, posterior(scores).T, strict=True)),
        "values filled in": filled,
    }
    own = table.frame.assign(**table.typed).reset_index(drop=True)
    return _beside(pd.DataFrame(columns), own)


def _matched(study: Study, features: list[str], table: Table) -> list[str]:
    """Each feature's column in `table`: by name, or by position if it has no names."""
    theirs = list(table.frame.columns)
    if theirs == [f"column {j}" for j in range(len(theirs))]:
        whole = list(study.table.frame.columns)
        unlabelled = [name for name in whole if name != study.dataset.label]
        for ours in (unlabelled, whole):
            if len(ours) == len(theirs):
                return [theirs[ours.index(name)] for name in features]
        raise InputError(
            f"The file has no header, so it needs the first file's {len(unlabelled):,} columns "
            f"besides the label, in the same order. It has {len(theirs):,}."
        )
    present = {name.casefold() for name in theirs}
    if absent := [name for name in features if name.casefold() not in present]:
        raise InputError(
            f"The file has no column {named(absent)}. It needs every feature, under the same name."
        )
    return features


def _labels(study: Study, codes: Ints) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(study.dataset.classes))


def _beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """The user's columns keep their names; one of ours that would clash gives way."""
    names = []
    for name in ours.columns:
        while name in theirs.columns or name in names:
            name += " (stableqda)"
        names.append(name)
    return pd.concat([ours.set_axis(names, axis=1), theirs], axis=1)
