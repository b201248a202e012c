"""What the commands write: results on standard output, and all else on standard error."""

import io
import shutil
import sys
from collections.abc import Iterable

from stableqda.analysis.wording import printable


def print_text(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(text)


def print_csv(text: str) -> None:
    """In UTF-8 whatever the terminal's encoding, and with no byte-order mark to trip a pipe."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    sys.stdout.write(text.removeprefix("\ufeff"))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(printable(note), file=sys.stderr)


def show_progress(line: str) -> None:
    """Rewrite the terminal's last line; an empty one clears it. A pipe or a log gets nothing."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{printable(line):<{width}.{width}}\r", end="", file=sys.stderr, flush=True)
