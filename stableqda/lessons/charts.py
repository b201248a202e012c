"""The charts beside the live view, as Plotly's JSON: plain dicts are quick enough to follow a drag.

A trace without a colour takes the theme's ink. Class colours mean class here too.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stableqda.analysis.entries import model_name
from stableqda.core.arrays import Floats
from stableqda.core.laws.likelihoods import Likelihood
from stableqda.core.spec import LIKELIHOODS, Spec
from stableqda.lessons import readings as read
from stableqda.lessons import real
from stableqda.lessons.step import Figure
from stableqda.live import Scene
from stableqda.live.palette import LIKELIHOOD_NAMES, class_colour, class_marker, translucent
from stableqda.live.plane import sums

MAP_STOPS = (0.0, 0.25, 0.5, 0.75, 1.0)
CROSSED_ESTIMATORS = {"sample": "sample", "robust-scaled": "robust"}
TERMS = 30
_ACCENT, _GREY = "#7c6ff0", "#8C8C8C"
_LAW_DASHES = {"gaussian": "dash", "surrogate": "solid", "exact": "dot"}
Axis = tuple[str, dict[str, Any]]


def error_map(scene: Scene) -> Figure:
    settings = scene.settings
    errors = 100 * read.refits(scene).error_map(Spec(), MAP_STOPS)
    heat = {
        "type": "heatmap",
        "x": MAP_STOPS,
        "y": MAP_STOPS,
        "z": _listed(errors),
        "texttemplate": "%{z:.1f}",
        "textfont": {"color": "#111"},
        "colorscale": [[0, "#f7f6ff"], [1, "#9187f2"]],
        "showscale": False,
    }
    ring = {"size": 46, "symbol": "circle-open", "color": "#111", "line": {"width": 2.5}}
    here = _dots([settings.pooling], [settings.shrinkage], ring)
    corners = {"QDA": (0, 0), "LDA": (1, 0), "Spherical": (1, 1)}
    names = [
        _note(f"<b>{name}</b>", x, y + (0.095 if y else -0.095), font={"color": "#111"})
        for name, (x, y) in corners.items()
    ]
    axis = {"range": [-0.125, 1.125], "tickvals": MAP_STOPS, "showgrid": False}
    title = "Mean held-out error of the 20 fits, %"
    return _figure(title, [heat, here], ("Pooling", axis), ("Shrinkage", axis), annotations=names)


def flat_sums(scene: Scene) -> Figure:
    seed, x = scene.settings.seed, np.linspace(-4, 4, 161)
    traces = [
        _bars(*sums.histogram(sums.flat_sums(TERMS, seed), 4, 40), f"Sum of {TERMS}"),
        _curve(
            *sums.histogram(sums.flat_sums(1, seed), 7 * np.sqrt(3) / 3, 14),
            "One term",
            color=_GREY,
            shape="hvh",
        ),
        _curve(x, sums.density(2, x), "Gaussian", dash="dash"),
    ]
    title = f"{sums.SUMS:,} sums of light-tailed terms"
    return _figure(title, traces, ("Rescaled sum", {}), ("Density", {"range": [0, 0.45]}))


def heavy_sums(scene: Scene) -> Figure:
    alpha, x = scene.settings.tail, np.linspace(-12, 12, 193)
    traces = [
        _bars(*sums.histogram(heavy_totals(alpha, scene.settings.seed), 12, 40), f"Sum of {TERMS}"),
        _curve(x, sums.density(alpha, x), "Stable"),
        _curve(x, sums.density(2, x), "Gaussian", dash="dash"),
    ]
    title = f"{sums.SUMS:,} sums of heavy-tailed terms"
    up = {"type": "log", "range": [-4, 0], "dtick": 1, "tickformat": "~f"}
    return _figure(title, traces, ("Rescaled sum", {}), ("Density (log scale)", up))


@lru_cache(maxsize=8)
def heavy_totals(alpha: float, seed: int) -> Floats:
    return sums.heavy_sums(TERMS, alpha, seed)


def running_variance(scene: Scene) -> Figure:
    traces = []
    for k, name in enumerate(scene.trial.names):
        values, colour = read.across(scene, k), class_colour(k)
        counts = np.unique(np.linspace(10, len(values), 400).astype(int))
        few = counts[np.linspace(0, len(counts) - 1, 20).astype(int)]
        robust = sums.running_robust_variance(values, few)
        traces += [
            _curve(
                counts, sums.running_variance(values, counts), f"{name}, variance", color=colour
            ),
            _curve(few, robust, f"{name}, from quartiles", color=colour, dash="dot"),
        ]
    top = max(30, *(max(trace["y"]) for trace in traces))
    up = {"type": "log", "dtick": 1, "range": [-0.5, float(np.log10(top)) + 0.2]}
    return _figure("Spread of the first n rows", traces, ("Rows so far, n", {}), ("Log scale", up))


def penalties(scene: Scene) -> Figure:
    distance, traces = np.linspace(0, 12, 121), []
    for name in LIKELIHOODS:
        penalty = read.penalty(Likelihood(name, scene.settings.model_tail, 2), distance**2)
        width = 4.5 if name == scene.settings.likelihood else 2
        traces.append(
            _curve(distance, penalty, LIKELIHOOD_NAMES[name], dash=_LAW_DASHES[name], width=width)
        )
    law = read.model(scene, "stable").laws[0]
    for k, squared in enumerate(read.squared_distances(scene, "stable")[:, None]):
        traces.append(_dots(np.sqrt(squared), read.penalty(law, squared), _class_mark(k, 15)))
    across = ("Distance from the class’s centre", {"range": [0, 12]})
    return _figure("What distance costs", traces, across, ("Penalty", {"range": [0, 32]}))


def crossed(scene: Scene) -> Figure:
    spec, traces = scene.outcomes["stable"].recipe.spec, []
    names: list[str] = []
    for estimator, word in CROSSED_ESTIMATORS.items():
        for law in LIKELIHOODS:
            each = replace(spec, likelihood=law, estimator=estimator)
            errors, row = 100 * read.refits(scene).errors(each), len(names)
            mark = {"size": 8, "opacity": 0.75, "color": _ACCENT if each == spec else _GREY}
            traces.append(_dots(errors, row + np.linspace(-0.22, 0.22, len(errors)), mark))
            tick = {"symbol": "line-ns-open", "size": 26, "line": {"width": 3}}
            traces.append(_dots([errors.mean()], [row], tick))
            names.append(_strong(f"{LIKELIHOOD_NAMES[law]},<br>{word}", each == spec))
    best = 100 * (1 - read.accuracy(scene, "bayes"))
    traces.append(_curve([best, best], [-1, len(names)], "Bayes rule", dash="dot", width=2))
    across: Axis = ("Held-out error, %", {})
    return _figure("A dot for each of 20 samples", traces, across, _rows(names))


def tail_indices(scene: Scene) -> Figure:
    diagnosis, traces = real.diagnosis(), []
    for k, name in enumerate(diagnosis.classes):
        index, low, high = diagnosis.tails.loc[name, ["tail_index", "low", "high"]].to_numpy().T
        dots = _dots(index, np.arange(len(index)) + 0.3 * k - 0.15, _class_mark(k, 11))
        bars = _interval(index - low, high - index) | {"color": class_colour(k)}
        traces.append(dots | {"name": str(name), "showlegend": True, "error_x": bars})
    names = [_strong(name, name in scene.trial.columns) for name in diagnosis.features]
    across = ("Tail index (2 is Gaussian)", {"range": [1, 2.08]})
    return _figure("Each feature, with a 95% interval", traces, across, _rows(names))


def comparison(scene: Scene) -> Figure:
    comparison, verdict = real.findings()
    names, chosen = comparison.ranking(), model_name(*read.choice(scene))
    errors = np.array([100 * real.error(name) for name in names])
    value, low, high = 100 * np.array([verdict.gaps["error"][name] for name in names]).T
    mark = {"size": 12, "color": [_ACCENT if name == chosen else _GREY for name in names]}
    bars = _interval(value - low, high - value) | {"color": _GREY}
    traces = [
        _curve([errors[0]] * 2, [-1, len(names)], "", width=1) | {"showlegend": False},
        _dots(errors, np.arange(len(names)), mark) | {"error_x": bars},
    ]
    rows = _rows([_strong(name, name == chosen) for name in names])
    return _figure("On all ten features", traces, ("Error, %", {}), rows)


def _figure(title: str, traces: list[Figure], across: Axis, up: Axis, **layout: Any) -> Figure:
    for key, (name, options) in {"xaxis": across, "yaxis": up}.items():
        layout[key] = {"title": {"text": name}, **options}
    layout["showlegend"] = any(trace.get("showlegend") for trace in traces)
    return {"title": title, "data": traces, "layout": layout}


def _rows(names: list[str]) -> Axis:
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
    return "", ticks | {"range": [len(names) - 0.5, -0.5]}


def _curve(x: ArrayLike, y: ArrayLike, name: str, **line: Any) -> Figure:
    style = {"mode": "lines", "line": {"width": 3} | line}
    return {"x": _listed(x), "y": _listed(y), "name": name, "showlegend": True} | style


def _bars(x: ArrayLike, y: ArrayLike, name: str) -> Figure:
    style = {"type": "bar", "marker": {"color": translucent(_ACCENT, 0.6)}}
    return {"x": _listed(x), "y": _listed(y), "name": name, "showlegend": True} | style


def _dots(x: ArrayLike, y: ArrayLike, marker: dict[str, Any]) -> Figure:
    style = {"mode": "markers", "marker": marker, "showlegend": False}
    return {"x": _listed(x), "y": _listed(y)} | style


def _interval(below: Floats, above: Floats) -> dict[str, Any]:
    return {"arrayminus": _listed(below), "array": _listed(above), "symmetric": False, "width": 0}


def _class_mark(k: int, size: int) -> dict[str, Any]:
    return {"color": class_colour(k), "symbol": class_marker(k), "size": size}


def _note(text: str, x: float, y: float, **options: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False, **options}


def _strong(text: str, on: bool) -> str:
    return f"<b>{text}</b>" if on else text


def _listed(values: ArrayLike) -> list[Any]:
    """JSON has no NaN, and Plotly leaves a gap for null."""
    array = np.asarray(values, dtype=float)
    return np.where(np.isfinite(array), array.round(6), None).tolist()  # type: ignore[call-overload]
