"""Named rows of dots with intervals: tail indices by feature, and models' scores or gaps."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from stableqda.live.charts.parts import Axis, Colour, Curve, Mark, Plot, Points, Rule, named_rows

ClassTails = tuple[int, ArrayLike, ArrayLike, ArrayLike]  # its position, then index, low and high


def level_bars(low: ArrayLike, high: ArrayLike, rows: ArrayLike, colour: Colour) -> Curve:
    """A level bar from `low` to `high` on each row. An open end runs off the plot."""
    ends = np.column_stack([low, high, np.full(np.shape(rows), np.nan)])
    return Curve(ends.ravel(), np.repeat(rows, 3), colour=colour, width=2)


def interval_plot(
    names: Sequence[str],
    value: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    across: Axis,
    chosen: Collection[str] = (),
    rule: Rule | None = None,
) -> Plot:
    """A row for each name, with the `chosen` ones picked out. A row with NaN stays empty."""
    rows, figures = np.arange(len(names), dtype=float), np.array([value, low, high], dtype=float)
    picked = np.array([name in chosen for name in names], dtype=bool)
    marks: list[Mark] = [rule] if rule else []
    looks: tuple[tuple[np.ndarray, Colour], ...] = ((~picked, "grey"), (picked, "accent"))
    for at, colour in looks:
        dots, lows, highs = figures[:, at]
        marks += [level_bars(lows, highs, rows[at], colour), Points(dots, rows[at], "", colour, 6)]
    return Plot(marks, across, named_rows(names, chosen))


def tail_index_plot(
    features: Sequence[str], tails: Mapping[str, ClassTails], strong: Collection[str] = ()
) -> Plot:
    """Each feature's tail index with its interval, for each named class."""
    marks: list[Mark] = []
    least = 1.0
    for place, (name, (k, index, low, high)) in enumerate(tails.items()):
        rows = np.arange(len(features)) + 0.6 * ((place + 0.5) / len(tails) - 0.5)
        marks += [level_bars(low, high, rows, k), Points(index, rows, name, k, radius=4.5)]
        least = np.fmin.reduce(np.asarray(low, dtype=float), initial=least)
    across = Axis("Tail index (2 is Gaussian)", (max(least, 0.4), 2.08))
    return Plot(marks, across, named_rows(features, strong))
