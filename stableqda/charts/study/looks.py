"""What a study's charts share: short names, the classes that are shown, and heights."""

from collections.abc import Iterable

import numpy as np

from stableqda.analysis.measures import METRICS
from stableqda.charts.text import shortened
from stableqda.core.arrays import Floats, Ints
from stableqda.live.charts import Axis, Chart, Plot
from stableqda.live.charts.parts import Colour

MOST_CLASSES = 12
_LABEL_LETTERS = 24
_ROW_PIXELS = 27
_MODEL_LINES: tuple[tuple[Colour, str], ...] = (
    ("accent", "solid"),
    ("ink", "dash"),
    ("grey", "dashdot"),
    ("ink", "dot"),
    ("grey", "longdash"),
)
MOST_MODELS = len(_MODEL_LINES)


def label(name: object) -> str:
    return shortened(name, _LABEL_LETTERS)


def labels(names: Iterable[object]) -> list[str]:
    return [label(name) for name in names]


def shown_classes(sizes: Ints | Floats, *wanted: int) -> list[int]:
    """As many as a chart can tell apart: the `wanted`, and then the largest."""
    ranked = dict.fromkeys([*wanted, *np.argsort(-np.asarray(sizes), kind="stable").tolist()])
    return sorted(list(ranked)[:MOST_CLASSES])


def of_shown(title: str, counts: Ints) -> str:
    if len(counts) <= MOST_CLASSES:
        return title
    return f"{title} ({MOST_CLASSES} of {len(counts)} classes)"


def model_line(position: int) -> tuple[Colour, str]:
    """A colour that no class has, and a dash."""
    return _MODEL_LINES[position % MOST_MODELS]


def measure_axis(key: str, title: str = "") -> Axis:
    metric = METRICS[key]
    better = "higher" if metric.sign > 0 else "lower"
    return Axis(title or f"{metric.name} ({better} is better)", percent=metric.percent)


def height_of(chart: Chart) -> int | None:
    """Pixels for a chart of named rows. Any other takes its usual height."""
    first = chart.parts[0]
    if not isinstance(first, Plot) or not first.up.ticks or first.up.title:
        return None
    keys = len({getattr(mark, "name", "") for mark in first.marks} - {""})
    return 60 + 20 * ((keys + 3) // 4) + _ROW_PIXELS * len(first.up.ticks)
