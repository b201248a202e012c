"""A page's side of the store: which tab this is, and its boxes for files in and out."""

import secrets

import streamlit as st

from stableqda.hosts.streamlit.live.component import mount
from stableqda.hosts.streamlit.uploads.routes import COOKIE
from stableqda.hosts.streamlit.uploads.store import STORE
from stableqda.hosts.streamlit.uploads.tab import Download, Tab
from stableqda.tables import limits

_SCRIPT = "uploads/boxes.js"
_SECRET, _CLAIMED, _CLAIM, _TAB = "tab_secret", "tab_claimed", "tab_claim", "tab_last"
_STYLE = "<style>div:has(> [class*=st-key-tab-holder]) { position: absolute; }</style>"


def greet_tab() -> None:
    """Once a run. A new session learns from the browser which tab it serves."""
    st.html(_STYLE)
    state = st.session_state
    data = {"kind": "tab", "secret": _secret(), "waiting": _waiting()}
    with st.container(key="tab-holder"):
        claim = mount(_SCRIPT, "tab", data, "claim").get("claim")
    if isinstance(claim, dict):
        state[_SECRET], state[_CLAIMED] = str(claim.get("secret"))[:64], True
        state[_CLAIM] = claim


def this_tab() -> Tab:
    """The visitor's tab. The run ends here until a tab that may hold a file has said who it is."""
    if _waiting():
        st.stop()
    tab, last = STORE.open(_secret()), st.session_state.get(_TAB)
    st.session_state[_TAB] = tab
    if last is not None and last is not tab and last.lost and tab.upload is None:
        tab.lost, tab.plotted = last.lost, last.plotted
    # The browser remembers the name of its table, so a loss is noticed even after a restart.
    if claim := st.session_state.pop(_CLAIM, None):
        tab.plotted = bool(claim.get("plotted"))
        if claim.get("held") and tab.upload is None:
            tab.lost = str(claim["held"])
    return tab


def remind_browser(tab: Tab) -> None:
    """Once a run of a page that shows tables: have the browser remember which file is held."""
    held = tab.upload.name if tab.upload else tab.lost
    with st.container(key="tab-holder-held"):
        mount(_SCRIPT, "tab-held", {"kind": "held", "held": held, "plotted": tab.plotted})


def upload_box(slot: str, label: str, hint: str = "") -> None:
    """A button and drop area. The file arrives in the tab's `files[slot]`, and the page reruns."""
    data = {"kind": "upload", "slot": slot, "label": label, "hint": hint}
    mount(_SCRIPT, f"upload-{slot}", data | {"limit": limits.MAX_BYTES})


def download_button(label: str, file_name: str, build: Download) -> None:
    """`build` runs only when the button is pressed, outside any run of the page."""
    this_tab().downloads[file_name] = build
    key = f"download-{file_name.replace('.', '-')}"
    with st.container(width="content"):
        mount(_SCRIPT, key, {"kind": "download", "label": label, "name": file_name})


def _secret() -> str:
    return st.session_state.setdefault(_SECRET, secrets.token_urlsafe(24))


def _waiting() -> bool:
    return st.context.cookies.get(COOKIE) == "1" and _CLAIMED not in st.session_state
