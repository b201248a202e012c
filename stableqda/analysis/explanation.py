"""Why this row: what each column adds to its log-odds, under the model that held it out."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from stableqda.analysis.axes import Axis
from stableqda.analysis.comparison import Contender
from stableqda.analysis.cuts import classes_at_cut
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.fitting import Predictor
from stableqda.analysis.shapley import shapley_values
from stableqda.analysis.study import Study
from stableqda.analysis.wording import percent
from stableqda.core.arrays import Floats
from stableqda.core.posteriors import log_odds, posterior
from stableqda.errors import InputError
from stableqda.tables.phrases import named, quoted, shown

UNLIKE = 0.001  # the share of a class's rows that are at least as strange
CURVE_POINTS = 80
Changes = Mapping[str, float | str | None]


class Explanation(NamedTuple):
    """`base`, a typical row's log-odds of `target`, plus the `contributions` is `log_odds`.

    `target` is the class of interest; of several classes, the predicted one.
    """

    identifier: str
    true_class: str
    predicted_class: str
    target: str
    values: dict[str, float | str | None]
    base: float
    contributions: pd.Series
    log_odds: float
    posterior: pd.Series
    unlike: bool
    unlike_sentence: str
    sentence: str


def explain_row(
    study: Study,
    model: Contender,
    row: int,
    changes: Changes | None = None,
    decision: Decision = LIKELIEST,
) -> Explanation:
    """`row` is a position in `study.data`; `changes` replaces some of its values."""
    data, x, predictor = study.data, _changed(study, row, changes), _predictor(model, row)
    scores = predictor.scores(x[None])
    predicted = _predicted(model, decision, row, scores, changed=bool(changes))
    target = model.comparison.positive if len(data.classes) == 2 else predicted

    def odds(X: Floats) -> Floats:
        return log_odds(np.maximum(predictor.scores(X), -np.finfo(float).max), target)

    typical, names = study.typical_row(), list(data.column_names)
    parts = pd.Series(shapley_values(odds, typical, x), names)
    parts = parts.iloc[np.argsort(-parts.abs().to_numpy(), kind="stable")]
    classes = [str(each) for each in data.classes]
    chances = pd.Series(posterior(scores)[0], classes)
    identifier = str(data.identifiers[row])
    sentence = (
        f"{model.name} calls {shown(identifier)} {quoted(classes[predicted])}, and gives "
        f"{quoted(classes[target])} a probability of {percent(chances.iloc[target])}."
        f"{_strongest(parts)}"
    )
    return Explanation(
        identifier,
        classes[data.codes[row]],
        classes[predicted],
        classes[target],
        {name: _readable(study, j, x[j]) for j, name in enumerate(names)},
        float(odds(typical[None])[0]),
        parts,
        float(odds(x[None])[0]),
        chances,
        *_strangeness(study, model, row, x),
        sentence,
    )


def posterior_along(
    study: Study, model: Contender, row: int, column: str, changes: Changes | None = None
) -> pd.DataFrame:
    """Each class's probability as one of the row's values runs through its column's range."""
    data, j, x = study.data, study.position(column), _changed(study, row, changes)
    if j in data.levels:
        values, index = np.arange(len(data.levels[j]), dtype=float), list(data.levels[j])
    else:
        axis = Axis.around(data.X[:, j])
        own = x[j : j + 1][~np.isnan(x[j : j + 1])]
        axis = axis._replace(low=min(axis.low, *own, np.inf), high=max(axis.high, *own, -np.inf))
        values = np.union1d(axis.value(axis.even_positions(CURVE_POINTS)), own)
        index = values.tolist()
    X = np.tile(x, (len(values), 1))
    X[:, j] = values
    chances = posterior(_predictor(model, row).scores(X))
    return pd.DataFrame(chances, pd.Index(index, name=column), list(map(str, data.classes)))


def _predictor(model: Contender, row: int) -> Predictor:
    """A row that is never held out is explained by the last fold's model."""
    folds = model.comparison.folds
    return model.in_fold(int(folds.number[row]) % folds.count)


def _predicted(
    model: Contender, decision: Decision, row: int, scores: Floats, changed: bool
) -> int:
    comparison = model.comparison
    if decision.kind == "likeliest":
        return int(scores.argmax())
    outcome = decide(model, decision)
    if comparison.folds.number[row] >= 0 and not changed:
        return int(outcome.predicted[comparison.folds.rows.searchsorted(row)])
    return int(classes_at_cut(scores, comparison.positive, outcome.cut)[0])


def _strongest(parts: pd.Series) -> str:
    sides = (("for", parts[parts > 0]), ("against", parts[parts < 0]))
    words = [f"{quoted(str(own.index[0]))} most {side} it" for side, own in sides if len(own)]
    return (
        f" Of its values, {' and '.join(words).replace(' most', ' speaks most', 1)}."
        if words
        else ""
    )


def _strangeness(study: Study, model: Contender, row: int, x: Floats) -> tuple[bool, str]:
    source = study.density_model(model)
    if source is None:
        return False, ""
    if _predictor(source, row).typicality(x[None])[0] >= UNLIKE:
        return False, "The row is within the usual range of at least one class."
    return True, (
        f"This row is unlike every class: under {source.name}, fewer than 1 row in "
        f"{1 / UNLIKE:,.0f} of any class is as far out. Do not trust its probabilities."
    )


def _changed(study: Study, row: int, changes: Changes | None) -> Floats:
    x = study.data.X[row].copy()
    for column, value in (changes or {}).items():
        j = study.position(column)
        x[j] = np.nan if value is None else _encoded(column, value, study.data.levels.get(j))
    return x


def _encoded(column: str, value: float | str, levels: tuple[str, ...] | None) -> float:
    if levels is not None:
        if str(value) not in levels:
            raise InputError(f"{quoted(column)} is one of {named(levels, 10)}.")
        return levels.index(str(value))
    number = float(pd.to_numeric(value, errors="coerce"))
    if not np.isfinite(number):
        raise InputError(f"{quoted(column)} takes a number, not {quoted(str(value))}.")
    return number


def _readable(study: Study, j: int, value: float) -> float | str | None:
    if np.isnan(value):
        return None
    return study.data.levels[j][int(value)] if j in study.data.levels else float(value)
