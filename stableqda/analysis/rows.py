"""Rows to look at: the errors, the alerts, or one by its identifier."""

import numpy as np
import pandas as pd
from scipy.special import expit

from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.study import Study
from stableqda.errors import InputError
from stableqda.tables.phrases import quoted


def listed_rows(
    study: Study,
    model: Contender,
    decision: Decision = LIKELIEST,
    kind: str = "all",
    most: int = 200,
) -> pd.DataFrame:
    """The held-out "errors", worst first, the "alerts", likeliest first, or "all" in order.

    The index is the position in `study.data`; the probability is that of the class of interest.
    """
    comparison, predictions = model.comparison, model.predictions
    predicted, codes = decide(model, decision).predicted, comparison.marker().codes
    wanted, order = {
        "errors": (predicted != codes, -predictions.losses),
        "alerts": (predicted == comparison.positive, -predictions.odds),
        "all": (codes >= 0, np.zeros(len(codes))),
    }[kind]
    at = np.flatnonzero(wanted)
    at = at[np.argsort(order[at], kind="stable")[:most]]
    rows, classes = comparison.folds.rows[at], study.data.classes
    columns = {
        "identifier": [study.data.identifiers[row] for row in rows],
        "true class": classes[codes[at]],
        "predicted class": classes[predicted[at]],
        "probability": expit(predictions.odds[at]),
    }
    return pd.DataFrame(columns, pd.Index(rows, name="row"))


def find_row(study: Study, text: str) -> int:
    """The position in `study.data` of the first row with this identifier, or on this line."""
    wanted, identifiers = text.strip(), pd.Series(study.data.identifiers).str.strip()
    line = wanted.casefold().removeprefix("line").strip().replace(",", "")
    for matches in (
        identifiers == wanted,
        identifiers.str.casefold() == wanted.casefold(),
        np.asarray(study.data.lines).astype(str) == line,
    ):
        if matches.any():
            return int(matches.argmax())
    example = quoted(identifiers.iloc[0])
    raise InputError(f"No row is called {quoted(wanted)}. The first one is {example}.")
