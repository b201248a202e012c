"""Small pieces of the reader's notes and messages."""

from collections.abc import Sequence


def quoted(text: str, longest: int = 40) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= longest else f'"{text[: longest - 1]}…"'


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(items: Sequence[object], most: int = 5) -> str:
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def named(names: Sequence[str], most: int = 5) -> str:
    return listed([quoted(name) for name in names], most)


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines)}"
