"""Each kind of mark as SVG, and its sample for the key."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats
from stableqda.live.charts.markup import DASH_PATTERNS, MARKER_PATHS, outline, tag, words
from stableqda.live.charts.parts import (
    Area,
    Bars,
    Cells,
    Colour,
    Curve,
    Handle,
    Label,
    Mark,
    Points,
    Rule,
)
from stableqda.live.charts.scales import Scale
from stableqda.live.palette import class_colour, class_marker

_COLOURS = {"ink": "currentColor", "grey": "#8C8C8C", "accent": "#7c6ff0"}
_GRIP_RADIUS = 9


class Frame(NamedTuple):
    """The two scales of one plot."""

    across: Scale
    up: Scale

    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        across, up = np.broadcast_arrays(self.across.pixels(x), self.up.pixels(y))
        return np.ravel(across), np.ravel(up)


def extent(mark: Mark) -> tuple[ArrayLike, ArrayLike]:
    """The values, across and up, that an axis without limits must show."""
    match mark:
        case Handle():
            return (), ()
        case Rule(x, y):
            return () if x is None else x, () if y is None else y
        case Area(x, y) | Bars(x, y):
            return x, np.append(y, 0)
    return mark.x, mark.y


def drawn(mark: Mark, frame: Frame) -> str:
    across, up = frame
    match mark:
        case Curve():
            return _line(mark, outline(*frame.pixels(mark.x, mark.y)), opacity=mark.opacity)
        case Rule(x, y) if x is not None:
            return _line(mark, f"M{across.pixels(x):.1f} {up.start:.1f}V{up.end:.1f}")
        case Rule(y=y) if y is not None:
            return _line(mark, f"M{across.start:.1f} {up.pixels(y):.1f}H{across.end:.1f}")
        case Area():
            return _filled(mark, _area(mark, frame))
        case Bars():
            return _filled(mark, _bars(mark, frame))
        case Points():
            return _points(mark, *frame.pixels(mark.x, mark.y))
        case Label():
            (left,), (top,) = frame.pixels(mark.x, mark.y)
            return words(mark.text, left, top, mark.anchor, mark.bold, fill=_colour(mark.colour))
        case Cells():
            return _cells(mark, frame)
        case Handle():
            return _handle(mark, frame)
    return ""


def sample(mark: Mark, x: float, y: float, width: float) -> str:
    """How the mark looks, in a strip of this width that starts at (x, y)."""
    match mark:
        case Curve() | Rule():
            return _line(mark, f"M{x:.1f} {y:.1f}h{width:.1f}")
        case Area() | Bars():
            return _filled(mark, f"M{x:.1f} {y - 6:.1f}h{width:.1f}v12h{-width:.1f}Z")
        case Points():
            plain = mark._replace(radius=4.5, opacity=1.0)
            return _points(plain, np.array([x + width - 6]), np.array([y]))
    return _grip(x + width - 6, y, 6)


def track(handle: Handle, frame: Frame) -> dict[str, Any]:
    """A handle as the browser needs it: its values, their pixels, and where its grip is."""
    values = np.asarray(handle.values, dtype=float)
    x = frame.across.pixels(values if handle.x is None else handle.x)
    y = None if handle.y is None else frame.up.pixels(handle.y)
    nearest = int(np.argmin(abs(values - handle.value)))
    grip_x = frame.across.pixels(handle.value) if handle.x is None else x[nearest]
    grip_y = frame.up.end + _GRIP_RADIUS + 2 if y is None else y[nearest]
    return {
        "control": handle.control,
        "values": values.tolist(),
        "x": x.round(1).tolist(),
        "y": None if y is None else y.round(1).tolist(),
        "grip": [float(grip_x), float(grip_y)],
        "box": [frame.across.start, frame.up.end, frame.across.end, frame.up.start],
    }


def _handle(handle: Handle, frame: Frame) -> str:
    x, y = track(handle, frame)["grip"]
    if handle.y is not None:
        return _grip(x, y)
    upright = f"M{x:.1f} {frame.up.start:.1f}V{y:.1f}"
    return tag("path", d=upright, stroke=_COLOURS["accent"], stroke_width=2.5) + _grip(x, y)


def _grip(x: float, y: float, radius: float = _GRIP_RADIUS) -> str:
    look = {"fill": _COLOURS["accent"], "stroke": "currentColor", "stroke_width": 2}
    is_key = radius != _GRIP_RADIUS  # the legend's small one cannot be dragged
    return tag("circle", cx=x, cy=y, r=radius, data_grip=None if is_key else "", **look)


def _line(mark: Curve | Rule, path: str, opacity: float = 1.0) -> str:
    dashes = " ".join(f"{mark.width * length:.2f}" for length in DASH_PATTERNS[mark.dash])
    pen = {"stroke_width": mark.width, "stroke_dasharray": dashes or None, "opacity": opacity}
    return tag("path", d=path, fill="none", stroke=_colour(mark.colour), **pen)


def _filled(mark: Area | Bars, path: str) -> str:
    shade = tag("path", d=path, fill=_colour(mark.colour), opacity=mark.opacity)
    if isinstance(mark, Area) and mark.hatched:
        return shade + tag("path", d=path, fill="url(#hatch)")
    return shade


def _area(area: Area, frame: Frame) -> str:
    x, top = frame.pixels(area.x, area.y)
    base = np.full_like(top, frame.up.start if area.base is None else frame.up.pixels(area.base))
    return outline(np.append(x, x[::-1]), np.append(top, base[::-1]))


def _bars(bars: Bars, frame: Frame) -> str:
    x, top = frame.pixels(bars.x, bars.y)
    width, floor = 0.92 * abs(x[1] - x[0]), frame.up.start
    return "".join(
        f"M{centre - width / 2:.1f} {floor:.1f}V{height:.1f}h{width:.1f}V{floor:.1f}Z"
        for centre, height in zip(x, top, strict=True)
        if height < floor
    )


def _points(points: Points, x: Floats, y: Floats) -> str:
    marker = class_marker(points.colour) if isinstance(points.colour, int) else "circle"
    known, shape, size = np.isfinite(x) & np.isfinite(y), MARKER_PATHS[marker], points.radius
    stamps = (
        f'<path d="{shape}" transform="matrix({size:g} 0 0 {size:g} {across:.1f} {up:.1f})"/>'
        for across, up in zip(x[known].tolist(), y[known].tolist(), strict=True)
    )
    colour = _colour(points.colour)
    if points.hollow:
        return tag("g", *stamps, fill="none", stroke=colour, stroke_width=2.2 / size)
    return tag("g", *stamps, fill=colour, fill_opacity=points.opacity)


def _cells(cells: Cells, frame: Frame) -> str:
    x, y = frame.across.pixels(cells.x), frame.up.pixels(cells.y)
    values = np.asarray(cells.values, dtype=float)
    known = values[np.isfinite(values)]
    width, height, parts = abs(x[1] - x[0]), abs(y[1] - y[0]), []
    for row, column in np.argwhere(np.isfinite(values)):
        value = values[row, column]
        depth = 0.04 + 0.6 * (value - known.min()) / (np.ptp(known) or 1)
        box = {"x": x[column] - width / 2, "y": y[row] - height / 2}
        look = {"width": width, "height": height, "fill": _COLOURS["accent"], "opacity": depth}
        parts += [tag("rect", **box, **look), words(f"{value:.{cells.digits}f}", x[column], y[row])]
    return "".join(parts)


def _colour(colour: Colour) -> str:
    return _COLOURS[colour] if isinstance(colour, str) else class_colour(colour)
