"""Small pieces of notes and messages, in which users' names stay harmless text."""

import unicodedata
from collections.abc import Sequence

from stableqda.live.names import END_ISOLATE, ISOLATE, shortened

LONGEST_NAME = 40


def shown(name: object, longest: int = LONGEST_NAME) -> str:
    """A name on one short line, which cannot reverse the words or figures around it."""
    text = shortened(name, longest)
    right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
    return f"{ISOLATE}{text}{END_ISOLATE}" if right_to_left else text


def quoted(text: str, longest: int = LONGEST_NAME) -> str:
    return f'"{shown(text, longest)}"'


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(items: Sequence[object], most: int = 5) -> str:
    some = ", ".join(str(item) for item in items[:most])
    return some if len(items) <= most else f"{some} and {len(items) - most:,} more"


def named(names: Sequence[str], most: int = 5) -> str:
    return listed([quoted(name) for name in names], most)


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines)}"
