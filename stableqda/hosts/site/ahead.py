"""What the site shows while Python is still loading."""

from collections.abc import Mapping
from typing import Any

from stableqda.lessons.outline import outline
from stableqda.lessons.state import LessonState
from stableqda.live import LiveState, Settings, to_link
from stableqda.live.layout import described
from stableqda.live.presets import PLAYGROUND

# Of a panel on a laptop. On another screen the picture is stretched until Python redraws it.
_PLAYGROUND_ASPECT, _LESSON_ASPECT = 1.15, 1.6
_CHART_SIZE = (846, 505, 15)
_REQUEST = {"link": "", "changes": [], "hold": False}


def playground_ahead() -> dict[str, Any]:
    return {
        "playground": {"layout": described(PLAYGROUND, True), "start": to_link(Settings())},
        "firstFrame": LiveState().answer(_REQUEST | {"aspect": _PLAYGROUND_ASPECT}),
    }


def lessons_ahead(published: Mapping[str, str]) -> dict[str, Any]:
    """Every step's words, and the first step's picture."""
    words = outline(published, student="", address="", last="")
    request = _REQUEST | {"aspect": _LESSON_ASPECT, "chart": _CHART_SIZE, "step": words["start"]}
    return {"outline": words, "frame": LessonState().answer(request)}
