"""The live view, with its data source and downloads tucked into the navigation bar."""

import numpy as np
import streamlit as st

from stableqda.hosts.streamlit.lessons.editor import offer_adding
from stableqda.hosts.streamlit.live.view import Layout, live_view, table_view
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary
from stableqda.hosts.streamlit.playground.downloads import offer_downloads
from stableqda.hosts.streamlit.playground.source import TABLE_VIEW, choose_columns
from stableqda.live import LiveState, Settings
from stableqda.live.presets import PRESETS

_LAYOUT = Layout(presets=PRESETS, address=True)
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-bottom: 0; }
[data-testid="stPopoverBody"]:has(.st-key-playground_source) { width: min(26rem, 92vw); }
</style>"""


def show() -> None:
    st.html(_STYLE)
    menus = menu_bar()
    columns = choose_columns(menus)
    if columns is None:
        state: LiveState | None = live_view(Settings(), "playground", _LAYOUT)
    else:
        data = columns.dataset
        labels = np.array(data.classes)[data.codes]
        layout = Layout(title=f"{columns.loaded.name}, by {data.label}")
        state = table_view(data.X, labels, data.features, TABLE_VIEW, layout)
    if state is not None:
        with menus.popover("Download"):
            offer_downloads(state, columns)
        if columns is None:
            menu = menus.container(key="own-menu", width="content")
            with menu.popover("Add to my lesson"), st.container(width=360):
                offer_adding(state)
    offer_glossary(menus)
