"""The live view: settings -> scene -> picture, redrawn while the pointer is still down."""

from stableqda.dashboard.live.link import from_link, salvage_link, to_link
from stableqda.dashboard.live.picture import Line
from stableqda.dashboard.live.scene import Scene, build_scene
from stableqda.dashboard.live.settings import Settings
from stableqda.dashboard.live.state import LiveState
from stableqda.dashboard.live.view import Layout, Preset, live_view, table_view

__all__ = [
    "Layout",
    "Line",
    "LiveState",
    "Preset",
    "Scene",
    "Settings",
    "build_scene",
    "from_link",
    "live_view",
    "salvage_link",
    "table_view",
    "to_link",
]
