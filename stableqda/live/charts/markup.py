"""SVG as text. Every word and attribute is escaped here, so users' names stay text."""

import re
from html import escape
from typing import Any

import numpy as np

from stableqda.core.arrays import Floats

MARKER_PATHS = {
    "circle": "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z",
    "triangle-up": "M0-1.25L1.2.9H-1.2Z",
    "square": "M-.88-.88H.88V.88H-.88Z",
    "diamond": "M0-1.3L1.15 0L0 1.3L-1.15 0Z",
    "triangle-down": "M0 1.25L1.2-.9H-1.2Z",
    "cross": "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
}
DASH_PATTERNS: dict[str, tuple[float, ...]] = {  # in line widths
    "solid": (),
    "dot": (0.01, 2.4),
    "dash": (2.5, 3),
    "longdash": (7, 3.2),
    "dashdot": (4.5, 2.6, 0.01, 2.6),
    "longdashdot": (10, 2.4, 2, 2.4),
    "dashdotdot": (4, 2.2, 0.01, 2.2, 0.01, 2.2),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LETTER_WIDTH = 0.56  # in font sizes, on average


def tag(name: str, *children: str, **attributes: Any) -> str:
    """An element around markup. `stroke_width=2` is written `stroke-width="2"`."""
    written = "".join(
        f' {key.replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def words(
    text: str, x: float, y: float, anchor: str = "middle", bold: bool = False, **attributes: Any
) -> str:
    """One line of text, whose middle is at the height `y`."""
    attributes |= {"text_anchor": anchor, "font_weight": 700 if bold else None}
    return tag("text", escaped(text), x=x, y=y, dy="0.35em", **attributes)


def escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text))


def text_width(text: str, font: float) -> float:
    """An estimate for the longest line, since Python cannot see the font."""
    return _LETTER_WIDTH * font * max(map(len, text.split("\n")))


def outline(x: Floats, y: Floats) -> str:
    """Path data through these pixels, lifting the pen at each NaN."""
    known = np.isfinite(x) & np.isfinite(y)
    pens = np.where(np.concatenate([[False], known[:-1]]), "L", "M")[known].tolist()
    steps = zip(pens, x[known].tolist(), y[known].tolist(), strict=True)
    return "".join(f"{pen}{across:.1f} {up:.1f}" for pen, across, up in steps)


def _attribute(value: Any) -> str:
    return f"{value:.2f}".removesuffix(".00") if isinstance(value, float) else escaped(str(value))
