"""What the site's worker runs under Pyodide. It answers the page as the server would."""

import json
from pathlib import Path

from stableqda.hosts.replies import reply
from stableqda.lessons.results import supply
from stableqda.lessons.state import LessonState
from stableqda.live import LiveState, Settings

_VIEWS = {"playground": LiveState(Settings()), "lessons": LessonState()}


def supply_results(file: str) -> None:
    """The lessons' results that need more than NumPy, as the export computed them."""
    supply(json.loads(Path(file).read_bytes()).get)


def answer(text: str) -> str:
    message = json.loads(text)
    return reply(message, _VIEWS[message["view"]])


def warm_up() -> None:
    """Draw one frame, which imports whatever NumPy loads only on first use."""
    LiveState(Settings()).answer({"link": "", "changes": [], "aspect": 1.0, "hold": False})
