"""Lines for a terminal, and probabilities in words."""

from stableqda.live.names import END_ISOLATE, ISOLATE, plain_text


def printable(text: str) -> str:
    """One line, in which no name from a file can steer the terminal."""
    plain = plain_text(text).replace(ISOLATE, "").replace(END_ISOLATE, "")
    return "".join(each if each.isprintable() else " " for each in plain)


def percent(probability: float) -> str:
    """A probability that is never rounded to a certainty."""
    if probability > 0.999:
        return "over 99.9%"
    return "under 0.01%" if probability < 0.0001 else f"{100 * probability:.3g}%"
