"""The live view: settings -> scene -> picture, redrawn while the pointer is still down."""

from stableqda.live.link import from_link, salvage_link, to_link
from stableqda.live.picture import Line
from stableqda.live.scene import Scene, build_scene
from stableqda.live.settings import Settings
from stableqda.live.state import LiveState

__all__ = [
    "Line",
    "LiveState",
    "Scene",
    "Settings",
    "build_scene",
    "from_link",
    "salvage_link",
    "to_link",
]
