"""The page is one view, which keeps its own lessons and asks for the rest over its socket."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import streamlit as st

from stableqda.hosts.streamlit.live.component import mount
from stableqda.hosts.streamlit.live.frames import token_of
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary
from stableqda.hosts.streamlit.playground.opening import open_columns, open_scenario
from stableqda.lessons.ready import published
from stableqda.lessons.state import LessonState
from stableqda.live import from_link

_STYLE = '<style>[data-testid="stMainBlockContainer"] { padding-bottom: 0; }</style>'
_ready_assignments = cache(published)


def show() -> None:
    st.html(_STYLE)
    menus = menu_bar()
    state = st.session_state.setdefault("lesson-state", LessonState())
    data = {"token": token_of(state), "published": _ready_assignments()}
    with st.container(key="lesson"):
        asked = mount("hosts/server_lessons.js", "lesson-view", data, "rerun", "playground")
    offer_glossary(menus)
    if scenario := asked.get("playground"):
        _open_playground(scenario)


def _open_playground(scenario: Mapping[str, Any]) -> None:
    settings = from_link(scenario["link"])
    if table := scenario.get("table"):
        open_columns(settings, table["name"], table["columns"])
    open_scenario(settings)
