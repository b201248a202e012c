"""The charts beside the panels. Class colours mean class here too."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.laws.likelihoods import radial_law
from stableqda.core.spec import LIKELIHOODS, Spec
from stableqda.lessons import magic
from stableqda.lessons import readings as read
from stableqda.live import Scene
from stableqda.live.charts import (
    Axis,
    Bars,
    Cells,
    Chart,
    Curve,
    Label,
    Plot,
    Points,
    Rule,
    named_rows,
)
from stableqda.live.charts.intervals import interval_plot, tail_index_plot
from stableqda.live.charts.parts import Colour, Mark
from stableqda.live.palette import LIKELIHOOD_NAMES
from stableqda.live.plane import sums

MAP_STOPS = (0.0, 0.25, 0.5, 0.75, 1.0)
CROSSED_ESTIMATORS = {"sample": "sample", "robust-scaled": "robust"}
TERMS = 30
_LAW_DASHES = {"gaussian": "dash", "surrogate": "solid", "exact": "dot"}


def error_map(scene: Scene) -> Chart:
    errors = 100 * read.refits(scene).error_map(Spec(), MAP_STOPS)
    here = Points([scene.settings.pooling], [scene.settings.shrinkage], radius=23, hollow=True)
    corners = {"QDA": (0, -0.095), "LDA": (1, -0.095), "Spherical": (1, 1.095)}
    names = [Label(x, y, name, bold=True) for name, (x, y) in corners.items()]
    axis = Axis(limits=(-0.125, 1.125), ticks=[(stop, f"{stop:g}") for stop in MAP_STOPS])
    marks: list[Mark] = [Cells(MAP_STOPS, MAP_STOPS, errors), here, *names]
    plot = Plot(marks, axis._replace(title="Pooling"), axis._replace(title="Shrinkage"))
    return Chart("Mean held-out error of the 20 fits, %", [plot])


def flat_sums(scene: Scene) -> Chart:
    seed, x = scene.settings.seed, np.linspace(-4, 4, 161)
    centres, heights = sums.histogram(sums.flat_sums(1, seed), 7 * np.sqrt(3) / 3, 14)
    edges = (centres[:, None] + np.array([-0.5, 0.5]) * (centres[1] - centres[0])).ravel()
    marks: list[Mark] = [
        Bars(*sums.histogram(sums.flat_sums(TERMS, seed), 4, 40), f"Sum of {TERMS}"),
        Curve(edges, np.repeat(heights, 2), "One term", "grey"),
        Curve(x, sums.density(2, x), "Gaussian", dash="dash"),
    ]
    plot = Plot(marks, Axis("Rescaled sum", (-4, 4)), Axis("Density", (0, 0.45)))
    return Chart(f"{sums.SUMS:,} sums of light-tailed terms", [plot])


def heavy_sums(scene: Scene) -> Chart:
    alpha, x = scene.settings.tail, np.linspace(-12, 12, 193)
    marks: list[Mark] = [
        Bars(*sums.histogram(heavy_totals(alpha, scene.settings.seed), 12, 40), f"Sum of {TERMS}"),
        Curve(x, sums.density(alpha, x), "Stable"),
        Curve(x, sums.density(2, x), "Gaussian", dash="dash"),
    ]
    up = Axis("Density (log scale)", (1e-4, 1), log=True)
    plot = Plot(marks, Axis("Rescaled sum", (-12, 12)), up)
    return Chart(f"{sums.SUMS:,} sums of heavy-tailed terms", [plot])


@lru_cache(maxsize=8)
def heavy_totals(alpha: float, seed: int) -> Floats:
    return sums.heavy_sums(TERMS, alpha, seed)


def running_variance(scene: Scene) -> Chart:
    curves = []
    for k, name in enumerate(scene.trial.names):
        values = read.across(scene, k)
        counts = np.unique(np.linspace(10, len(values), 400).astype(int))
        few = counts[np.linspace(0, len(counts) - 1, 20).astype(int)]
        robust = sums.running_robust_variance(values, few)
        curves += [
            Curve(counts, sums.running_variance(values, counts), f"{name}, variance", k),
            Curve(few, robust, f"{name}, from quartiles", k, "dot"),
        ]
    top = max(30, *(np.max(curve.y) for curve in curves))
    plot = Plot(curves, Axis("Rows so far, n"), Axis("Log scale", (0.3, 1.6 * top), log=True))
    return Chart("Spread of the first n rows", [plot])


def penalties(scene: Scene) -> Chart:
    distance = np.linspace(0, 12, 121)
    marks: list[Mark] = []
    for name in LIKELIHOODS:
        penalty = read.penalty(radial_law(name, scene.settings.model_tail, 2), distance**2)
        width = 4.5 if name == scene.settings.likelihood else 2
        label, dash = LIKELIHOOD_NAMES[name], _LAW_DASHES[name]
        marks.append(Curve(distance, penalty, label, dash=dash, width=width))
    law = read.model(scene, "stable").laws[0]
    for k, squared in enumerate(read.squared_distances(scene, "stable")[:, None]):
        marks.append(Points(np.sqrt(squared), read.penalty(law, squared), colour=k, radius=7.5))
    plot = Plot(marks, Axis("Distance from the class’s centre", (0, 12)), Axis("Penalty", (0, 32)))
    return Chart("What distance costs", [plot])


def crossed(scene: Scene) -> Chart:
    spec, names, strong = scene.outcomes["stable"].recipe.spec, list[str](), []
    marks: list[Mark] = [Rule(x=100 * (1 - read.accuracy(scene, "bayes")), name="Bayes rule")]
    for estimator, word in CROSSED_ESTIMATORS.items():
        for law in LIKELIHOODS:
            each, row = replace(spec, likelihood=law, estimator=estimator), len(names)
            errors = 100 * read.refits(scene).errors(each)
            spread = row + np.linspace(-0.22, 0.22, len(errors))
            marks.append(Points(errors, spread, colour=_picked(each == spec), opacity=0.75))
            marks.append(Curve([errors.mean()] * 2, [row - 0.3, row + 0.3], "Mean", width=3))
            names.append(f"{LIKELIHOOD_NAMES[law]},\n{word}")
            if each == spec:
                strong.append(names[-1])
    plot = Plot(marks, Axis("Held-out error, %"), named_rows(names, strong))
    return Chart("A dot for each of 20 samples", [plot])


def tail_indices(scene: Scene) -> Chart:
    diagnosis = magic.diagnosis()
    tails = {
        name: (k, each["tail_index"], each["low"], each["high"])
        for k, (name, each) in enumerate(diagnosis.tails.items())
    }
    plot = tail_index_plot(diagnosis.features, tails, scene.trial.columns)
    return Chart("Each feature, with a 95% interval", [plot])


def comparison(scene: Scene) -> Chart:
    ranking = magic.ranking()
    behind, high, low = _stretched(-np.array(list(ranking.gaps.values())).T)
    ticks = [(float(_stretched(gap)), f"{gap:g}") for gap in (0, 0.005, 0.05)]
    across = Axis("ROC area lost", (_stretched(-0.002), _stretched(0.1)), ticks=ticks)
    best, chosen = Rule(x=0, dash="solid", width=1), [ranking.chosen(scene)]
    plot = interval_plot(list(ranking.gaps), behind, low, high, across, chosen, best)
    return Chart("Behind the best, on all ten features", [plot])


def _stretched(gaps: Any) -> Any:
    """A scale that is logarithmic but for its middle, so that the leaders' small bars show."""
    return np.arcsinh(gaps / 0.002)


def _picked(chosen: bool) -> Colour:
    return "accent" if chosen else "grey"
