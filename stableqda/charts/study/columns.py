"""Which columns matter, and what each adds to one row's log-odds."""

import numpy as np
import pandas as pd

from stableqda.analysis.axes import ColumnAxis
from stableqda.analysis.distributions import Distribution
from stableqda.analysis.explanation import Explanation
from stableqda.analysis.measures import METRICS
from stableqda.charts.study.looks import label, labels, of_shown, shown_classes
from stableqda.charts.text import shortened
from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows
from stableqda.live.charts import (
    Area,
    Axis,
    Chart,
    Curve,
    Handle,
    Label,
    Plot,
    Points,
    Rule,
    named_rows,
)
from stableqda.live.charts.intervals import interval_plot
from stableqda.live.charts.parts import Colour, Mark
from stableqda.live.plane.viewport import number_text

MOST_COLUMNS = 15
MOST_PARTS = 10
_MOST_LEVELS = 14
_ZERO = Rule(x=0, dash="solid", width=1)


def importance_chart(table: pd.DataFrame, key: str, chosen: str | None = None) -> Chart:
    """From `Importance.table`."""
    top, metric = table.head(MOST_COLUMNS), METRICS[key]
    figures = top[["value", "low", "high"]].to_numpy(float).T * (100 if metric.percent else 1)
    unit = ", in points" if metric.percent else ""
    across = Axis(f"{metric.name}: how much worse{unit}")
    value, lower, upper = figures
    plot = interval_plot(labels(top["column"]), value, lower, upper, across, [label(chosen)], _ZERO)
    some = f": the first {len(top)} of {len(table):,}" if len(top) < len(table) else ""
    return Chart(f"When a column is shuffled{some}", [plot])


def distribution_chart(found: Distribution, data: LabelledRows, positive: int) -> Chart:
    """Each class's histogram under its fitted density, or a category's shares."""
    shown, marks = shown_classes(data.counts, positive), list[Mark]()
    title = of_shown(f"{shortened(found.column)}, by class", data.counts)
    if found.levels is not None:
        common = np.argsort(-found.observed.sum(axis=0), kind="stable")[:_MOST_LEVELS]
        kept, half = np.sort(common), 0.4 / len(shown)
        for place, k in enumerate(shown):
            rows = np.arange(len(kept)) - 0.4 + half * (2 * place + 1)
            marks += _level_bars(found.observed[k, kept], rows, half, k, label(data.classes[k]))
            if np.isfinite(found.fitted[k]).any():
                marks.append(Points(found.fitted[k, kept], rows, "Fitted", radius=2.5))
        up = named_rows(labels(found.levels[j] for j in kept))
        return Chart(title, [Plot(marks, Axis("Share of the class", percent=True), up)])
    assert found.edges is not None and found.grid is not None
    steps = np.repeat(found.edges, 2)[1:-1]
    few = len(shown) <= 3
    for k in shown:
        heights, name = np.repeat(found.observed[k], 2), label(data.classes[k])
        marks.append(Area(steps, heights, name, k, opacity=0.3 if few else 0.12))
    for k in shown:  # many histograms are too pale for a key, so their curves stand in it
        marks.append(
            Curve(found.grid, found.fitted[k], "" if few else label(data.classes[k]), k, width=2)
        )
    ticks = list(zip(found.ticks, found.tick_labels, strict=True))
    across = Axis(shortened(found.column), (found.edges[0], found.edges[-1]), ticks=ticks)
    up = Axis("Density", (0, 1.2 * found.observed[shown].max()), ticks=())
    return Chart(title, [Plot(marks, across, up)])


def contributions_chart(found: Explanation) -> Chart:
    """What each of the row's values adds. The smallest are summed in one bar."""
    parts, rest = found.contributions.iloc[:MOST_PARTS], found.contributions.iloc[MOST_PARTS:]
    names = [f"{shortened(n, 18)} = {_written(found.values[n])}" for n in parts.index]
    values = parts.to_numpy(float)
    if len(rest):
        names, values = [*names, f"{len(rest):,} more"], np.append(values, rest.sum())
    rows, marks = np.arange(len(values), dtype=float), list[Mark]()
    for side, colour, word in ((values > 0, "accent", "For"), (values < 0, "grey", "Against")):
        marks += _level_bars(values[side], rows[side], 0.33, colour, word)  # type: ignore[arg-type]
    low, high = min(values.min(), 0), max(values.max(), 0)
    room = 0.22 * (high - low) or 1
    for row, value in zip(rows, values, strict=True):
        size = f"{abs(value):.2f}" if abs(value) < 1000 else number_text(abs(value), 3)
        figure = ("−" if value < 0 else "+") + size
        marks.append(Label(max(value, 0) + room / 12, row, figure, anchor="start"))
    across = Axis(f'Log-odds of "{label(found.target)}"', (low - room / 5, high + 1.3 * room))
    base, own = (number_text(odds, 3) for odds in (found.base, found.log_odds))
    title = f"From {base} for ordinary rows to {own} for this one"
    return Chart(title, [Plot([*marks, _ZERO], across, named_rows(names))])


def posterior_chart(chances: pd.DataFrame, value: float | str | None, data: LabelledRows) -> Chart:
    """From `posterior_along`. `value` is the row's own. Of many classes, the likeliest show."""
    shown, column = shown_classes(chances.max().to_numpy()), chances.index.name
    marks: list[Mark] = []
    title = of_shown(f"As {shortened(column)} changes", data.counts)
    probability = Axis("Probability", (-0.03, 1.03), percent=True)
    if chances.index.dtype.kind != "f":
        chances = chances[(np.arange(len(chances)) < _MOST_LEVELS) | (chances.index == value)]
        rows = np.arange(len(chances))
        marks += [Points(chances.iloc[:, k], rows, label(data.classes[k]), k, 6) for k in shown]
        up = named_rows(labels(chances.index), [label(value)])
        return Chart(title, [Plot(marks, probability, up)])
    values = chances.index.to_numpy()
    scale = ColumnAxis.around(data.X[:, list(data.column_names).index(column)])
    scale = scale._replace(low=values[0], high=values[-1])
    x = scale.position(values)
    marks += [Curve(x, chances.iloc[:, k], label(data.classes[k]), k) for k in shown]
    if isinstance(value, float):
        marks.append(Handle("value", value, values, x, name="This row: drag it"))
    across = Axis(shortened(column), ticks=list(zip(*scale.ticks(), strict=True)))
    return Chart(title, [Plot(marks, across._replace(limits=(x[0], x[-1])), probability)])


def _level_bars(values: Floats, rows: Floats, half: float, colour: Colour, name: str) -> list[Mark]:
    return [
        Area([0, value], [row - half] * 2, name, colour, row + half, 0.75)
        for value, row in zip(values, rows, strict=True)
    ]


def _written(value: float | str | None) -> str:
    if value is None:
        return "missing"
    if isinstance(value, str):
        return shortened(value, 14)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"
