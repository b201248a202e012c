"""Why this row: what each column adds to its log-odds, under the model that held it out."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from stableqda.analysis.axes import ColumnAxis
from stableqda.analysis.comparison import Contender
from stableqda.analysis.cuts import classes_at_cut
from stableqda.analysis.decision import LIKELIEST, Decision, decide
from stableqda.analysis.shapley import background_rows, shapley_values
from stableqda.analysis.strangeness import strangeness
from stableqda.analysis.study import Study
from stableqda.analysis.wording import percent
from stableqda.core.arrays import Floats
from stableqda.core.posteriors import log_odds, posterior
from stableqda.errors import InputError
from stableqda.tables.phrases import named, quoted, shown

NEGLIGIBLE = 0.05  # log-odds
UNSEEN = -1e300  # for the score of a class that the fold never saw, so that differences are 0
CURVE_POINTS = 80
Changes = Mapping[str, float | str | None]


class Explanation(NamedTuple):
    """`base`, ordinary rows' mean log-odds of `target`, plus the `contributions` is `log_odds`.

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
    data, x, predictor = study.data, _changed(study, row, changes), model.for_row(row)
    scores = predictor.scores(x[None])
    predicted = _predicted(model, decision, row, scores, changed=bool(changes))
    target = model.comparison.positive if len(data.classes) == 2 else predicted

    def odds(X: Floats) -> Floats:
        return log_odds(predictor.scores(X).clip(min=UNSEEN), target)

    background, names = background_rows(data), list(data.column_names)
    parts = pd.Series(shapley_values(odds, background, x), names)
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
        float(odds(background).mean()),
        parts,
        float(odds(x[None])[0]),
        chances,
        *strangeness(study, row, x),
        sentence,
    )


def posterior_along(
    study: Study, model: Contender, row: int, column: str, changes: Changes | None = None
) -> pd.DataFrame:
    """Each class's probability as one of the row's values runs through its column's range."""
    data, j, x = study.data, study.position(column), _changed(study, row, changes)
    index: list[str] | list[float]
    if j in data.levels:
        values, index = np.arange(len(data.levels[j]), dtype=float), list(data.levels[j])
    else:
        axis = ColumnAxis.around(data.X[:, j])
        own = x[j : j + 1][~np.isnan(x[j : j + 1])]
        axis = axis._replace(low=min(axis.low, *own, np.inf), high=max(axis.high, *own, -np.inf))
        values = np.union1d(axis.value(axis.even_positions(CURVE_POINTS)), own)
        index = values.tolist()
    X = np.tile(x, (len(values), 1))
    X[:, j] = values
    chances = posterior(model.for_row(row).scores(X))
    return pd.DataFrame(chances, pd.Index(index, name=column), list(map(str, data.classes)))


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
    sides = (("for", parts[parts > NEGLIGIBLE]), ("against", parts[parts < -NEGLIGIBLE]))
    found = [(quoted(str(own.index[0])), side) for side, own in sides if len(own)]
    clauses = [f"{name} speaks most {side} it" for name, side in found]
    return f" Of its values, {', and '.join(clauses)}." if clauses else ""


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
