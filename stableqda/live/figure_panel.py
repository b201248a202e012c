"""One panel of a downloaded figure, as SVG."""

import struct
import zlib
from base64 import b64encode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Floats
from stableqda.live.charts.markup import (
    DASH_PATTERNS,
    MARKER_PATHS,
    outline,
    tag,
    text_width,
    words,
)
from stableqda.live.line import END_LETTERS, line_points
from stableqda.live.names import shortened
from stableqda.live.palette import class_colour, class_marker
from stableqda.live.picture import BoundaryLabel, Line, Panel, Picture, region_labels
from stableqda.live.plane.boundaries import NODES
from stableqda.live.scene import Scene

INK, FONT = "#111111", 13
_DARKNESS = (0.04, 0.14, 0.09)  # of successive classes' regions, so that they differ in grey too


class PanelSize(NamedTuple):
    """One panel's size, in pixels."""

    width: float
    height: float

    def pixels(self, points: Floats) -> tuple[Floats, Floats]:
        u, v = np.clip(np.reshape(points, (-1, 2)), -20, 20).T
        return u * self.width, (1 - v) * self.height

    def path(self, points: Floats) -> str:
        return outline(*self.pixels(points))


def definitions(scene: Scene, picture: Picture, box: PanelSize) -> list[str]:
    radius = float(np.clip(90 / np.sqrt(len(picture.codes) + 1), 1.8, 4.5))
    markers = [
        tag(
            "path",
            id=f"class-{k}",
            d=MARKER_PATHS[class_marker(k)],
            transform=f"scale({radius:.2f})",
        )
        for k in range(len(scene.trial.names))
    ]
    ink = {"fill": "none", "stroke": INK}
    stripe = tag("path", d="M3 0V6", opacity=0.5, **ink)
    tile = {"width": 6, "height": 6, "patternUnits": "userSpaceOnUse"}
    return [
        *markers,
        tag("circle", id="tail", r=radius + 2.5, **ink),
        tag("path", id="error", d="M-3-3L3 3M-3 3L3-3", **ink),
        tag("path", id="probe", d="M-10 0H10M0-10V10", stroke_width=2, **ink),
        tag("clipPath", tag("rect", width=box.width, height=box.height), id="panel"),
        tag("pattern", stripe, id="differ", patternTransform="rotate(45)", **tile),
    ]


def panel_svg(scene: Scene, picture: Picture, panel: Panel, box: PanelSize) -> str:
    lines = [line_svg(box.path(line.points), line) for line in (*picture.lines, *panel.lines)]
    labels = [*region_labels(scene, picture, panel), *panel.labels]
    if scene.settings.line and panel.models:
        along = scene.viewport.to_view(line_points(scene))
        lines.append(line_svg(box.path(along), Line(along)))
        labels += map(BoundaryLabel, END_LETTERS, along[[0, -1]].tolist())
    marks = [_uses("tail", box, picture.points[picture.tails])]
    if panel.errors is not None:
        marks.append(_uses("error", box, picture.points[panel.errors]))
    if scene.settings.probe:
        marks.append(
            _uses("probe", box, np.clip(scene.viewport.to_view(scene.settings.probe), 0, 1))
        )
    clipped = {"clip_path": "url(#panel)"}
    return "".join(
        [
            tag("g", *_background(panel, len(scene.trial.names), box), **clipped),
            *_points(picture, box),
            *marks,
            tag("g", *lines, **clipped),
            *(_label(label, box) for label in labels),
        ]
    )


def axes_svg(scene: Scene, box: PanelSize, indent: float) -> str:
    (width, height), (across, up) = box, map(shortened, scene.trial.columns)
    parts, ticks = [], ""
    for u, text in scene.viewport.ticks(0):
        ticks += f"M{u * width:.1f} {height:.1f}v4"
        parts.append(words(text, u * width, height + 13))
    for v, text in scene.viewport.ticks(1):
        ticks += f"M0 {(1 - v) * height:.1f}h-4"
        parts.append(words(text, -7, (1 - v) * height, "end"))
    return "".join(
        [
            tag("path", d=f"M0 0H{width:.1f}V{height:.1f}H0Z{ticks}", fill="none", stroke=INK),
            *parts,
            words(across, width / 2, height + 30),
            words(up, -height / 2, 8 - indent, transform="rotate(-90)"),
        ]
    )


def line_svg(path: str, line: Line) -> str:
    dashes = " ".join(f"{line.width * length:.2f}" for length in DASH_PATTERNS[line.dash])
    colour = INK if line.k is None else class_colour(line.k)
    pen = {"stroke_width": line.width, "stroke_dasharray": dashes or None, "opacity": line.opacity}
    return tag("path", d=path, fill="none", stroke=colour, **pen)


def _background(panel: Panel, n_classes: int, box: PanelSize) -> list[str]:
    shapes = []
    if panel.regions is not None:
        shapes.append(tag("rect", width=box.width, height=box.height, fill=_tint(n_classes - 1)))
        for k, polygons in panel.regions:
            shapes.append(tag("path", d=box.path(polygons), fill=_tint(k), fill_rule="evenodd"))
    if panel.shading is not None:
        over = -NODES[0] + (NODES[1] - NODES[0]) / 2
        (x, y), (width, height) = -over * np.array(box), (1 + 2 * over) * np.array(box)
        place = {
            "x": x,
            "y": y,
            "width": width,
            "height": height,
            "xlink:href": _png(panel.shading),
        }
        shapes.append(tag("image", preserveAspectRatio="none", **place))
    if panel.hatched is not None:
        shapes.append(
            tag("path", d=box.path(panel.hatched), fill="url(#differ)", fill_rule="evenodd")
        )
    return shapes


def _points(picture: Picture, box: PanelSize) -> list[str]:
    groups = []
    for k in np.unique(picture.codes).tolist():
        own, colour = picture.codes == k, class_colour(k)
        inside = _uses(f"class-{k}", box, picture.points[own & ~picture.outside])
        edge = _uses(f"class-{k}", box, picture.points[own & picture.outside])
        groups.append(tag("g", inside, fill=colour, fill_opacity=0.85))
        groups.append(tag("g", edge, fill="none", stroke=colour, stroke_width=0.4))
    return groups


def _label(label: BoundaryLabel, box: PanelSize) -> str:
    (x,), (y,) = box.pixels(np.array(label.at))
    half = text_width(label.text, FONT) / 2 + 4
    x, y = min(max(x, half), box.width - half), min(max(y, 10), box.height - 10)
    plate = tag("rect", x=x - half, y=y - 9, width=2 * half, height=18, fill="white", opacity=0.88)
    return plate + words(label.text, x, y, bold=True)


def _uses(name: str, box: PanelSize, points: Floats) -> str:
    spots = np.column_stack(box.pixels(points)).tolist()
    return "".join(f'<use xlink:href="#{name}" x="{x:.1f}" y="{y:.1f}"/>' for x, y in spots)


def _tint(k: int) -> str:
    colour = bytes.fromhex(class_colour(k)[1:])
    grey = np.dot(list(colour), (0.3, 0.59, 0.11)) / 255
    share = _DARKNESS[k % len(_DARKNESS)] / (1 - grey)
    return "#" + bytes(round(255 + share * (part - 255)) for part in colour).hex()


def _png(rgba: NDArray[np.uint8]) -> str:
    """As a data URL. The engine has no imaging library, since it must run in a browser."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", rgba.shape[1], len(rgba), 8, 6, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rgba))
    file = b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, pixels, b"IEND")))
    return f"data:image/png;base64,{b64encode(file).decode()}"
