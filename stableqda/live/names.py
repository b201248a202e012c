"""Users' names for classes and columns, made fit to be shown."""

import re

# One of these in a name would reverse the rest of the sentence around it.
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def plain_text(text: object) -> str:
    """The text without the invisible characters that change the direction of writing."""
    return _DIRECTION_CONTROLS.sub("", str(text))


def shortened(text: object, most: int = 40) -> str:
    """A name that fits a label. The middle goes, since long names often differ at one end only."""
    line = " ".join(plain_text(text).split())
    end = most // 3
    return line if len(line) <= most else f"{line[: most - end - 1]}…{line[-end:]}"
