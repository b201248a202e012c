"""The live view, with its data source and downloads tucked into the navigation bar."""

import streamlit as st

from stableqda.dashboard.live import Layout, Settings, live_view
from stableqda.dashboard.playground.presets import PRESETS

_LAYOUT = Layout(presets=PRESETS, address=True)


def show() -> None:
    live_view(Settings(), "playground", _LAYOUT)
