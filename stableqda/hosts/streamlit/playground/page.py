"""The live view, with its choice of data tucked into the navigation bar."""

import streamlit as st

from stableqda.hosts.streamlit.live.view import live_view, trial_view
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary
from stableqda.hosts.streamlit.playground.source import TABLE_VIEW, choose_columns
from stableqda.hosts.streamlit.playground.table import table_trial
from stableqda.live import Settings
from stableqda.live.layout import Layout
from stableqda.live.names import shortened
from stableqda.live.presets import PLAYGROUND

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-bottom: 0; }
[data-testid="stPopoverBody"]:has([class*="key-playground_source"]) { width: min(26rem, 92vw); }
</style>"""


def show() -> None:
    st.html(_STYLE)
    menus = menu_bar()
    columns = choose_columns(menus)
    if columns is None:
        live_view(Settings(), "playground", PLAYGROUND)
    else:
        loaded, data = columns
        layout = Layout(title=f"{shortened(loaded.name)}, by {shortened(data.label)}")
        identity = (loaded.digest, data.label, *data.features)
        trial_view(identity, lambda: table_trial(columns), TABLE_VIEW, layout)
    offer_glossary(menus)
