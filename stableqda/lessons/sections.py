"""A scene's classes on its first axis alone: the textbook's picture of one dimension."""

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.lessons import readings as read
from stableqda.live import Scene
from stableqda.live.charts import Axis, Curve, Plot
from stableqda.live.charts.parts import Mark
from stableqda.live.plane.section import Cutoffs, Section, section_plot

AXIS = np.linspace(-8, 8, 641)


def section(scene: Scene, key: str, x: Floats = AXIS) -> Section:
    model = read.model(scene, key)
    return Section(x, np.log(model.priors)[:, None] + model.marginal(0, x))


def cut_at(cutoff: float) -> Cutoffs:
    """A to the left of the cut-off, and B to its right."""
    return Cutoffs([cutoff], [read.A, read.B])


def error(curves: Section, decision: Cutoffs) -> float:
    return float(curves.errors(decision).sum())


def curves_plot(
    curves: Section, across: Axis, *more: Mark, decision: Cutoffs | None = None, log: bool = False
) -> Plot:
    """The curves, drawn boldly enough for a projector, under some `more` marks."""
    plot = section_plot(curves, "AB", decision, log, across)
    marks = [mark._replace(width=3.5) if isinstance(mark, Curve) else mark for mark in plot.marks]
    return plot._replace(marks=[*marks, *more])
