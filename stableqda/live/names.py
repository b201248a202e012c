"""Users' names for classes and columns, made fit to be shown."""

import re

# One of these in a name would reverse the rest of the sentence around it.
_CONTROLS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
ISOLATE, END_ISOLATE = "\u2068", "\u2069"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_ISOLATED_OR_CONTROL = re.compile(f"({ISOLATE}[^{_CONTROLS}]*{END_ISOLATE})|[{_CONTROLS}]")


def plain_text(text: object) -> str:
    """The text without the invisible characters that change the direction of writing.

    A closed isolate stays: it keeps a Hebrew or Arabic name from reordering its neighbours.
    """
    return _ISOLATED_OR_CONTROL.sub(r"\1", str(text))


def shortened(text: object, most: int = 40) -> str:
    """A name that fits a label. The middle goes, since long names often differ at one end only."""
    line = " ".join(_CONTROL.sub("", str(text)).split())
    end = most // 3
    return line if len(line) <= most else f"{line[: most - end - 1]}…{line[-end:]}"
