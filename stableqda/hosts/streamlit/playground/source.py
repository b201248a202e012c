"""Choose between generated classes and two columns of a table."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.bundled import BUNDLED
from stableqda.charts.text import markdown_text, shortened
from stableqda.errors import InputError
from stableqda.hosts.streamlit.binding import bound
from stableqda.hosts.streamlit.uploads.picker import choose_table, offer_forgetting, show_trouble
from stableqda.hosts.streamlit.uploads.tab import UPLOAD, LoadedTable, Tab
from stableqda.hosts.streamlit.uploads.widgets import remind_browser, this_tab
from stableqda.tables.dataset import Dataset, prepare, suggest

TABLE_VIEW = "playground-table"
_AXES = ("Across", "Up")
_GENERATED, _TABLE = "Generated classes", "A data set or your file"
_LAST = "playground columns"


class Columns(NamedTuple):
    loaded: LoadedTable
    dataset: Dataset


def choose_columns(menus: DeltaGenerator) -> Columns | None:
    """Add the "Choose data" menu. None stands for generated classes.

    A choice that cannot be used leaves the last in place. If there is none, or the visitor's file
    is gone, the page says so and ends.
    """
    tab = this_tab()
    remind_browser(tab)
    source = _TABLE if tab.plotted else _GENERATED
    with menus.popover("Choose data", key="playground_data_menu"):
        st.radio(
            "Data",
            (_GENERATED, _TABLE),
            horizontal=True,
            label_visibility="collapsed",
            **bound("playground_source", source, partial(_set_source, tab)),
        )
        if source == _GENERATED:
            offer_forgetting(tab)
            return None
        trouble, axes = st.container(), st.container()  # above the picker, which can grow long
        loaded = choose_table(tab, "iris")
        if loaded:
            with trouble:
                show_trouble(tab, loaded)
    if loaded is None:
        show_trouble(tab, loaded)
        st.caption('The menu "Choose data" is at the top right.')
        st.stop()
    last: Columns | None = tab.derived.get(_LAST)
    try:
        with axes:
            tab.derived[_LAST] = last = _columns_of(tab, loaded, last)
    except InputError as error:
        axes.error(markdown_text(error))
        if last is None or last.loaded is not loaded:
            st.error(markdown_text(error))
            st.stop()
    return last


def preselect_generated() -> None:
    _set_source(this_tab(), _GENERATED)


def preselect_columns(bundled: str, columns: Sequence[str]) -> None:
    tab = this_tab()
    _set_source(tab, _TABLE)
    tab.show(bundled)
    tab.choices["playground", bundled] = dict(zip(_AXES, columns, strict=True))


def _set_source(tab: Tab, source: str) -> None:
    tab.plotted = source == _TABLE


def _columns_of(tab: Tab, loaded: LoadedTable, last: Columns | None) -> Columns:
    table, picked = (
        loaded.table,
        tab.choices.setdefault(("playground", loaded.bundled or UPLOAD), {}),
    )

    def box(title: str, names: list[str], first: int, scope: str) -> str:
        value = picked[title] if picked.get(title) in names else names[first]
        key = f"playground_{title}_{loaded.digest}_{scope}"
        return st.selectbox(title, names, **bound(key, value, partial(picked.__setitem__, title)))

    labels = [BUNDLED[loaded.bundled].label] if loaded.bundled else loaded.labels
    choice = suggest(table, box("Class", labels, 0, "") if len(labels) > 1 else labels[0])
    doubts = choice.leaks | choice.set_aside
    names = choice.measurements + [name for name in table.numeric_columns if name in doubts]
    if len(names) < 2:
        raise InputError(
            f"The picture needs two columns of numbers besides the class, and "
            f"{shortened(loaded.name)} has {len(names)}. Choose another class column or file."
        )
    with st.container(horizontal=True):
        pair = [box(axis, names, i, choice.label) for i, axis in enumerate(_AXES)]
    if pair[0] == pair[1]:
        raise InputError("Both axes have the same column. Choose two different ones.")
    for name in pair:
        if name in doubts:
            st.warning(markdown_text(f"{shortened(name)}: {doubts[name]}"))
    wanted = (loaded.digest, choice.label, pair)
    if last is None or (last.loaded.digest, last.dataset.label, last.dataset.features) != wanted:
        last = Columns(loaded, prepare(table, choice.label, pair, missing="drop"))
    for note in last.dataset.notes:
        st.caption(markdown_text(note))
    return last
