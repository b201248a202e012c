"""Users' names as they stand in our sentences and labels."""

import unicodedata

LONGEST_NAME = 40
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"
_DIRECTION_CONTROLS = dict.fromkeys(
    [0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


def shown(name: object, longest: int = LONGEST_NAME) -> str:
    """A name on one short line, which cannot reverse the words or figures around it."""
    text = " ".join(str(name).translate(_DIRECTION_CONTROLS).split())
    if len(text) > longest:
        text = f"{text[: longest - 1]}…"
    right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
    return f"{_ISOLATE}{text}{_END_ISOLATE}" if right_to_left else text


def printable(text: str) -> str:
    """One line, in which no name from a file can steer the terminal."""
    plain = text.translate(_DIRECTION_CONTROLS)
    return "".join(each if each.isprintable() else " " for each in plain)


def percent(probability: float) -> str:
    """A probability that is never rounded to a certainty."""
    if probability > 0.999:
        return "over 99.9%"
    return "under 0.01%" if probability < 0.0001 else f"{100 * probability:.3g}%"
