"""The controls that pick a bundled data set or take an upload, on any page that shows a table."""

from functools import cache

import streamlit as st

from stableqda.bundled import BUNDLED, load_bundled
from stableqda.charts.text import markdown_text, shortened
from stableqda.hosts.streamlit.binding import bound
from stableqda.hosts.streamlit.uploads.reading import (
    panel,
    show_reading,
    show_refusal,
    show_rows,
)
from stableqda.hosts.streamlit.uploads.tab import UPLOAD, LoadedTable, Tab
from stableqda.hosts.streamlit.uploads.widgets import upload_box
from stableqda.tables import limits

_HINT = (
    f"CSV, Excel, ODS, Parquet, Stata, SPSS or ZIP, up to {limits.MAX_BYTES // 2**20} MB. "
    "Held in memory, for this tab only."
)


def table_in_use(tab: Tab, default: str) -> LoadedTable | None:
    """None if the visitor's table is gone, or their first could not be read: nothing stands in."""
    if tab.showing == UPLOAD:
        return tab.upload
    if tab.lost or (tab.showing is None and tab.refusal):
        return None
    return _bundled(tab.showing or default)


def choose_table(tab: Tab, default: str) -> LoadedTable | None:
    """Show the picker and the upload box. `default` is the bundled set to start from."""
    version, loaded = tab.version, table_in_use(tab, default)
    titles = {key: f"{about.title} ({about.field.lower()})" for key, about in BUNDLED.items()}
    if tab.upload:
        titles = {UPLOAD: f"Your file: {shortened(tab.upload.name)}", **titles}

    def pick(key: str) -> None:
        if version == tab.version:  # a rerun that set out before an upload must not undo it
            tab.show(key)

    st.selectbox(
        "Data set",
        list(titles),
        index=0 if loaded else None,
        format_func=titles.__getitem__,
        placeholder="Choose a data set",
        **bound(f"table_{version}_{bool(loaded)}", loaded and (loaded.bundled or UPLOAD), pick),
    )
    upload_box("table", "Upload a table", _HINT)
    offer_forgetting(tab)
    if loaded and loaded.bundled:
        _show_credits(loaded.bundled, loaded)
    elif loaded:
        show_reading(tab, loaded.table)
    return loaded


def offer_forgetting(tab: Tab) -> None:
    if tab.files:
        st.button(
            "Forget my file",
            on_click=tab.forget,
            type="tertiary",
            icon=":material/delete:",
            help="Removes your files from the server, with everything computed from them.",
        )


def show_trouble(tab: Tab, loaded: LoadedTable | None) -> None:
    """Say that a file is gone or was refused, with the controls that may put it right."""
    if tab.lost and "refused" not in tab.files:
        st.warning(
            f"**{markdown_text(shortened(tab.lost))} is no longer on the server.** Uploads are "
            "held in memory only, so one goes when the server restarts, when it runs out of room, "
            "or two hours after its tab was last open. Upload it again, or choose a data set.",
            icon=":material/cloud_off:",
        )
    show_refusal(tab, loaded)


@cache  # public data, so every visitor can share one copy
def _bundled(key: str) -> LoadedTable:
    return LoadedTable(BUNDLED[key].title, load_bundled(key), key, key)


def _show_credits(key: str, loaded: LoadedTable) -> None:
    about = BUNDLED[key]
    with panel("About this data", "table_credits"):
        st.markdown(markdown_text(about.note))
        show_rows(loaded.table)
        credits = {
            "Creators": about.creators,
            "Citation": about.citation,
            "Source": about.source,
            "Licence": about.licence,
        }
        st.caption("  \n".join(f"**{k}:** {markdown_text(v)}" for k, v in credits.items() if v))
