"""Tables to take away: held-out scores, and the rows on which two models disagree."""

import numpy as np
import pandas as pd
from scipy.special import expit

from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.study import Study
from stableqda.core.arrays import Ints


def held_out_scores(study: Study, model: Contender, decision: Decision = LIKELIEST) -> pd.DataFrame:
    """One line for each held-out row. `row` counts the table's data rows from 1."""
    folds, odds = model.comparison.folds, model.predictions.odds
    ours = {
        "row": study.data.rows[folds.rows] + 1,
        "fold": folds.number[folds.rows] + 1,
        "model": model.name,
        "true class": _labels(study, study.data.codes[folds.rows]),
        "predicted class": _labels(study, decide(model, decision).predicted),
        f"log-odds of {study.positive}": odds,
        f"probability of {study.positive}": expit(odds),
    }
    return _identified(study, folds.rows, pd.DataFrame(ours))


class Disagreement:
    """The held-out rows that two models classify differently, the sharpest contrast first."""

    def __init__(
        self, study: Study, first: Contender, second: Contender, decision: Decision = LIKELIEST
    ) -> None:
        self._study = study
        one, other = (decide(each, decision).predicted for each in (first, second))
        differ = np.flatnonzero(one != other)
        contrast = abs(first.predictions.losses - second.predictions.losses)
        at = differ[np.argsort(-contrast[differ], kind="stable")]
        self._rows, self._predicted = first.comparison.folds.rows[at], (one[at], other[at])
        self.count = len(differ)
        self.right = [int((each == study.data.codes[self._rows]).sum()) for each in self._predicted]

    def frame(self, names: tuple[str, str], most: int | None = None) -> pd.DataFrame:
        study, rows = self._study, self._rows[:most]
        columns = {
            "row": study.data.rows[rows] + 1,
            "true class": _labels(study, study.data.codes[rows]),
        }
        for name, predicted in zip(names, self._predicted, strict=True):
            columns[name] = _labels(study, predicted[:most])
        return _identified(
            study, rows, beside(pd.DataFrame(columns), study.data.subset(rows).frame())
        )


def beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """The user's columns keep their names; one of ours that would clash gives way."""
    names = []
    for name in ours.columns:
        while name in theirs.columns or name in names:
            name += " (stableqda)"
        names.append(name)
    return pd.concat([ours.set_axis(names, axis=1), theirs], axis=1)


def _identified(study: Study, rows: Ints, frame: pd.DataFrame) -> pd.DataFrame:
    """With the table's identifier column first, if it has one."""
    name = study.choice.identifier
    if name is None or name in study.data.column_names and name in frame:
        return frame
    own = study.table.text(name).iloc[study.data.rows[rows]].reset_index(drop=True)
    joined = beside(frame, own.to_frame(name))
    return joined[[name, *joined.columns[:-1]]]


def _labels(study: Study, codes: Ints) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(list(study.data.classes)))
