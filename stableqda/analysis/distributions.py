"""One column's distribution in each class, with the density that a model gives it."""

from typing import NamedTuple

import numpy as np

from stableqda.analysis.axes import ColumnAxis
from stableqda.analysis.comparison import Contender
from stableqda.analysis.study import Study
from stableqda.core.arrays import Floats
from stableqda.core.labelled import LabelledRows

GRID_POINTS = 200
BIN_RANGE = (8, 50)


class Distribution(NamedTuple):
    """Positions are on the drawing axis, and so are the densities: each class's has an area of 1.

    For a category there are `levels` in place of `edges` and `grid`, and shares for densities.
    `fitted` is NaN until a model with class densities has finished.
    """

    column: str
    edges: Floats | None
    levels: tuple[str, ...] | None
    observed: Floats
    grid: Floats | None
    fitted: Floats
    ticks: Floats
    tick_labels: list[str]
    caption: str


def column_distribution(study: Study, model: Contender, column: str) -> Distribution:
    """The fitted density is `model`'s if it has one for each class, else the best such model's."""
    data, j = study.data, study.position(column)
    source = study.density_model(model, column)

    def fitted(values: Floats) -> Floats:
        if source is None:
            return np.full((len(data.classes), len(values)), np.nan)
        return np.exp(source.in_fold(source.comparison.folds.count - 1).marginal(j, values))

    caption = f"The fit is that of {source.name}." if source else ""
    if source and source != model:
        caption += f" {model.name} has no density of its own for this column."
    if gaps := int(np.isnan(data.X[:, j]).sum()):
        caption += f" Not shown: {gaps:,} with no value."
    if j in data.levels:
        levels = tuple(data.levels[j])
        ticks = np.arange(len(levels), dtype=float)
        observed = _shares(data, data.X[:, j], np.r_[ticks, len(levels)] - 0.5)
        shares = fitted(ticks)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        return Distribution(
            column, None, levels, observed, None, shares, ticks, list(levels), caption.strip()
        )
    axis = ColumnAxis.around(data.X[:, j])
    edges = _edges(axis, data.X[:, j], int(np.median(data.counts)))
    observed = _shares(data, axis.position(data.X[:, j]), edges) / np.diff(edges)
    grid = np.linspace(edges[0], edges[-1], GRID_POINTS)
    densities = fitted(axis.value(grid)) * axis.stretch(grid)
    if axis.scale is not None:
        caption += " The axis is compressed toward its ends, since the tails are long."
    return Distribution(
        column, edges, None, observed, grid, densities, *axis.ticks(), caption.strip()
    )


def _edges(axis: ColumnAxis, values: Floats, class_size: int) -> Floats:
    """Whole numbers get bins of whole widths, or the bars would beat like a comb."""
    count = int(np.clip(2 * np.sqrt(class_size), *BIN_RANGE))
    edges = axis.even_positions(count + 1)
    known = values[~np.isnan(values)]
    if (known != known.round()).any() or max(abs(axis.low), abs(axis.high)) > 2**50:
        return edges
    if axis.scale is None:
        width = np.ceil((axis.high - axis.low + 1) / count)
        return np.arange(np.floor(axis.low) - 0.5, axis.high + width, width)
    return axis.position(np.union1d(axis.value(edges).round() + 0.5, [axis.low - 0.5]))


def _shares(data: LabelledRows, positions: Floats, edges: Floats) -> Floats:
    known = [own[~np.isnan(own)] for own in (positions[rows] for rows in data.class_rows())]
    return np.array([np.histogram(own, edges)[0] / max(len(own), 1) for own in known])
