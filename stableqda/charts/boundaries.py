"""Any classifiers' decision regions as a Plotly figure, for notebooks and reports."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from contourpy import contour_generator
from numpy.typing import ArrayLike
from plotly.subplots import make_subplots
from scipy.ndimage import gaussian_filter
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from stableqda.analysis.projection import learn_plane
from stableqda.charts.text import plotly_text, shortened
from stableqda.core.arrays import Floats, Ints
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError
from stableqda.live.palette import class_colour, class_marker, translucent
from stableqda.live.plane.boundaries import joined
from stableqda.live.plane.trial import MOST_DRAWN, in_natural_order
from stableqda.live.plane.viewport import frame_classes

_GRID = 240  # predictions along each side of a panel
_PANEL_WIDTH, _PANEL_HEIGHT = 420, 380


def plot_boundaries(models: Any, X: ArrayLike, y: ArrayLike) -> go.Figure:
    """A panel for each classifier, with its decision regions under the rows.

    Parameters
    ----------
    models : a scikit-learn classifier, a list of them, or a dict from their titles to them. One
        that is fitted is drawn as it is. Otherwise a copy is fitted to `X` and `y`.
    X : columns of numbers. With more than two, the picture is of the discriminant plane, and a
        copy of each model is fitted there.
    y : each row's class.

    Examples
    --------
    >>> X, y = load_dataset("iris")
    >>> figure = plot_boundaries([LDA(), StableQDA()], X.iloc[:, :2], y)
    """
    titled, rows = _titled(models), in_natural_order(LabelledRows.of(X, y))
    if rows.X.shape[1] < 2:
        raise InputError("A picture of boundaries needs two columns, and X has one.")
    if np.isinf(rows.X).any():
        raise InputError("X has infinite values. Drop those rows.")
    projected = rows.X.shape[1] > 2
    rows = learn_plane(rows)(rows) if projected else rows
    rows = rows.subset(np.asarray(~np.isnan(rows.X).any(axis=1)))
    viewport = frame_classes(rows.X.astype(float), rows.codes)
    across, up = viewport.to_data(np.linspace([0, 0], [1, 1], _GRID)).T
    columns = len(titled) if len(titled) < 4 else 2 if len(titled) == 4 else 3
    height = ceil(len(titled) / columns)
    figure = make_subplots(height, columns, subplot_titles=[plotly_text(t) for t, _ in titled])
    for i, (_, model) in enumerate(titled):
        if projected or not _is_fitted(model):
            model = clone(model).fit(pd.DataFrame(rows.X, columns=rows.column_names), rows.labels)
        winners = _winners(model, rows, across, up)
        traces = [_regions(winners, across, up), *_rows(rows, i == 0), _edges(winners, across, up)]
        figure.add_traces(traces, rows=i // columns + 1, cols=i % columns + 1)
    across_title, up_title = (plotly_text(shortened(name)) for name in rows.column_names)
    figure.update_xaxes(range=across[[0, -1]], title_text=across_title)
    figure.update_yaxes(range=up[[0, -1]], title_text=up_title)
    for update in (figure.update_xaxes, figure.update_yaxes):
        update(mirror=True, title_standoff=4, exponentformat="none")
    title = f"Refitted on the discriminant plane of {np.shape(X)[1]} columns" if projected else None
    return figure.update_layout(
        template="simple_white",
        title={"text": title, "font_size": 14},
        width=columns * _PANEL_WIDTH + 180,
        height=height * _PANEL_HEIGHT + 100,
        margin={"t": 80 if projected else 50, "b": 50},
    )


def _titled(models: Any) -> list[tuple[str, Any]]:
    if isinstance(models, Mapping):
        titled = [(str(title), model) for title, model in models.items()]
    else:
        listed = models if isinstance(models, Sequence) else [models]
        titled = [(shortened(" ".join(repr(model).split())), model) for model in listed]
    if not titled or any(isinstance(m, type) or not hasattr(m, "predict") for _, m in titled):
        raise InputError("Give a classifier such as QDA(), or a list or a dict of them.")
    return titled


def _is_fitted(model: Any) -> bool:
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _winners(model: Any, rows: LabelledRows, across: Floats, up: Floats) -> Ints:
    """The class that the model predicts at each node of the grid, bottom row first."""
    if (expected := getattr(model, "n_features_in_", 2)) != 2:
        raise InputError(
            f"{type(model).__name__} was fitted on {expected} columns, and X has 2. "
            "Give it unfitted, or give all its columns."
        )
    grid: Any = np.stack(np.meshgrid(across, up), axis=2).reshape(-1, 2)
    if hasattr(model, "feature_names_in_"):
        grid = pd.DataFrame(grid, columns=rows.columns or model.feature_names_in_)
    predicted = pd.Index(np.ravel(model.predict(grid)))
    known = pd.Index(rows.classes)
    classes = known.append(predicted.unique().difference(known))  # it may know more than y holds
    return classes.get_indexer(predicted).reshape(_GRID, _GRID)


def _regions(winners: Ints, across: Floats, up: Floats) -> go.Heatmap:
    count = max(int(winners.max()), 1) + 1
    tints = [(k / (count - 1), translucent(class_colour(k), 0.16)) for k in range(count)]
    style = {"colorscale": tints, "zmin": 0, "zmax": count - 1, "showscale": False}
    return go.Heatmap(z=winners, x=across, y=up, hoverinfo="skip", **style)


def _edges(winners: Ints, across: Floats, up: Floats) -> go.Scatter:
    # Blurred a little, or each line would follow the grid's steps.
    shares = [gaussian_filter((winners == k).astype(float), 1) for k in np.unique(winners)]
    lines = [line for each in shares for line in contour_generator(across, up, each).lines(0.5)]
    x, y = joined(map(np.asarray, lines)).T
    pen = {"color": "#262626", "width": 1.5}
    return go.Scatter(x=x, y=y, mode="lines", line=pen, showlegend=False, hoverinfo="skip")


def _rows(rows: LabelledRows, keyed: bool) -> list[go.Scatter]:
    drawn, traces = rows.subset(thin(rows.codes, MOST_DRAWN)), []
    for k, own in enumerate(drawn.class_rows()):
        x, y = drawn.X[own].T
        marker = {"color": class_colour(k), "symbol": class_marker(k), "size": 5, "opacity": 0.8}
        name = plotly_text(shortened(str(rows.classes[k])))
        key = {"name": name, "legendgroup": str(k), "showlegend": keyed}
        traces.append(go.Scatter(x=x, y=y, mode="markers", marker=marker, **key))
    return traces
