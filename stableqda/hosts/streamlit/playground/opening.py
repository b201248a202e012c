"""Go to the Playground from another page, in the same session, with a scenario in hand."""

from collections.abc import Sequence
from urllib.parse import parse_qsl

import streamlit as st

from stableqda.hosts.streamlit.live.view import preset_table_view
from stableqda.hosts.streamlit.playground.source import (
    TABLE_VIEW,
    preselect_columns,
    preselect_generated,
)
from stableqda.hosts.streamlit.shell import page
from stableqda.live import Settings, to_link


def open_scenario(settings: Settings) -> None:
    preselect_generated()
    st.switch_page(page("playground"), query_params=dict(parse_qsl(to_link(settings))))


def open_columns(settings: Settings, bundled: str, columns: Sequence[str]) -> None:
    preselect_columns(bundled, columns)
    preset_table_view(TABLE_VIEW, settings)
    st.switch_page(page("playground"))
