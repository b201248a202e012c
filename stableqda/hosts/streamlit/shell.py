"""What every page shares: the navigation, and as little chrome as Streamlit allows."""

import streamlit as st

from stableqda.hosts.streamlit.progress import arrive_on
from stableqda.hosts.streamlit.shipped import PAGES
from stableqda.hosts.streamlit.uploads.widgets import greet_tab
from stableqda.hosts.web_files import WEB

_LOGO = str(WEB / "hosts" / "logo.svg")
_TITLES = {
    "playground": "Playground",
    "lessons": "Lessons",
    "your_data": "Your data",
    "evidence": "Evidence",
}
_STYLE = """<style>
[data-testid="stHeader"] { height: 3rem; min-height: 3rem; }
[data-testid="stMainBlockContainer"] { padding: 3.25rem 1rem 2rem; }
body.presenting [data-testid="stHeader"], body.presenting .st-key-chrome { display: none; }
body.presenting [data-testid="stMainBlockContainer"] { padding: 0.5rem 1rem 0; }
</style>"""


def page(name: str) -> st.Page:
    """A page by its script's name, for `st.page_link` and `st.switch_page`."""
    return st.Page(PAGES / f"{name}.py", title=_TITLES[name], default=name == "playground")


def main() -> None:
    current = st.navigation([page(name) for name in _TITLES], position="top")
    st.set_page_config(page_title=f"{current.title} · stableqda", page_icon=_LOGO, layout="wide")
    st.logo(_LOGO)
    st.html(_STYLE)
    arrive_on(current.title)
    greet_tab()
    current.run()
