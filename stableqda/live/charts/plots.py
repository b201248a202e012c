"""One plot or table, laid out in its share of a chart."""

from typing import NamedTuple

from stableqda.live.charts.marks import Frame, drawn, extent, sample
from stableqda.live.charts.markup import tag, text_width, words
from stableqda.live.charts.parts import Plot, TextTable
from stableqda.live.charts.scales import scale_of

LINE = 1.35  # the height of a line of text, in font sizes
TABLE_LINE = 1.7
_FAINT = {"stroke": "#808080", "stroke_opacity": 0.25, "fill": "none"}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def below(self, height: float) -> "Box":
        return self._replace(top=self.top + height, height=self.height - height)


def plot_svg(plot: Plot, box: Box, font: float) -> tuple[str, Frame]:
    """The markup, and the scales that it was drawn with."""
    heading, box = _heading(plot.title, box, font)
    key, box = _key(plot, box, font)
    frame = _frame(plot, box, font)
    across, up = frame
    width, height = across.end - across.start, up.start - up.end
    place = {"x": across.start, "y": up.end, "width": width, "height": height}
    # An inner <svg> clips its marks, and needs no id that another chart might share.
    view = f"{across.start:.2f} {up.end:.2f} {width:.2f} {height:.2f}"
    marks = tag("svg", *(drawn(mark, frame) for mark in plot.marks), viewBox=view, **place)
    return heading + key + _axes(frame, box, font) + tag("rect", **place, **_FAINT) + marks, frame


def table_svg(table: TextTable, box: Box, font: float) -> str:
    heading, box = _heading(table.title, box, font)
    columns = zip(*table.rows, strict=True)
    needs = [max(text_width(cell, font) for cell in column) + font for column in columns]
    fit = min(box.width / sum(needs), 1.3)
    size, line = font * min(fit, 1), TABLE_LINE * font
    left, parts = box.left + (box.width - fit * sum(needs)) / 2, [heading]
    for i, row in enumerate(table.rows):
        y = box.top + (i + 0.5) * line
        for j, cell in enumerate(row):
            x, anchor = (left + fit * sum(needs[: j + 1]), "end") if j else (left, "start")
            parts.append(words(cell, x, y, anchor, (i, j) in table.strong, font_size=size))
        parts.append(tag("path", d=f"M{left:.1f} {y + line / 2:.1f}h{fit * sum(needs)}", **_FAINT))
    return "".join(parts)


def table_height(table: TextTable, font: float) -> float:
    return font * (TABLE_LINE * len(table.rows) + (LINE if table.title else 0))


def _heading(title: str, box: Box, font: float) -> tuple[str, Box]:
    if not title:
        return "", box
    size = font * min(1, box.width / text_width(title, font))
    return words(title, box.left, box.top + font / 2, "start", True, font_size=size), box.below(
        LINE * font
    )


def _key(plot: Plot, box: Box, font: float) -> tuple[str, Box]:
    named = {name: mark for mark in plot.marks if (name := getattr(mark, "name", ""))}
    x, y, parts, strip = box.left, box.top + font / 2, [], 1.7 * font
    for name, mark in named.items():
        width = strip + text_width(name, font) + font
        if x > box.left and x + width > box.left + box.width:
            x, y = box.left, y + LINE * font
        parts += [sample(mark, x + 1, y, strip), words(name, x + strip + font / 2, y, "start")]
        x += width
    return "".join(parts), box.below(y - box.top + font / 2 if named else 0)


def _frame(plot: Plot, box: Box, font: float) -> Frame:
    extents = [extent(mark) for mark in plot.marks]
    across = scale_of(plot.across, [x for x, _ in extents])
    up = scale_of(plot.up, [y for _, y in extents])
    top = box.top + font / 2
    bottom = box.top + box.height - LINE * font * (2.1 if plot.across.title else 1.1)
    up = up._replace(start=max(bottom, top + 1), end=top)
    labels = [text_width(label, font) for _, label in up.ticks(_most_ticks(bottom - top, font))]
    margin = max([font, *labels]) + font * (2 if plot.up.title else 0.7)
    left = box.left + min(margin, 0.6 * box.width)
    across = across._replace(start=left, end=max(box.left + box.width - font, left + 1))
    if plot.equal:
        unit = min(across.pixels_per_unit, up.pixels_per_unit)
        across, up = across.widened(unit), up.widened(unit)
    return Frame(across, up)


def _axes(frame: Frame, box: Box, font: float) -> str:
    (across, up), parts, grid = frame, [], []
    for value, label in across.ticks(_most_ticks((across.end - across.start) / 1.7, font)):
        x = float(across.pixels(value))
        grid.append(f"M{x:.1f} {up.start:.1f}V{up.end:.1f}" if across.axis.ticks is None else "")
        parts.append(words(label, x, up.start + 0.85 * font, bold=label in across.axis.strong))
    for value, label in up.ticks(_most_ticks(up.start - up.end, font)):
        y, lines = float(up.pixels(value)), label.split("\n")
        grid.append(f"M{across.start:.1f} {y:.1f}H{across.end:.1f}" if not up.axis.ticks else "")
        for i, line in enumerate(lines):
            height = y + 1.1 * font * (i - (len(lines) - 1) / 2)
            parts.append(words(line, across.start - 5, height, "end", label in up.axis.strong))
    middle = (across.start + across.end) / 2
    parts.append(words(across.axis.title, middle, up.start + 2.15 * font))
    turn = f"translate({box.left + font / 2:.1f} {(up.start + up.end) / 2:.1f}) rotate(-90)"
    parts.append(words(up.axis.title, 0, 0, transform=turn))
    return tag("path", d="".join(grid), **_FAINT) + "".join(parts)


def _most_ticks(pixels: float, font: float) -> int:
    return min(max(int(pixels / (2.4 * font)), 3), 8)
