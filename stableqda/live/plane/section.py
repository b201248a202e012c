"""Classes in one dimension: prior x density, the cut-offs between them, and the errors' areas."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.live.charts import Area, Axis, Curve, Plot, Rule

_DECADES = 6  # the most that a log scale shows below the highest curve
_CLASS_DASHES = ("solid", "dash", "dashdot", "longdash", "dot")  # so that they differ in grey


class Cutoffs(NamedTuple):
    """`classes[i]` is chosen between `cutoffs[i - 1]` and `cutoffs[i]`."""

    cutoffs: Sequence[float]
    classes: Sequence[int]

    def at(self, x: Floats) -> Ints:
        return np.asarray(self.classes)[np.searchsorted(self.cutoffs, x)]


class Section(NamedTuple):
    """`logs` are (K, n): each class's log of prior x density, at each of the rising `x`."""

    x: Floats
    logs: Floats

    def best(self) -> Cutoffs:
        """The highest curve wins, so the cut-offs are where the highest two cross."""
        winners = self.logs.argmax(axis=0)
        left = np.flatnonzero(np.diff(winners))
        old, new = winners[left], winners[left + 1]
        before, after = (self.logs[old, i] - self.logs[new, i] for i in (left, left + 1))
        cutoffs = self.x[left] + before / (before - after) * np.diff(self.x)[left]
        return Cutoffs(cutoffs.tolist(), [int(winners[0]), *new.tolist()])

    def misplaced(self, decision: Cutoffs) -> list[tuple[int, Floats, Floats]]:
        """Each stretch of each class's curve on which another class is chosen, as (k, x, logs)."""
        edges = np.clip([-np.inf, *decision.cutoffs, np.inf], self.x[0], self.x[-1])
        stretches = []
        for chosen, low, high in zip(decision.classes, edges, edges[1:], strict=False):
            x = np.concatenate([[low], self.x[(low < self.x) & (self.x < high)], [high]])
            others = [k for k in range(len(self.logs)) if k != chosen]
            stretches += [(k, x, np.interp(x, self.x, self.logs[k])) for k in others]
        return stretches

    def errors(self, decision: Cutoffs) -> Floats:
        """(K,) each class's shaded area. Over a whole axis, they add up to the error rate."""
        areas = np.zeros(len(self.logs))
        for k, x, logs in self.misplaced(decision):
            areas[k] += np.trapezoid(np.exp(logs), x)
        return areas


def section_plot(
    section: Section,
    names: Sequence[str],
    decision: Cutoffs | None = None,
    log: bool = False,
    across: Axis | None = None,
    up: str = "prior × density",
) -> Plot:
    """The curves, with the cut-offs of `decision` (by default the best) and its errors shaded."""
    decision = decision or section.best()
    top = max(float(np.exp(section.logs.max())), 1e-290)
    bottom = np.clip(np.exp(section.logs.min()) / 2, top / 10**_DECADES, top / 100)
    limits = (float(bottom), 2 * top) if log else (0.0, 1.08 * top)

    def heights(logs: Floats) -> Floats:
        return np.maximum(np.exp(logs), limits[0] / 100)

    errors = [
        Area(x, heights(logs), colour=k, opacity=0.4)
        for k, x, logs in section.misplaced(decision)
        if np.exp(logs.max()) > (limits[0] if log else top / 1000)
    ]
    if errors:
        errors.append(Area(section.x[:1], limits[:1], "errors", "grey", opacity=0.4))
    curves = [
        Curve(section.x, heights(logs), name, k, _CLASS_DASHES[k % len(_CLASS_DASHES)], 2)
        for k, (name, logs) in enumerate(zip(names, section.logs, strict=True))
    ]
    cutoffs = [
        Rule(x=x, name="" if i else "cut-off", width=1.5) for i, x in enumerate(decision.cutoffs)
    ]
    across = across or Axis(limits=(section.x[0], section.x[-1]))
    return Plot([*errors, *curves, *cutoffs], across, Axis(up, limits, log))
