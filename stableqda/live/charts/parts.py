"""What a chart is made of. Positions are in data units, and a mark with a `name` gets a key."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

Colour = int | Literal["ink", "grey", "accent"]  # a number is that class's colour


class Axis(NamedTuple):
    """Without `limits`, it spans the marks. `ticks` are (value, label); a label may hold lines."""

    title: str = ""
    limits: tuple[float, float] | None = None
    log: bool = False
    percent: bool = False  # 0.25 is written 25%
    ticks: Sequence[tuple[float, str]] | None = None
    strong: Collection[str] = ()  # the labels in bold


def named_rows(names: Sequence[str], strong: Collection[str] = ()) -> Axis:
    """An upright axis with the first name at the top, at 0, and the next at 1."""
    return Axis(limits=(len(names) - 0.5, -0.5), ticks=list(enumerate(names)), strong=strong)


class Curve(NamedTuple):
    """A NaN leaves a gap. `dash` is one of the palette's."""

    x: ArrayLike
    y: ArrayLike
    name: str = ""
    colour: Colour = "ink"
    dash: str = "solid"
    width: float = 2.5
    opacity: float = 1.0


class Area(NamedTuple):
    """Shaded from `y` down to `base`, or to the bottom of the plot. Hatching survives in grey."""

    x: ArrayLike
    y: ArrayLike
    name: str = ""
    colour: Colour = "grey"
    base: ArrayLike | None = None
    opacity: float = 0.35
    hatched: bool = False


class Bars(NamedTuple):
    """A histogram, with evenly spaced centres `x`."""

    x: ArrayLike
    y: ArrayLike
    name: str = ""
    colour: Colour = "accent"
    opacity: float = 0.55


class Points(NamedTuple):
    """In a class's colour, they take its marker too. `radius` is in pixels."""

    x: ArrayLike
    y: ArrayLike
    name: str = ""
    colour: Colour = "ink"
    radius: float = 4.0
    opacity: float = 1.0
    hollow: bool = False


class Rule(NamedTuple):
    """A line right across the plot, upright at `x` or level at `y`."""

    x: float | None = None
    y: float | None = None
    name: str = ""
    colour: Colour = "ink"
    dash: str = "dot"
    width: float = 2.0


class Label(NamedTuple):
    x: float
    y: float
    text: str
    colour: Colour = "ink"
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False


class Cells(NamedTuple):
    """A heat map of `values[row][column]`, at evenly spaced `y` and `x`, each with its number."""

    x: ArrayLike
    y: ArrayLike
    values: ArrayLike
    digits: int = 1


class Handle(NamedTuple):
    """A grip that is dragged along a track, and sets the control `control`.

    The control takes `values[i]` when the pointer is nearest (`x[i]`, `y[i]`), and is now at
    `value`. Without `x`, the values are themselves the positions. Without `y`, the grip is an
    upright line, as for a cut-off.
    """

    control: str
    value: float
    values: ArrayLike
    x: ArrayLike | None = None
    y: ArrayLike | None = None
    name: str = ""


Mark = Curve | Area | Bars | Points | Rule | Label | Cells | Handle


class Plot(NamedTuple):
    """Marks are drawn in order. With `equal`, a unit is as long across as it is up."""

    marks: Sequence[Mark]
    across: Axis = Axis()
    up: Axis = Axis()
    title: str = ""
    equal: bool = False


class TextTable(NamedTuple):
    """The first row and the first column are headings. `strong` lists (row, column) in bold."""

    rows: Sequence[Sequence[str]]
    title: str = ""
    strong: Collection[tuple[int, int]] = ()


class Chart(NamedTuple):
    """Plots and tables, `columns` to a row, or one under another where there is little room."""

    title: str
    parts: Sequence[Plot | TextTable]
    columns: int = 1
