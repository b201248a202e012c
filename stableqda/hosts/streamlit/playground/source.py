"""Choose between generated classes and two columns of a table."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from stableqda.bundled import BUNDLED
from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.hosts.streamlit.table_source import LoadedTable, choose_table, preselect_table
from stableqda.tables.dataset import Dataset, label_candidates, prepare, suggest

TABLE_VIEW = "playground-table"
_AXES = ("Across", "Up")
_GENERATED, _TABLE = "Generated classes", "A data set or your file"


class Columns(NamedTuple):
    loaded: LoadedTable
    dataset: Dataset


def choose_columns() -> Columns | None:
    """None stands for generated classes. A choice that cannot be used leaves the last in place."""
    source = st.radio(
        "Data",
        (_GENERATED, _TABLE),
        key="playground_source",
        horizontal=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    axes = st.container()  # above the picker, which can grow long
    loaded = choose_table("iris") if source == _TABLE else None
    last: Columns | None = st.session_state.pop("playground_columns", None)
    if loaded is None:
        return None
    try:
        with axes:
            chosen: Columns | None = _columns_of(loaded, last)
    except InputError as error:
        axes.error(markdown_text(error))
        chosen = last if last and last.loaded.digest == loaded.digest else None
    st.session_state["playground_columns"] = chosen
    return chosen


def preselect_generated() -> None:
    st.session_state["playground_source"] = _GENERATED


def preselect_columns(bundled: str, columns: Sequence[str]) -> None:
    st.session_state["playground_source"] = _TABLE
    preselect_table(bundled)
    for axis, name in zip(_AXES, columns, strict=True):
        st.session_state[f"playground_{axis}_{bundled}_{BUNDLED[bundled].label}"] = name


def _columns_of(loaded: LoadedTable, last: Columns | None) -> Columns:
    table = loaded.table
    labels = [BUNDLED[loaded.bundled].label] if loaded.bundled else label_candidates(table)
    label = _column_box("Class", labels, 0, loaded.digest) if len(labels) > 1 else None
    choice = suggest(table, label or next(iter(labels), None))
    doubts = choice.leaks | choice.set_aside
    names = choice.features + [name for name in table.numeric_columns if name in doubts]
    if len(names) < 2:
        raise InputError(
            f"The picture needs two columns of numbers besides the class, and {loaded.name} has "
            f"{len(names)}. Choose another class column or another file."
        )
    scope = f"{loaded.digest}_{choice.label}"
    with st.container(horizontal=True):
        pair = [_column_box(axis, names, i, scope) for i, axis in enumerate(_AXES)]
    if pair[0] == pair[1]:
        raise InputError("Both axes have the same column. Choose two different ones.")
    for name in pair:
        if name in doubts:
            st.warning(markdown_text(f"{name}: {doubts[name]}"))
    wanted = (loaded.digest, choice.label, pair)
    if last is None or (last.loaded.digest, last.dataset.label, last.dataset.features) != wanted:
        last = Columns(loaded, prepare(table, choice.label, pair))
    for note in last.dataset.notes:
        st.caption(markdown_text(note))
    return last


def _column_box(label: str, names: list[str], index: int, scope: str) -> str:
    key = f"playground_{label}_{scope}"
    return st.selectbox(label, names, index, key=key, persist_state="session")
