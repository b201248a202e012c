"""Put a live view on a page."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from stableqda.charts.text import markdown_text
from stableqda.core.holdout.folds import Split
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError
from stableqda.hosts.streamlit.live.component import mount
from stableqda.hosts.streamlit.live.frames import token_of
from stableqda.hosts.streamlit.uploads.widgets import this_tab
from stableqda.live import LiveState, Settings, to_link
from stableqda.live.layout import Layout, described
from stableqda.live.plane.trial import PlaneLearner, TableTrial
from stableqda.live.settings import TABLE_SETTINGS


@dataclass
class _TableView:
    """Kept with the tab, since all that comes of an upload must go with it."""

    state: LiveState
    identity: Hashable = None


def live_view(start: Settings, key: str, layout: Layout) -> None:
    """The view of generated classes. It shows `start` unless the address or the session differ."""
    _mount(st.session_state.setdefault(f"live-state-{key}", LiveState(start)), start, key, layout)


def table_view(
    rows: LabelledRows,
    key: str,
    layout: Layout,
    splits: Sequence[Split] | None = None,
    learn_plane: PlaneLearner | None = None,
) -> None:
    """The view of a table's rows, with the arguments of `TableTrial`."""
    if learn_plane is None and rows.has_gaps:
        complete = np.asarray(np.isfinite(rows.X).all(axis=1))
        st.caption(f"{np.sum(~complete):,} rows lack one of these two values and are left out.")
        rows, splits = rows.subset(complete), splits and _among(splits, complete)
    digest = hashlib.sha256()
    for part in (rows.X, rows.codes, rows.groups, *(held for _, held in splits or ())):
        digest.update(b"" if part is None else np.ascontiguousarray(part).data)
    identity = (digest.digest(), rows.columns, tuple(rows.classes), learn_plane is None)
    trial_view(identity, lambda: TableTrial(rows, splits, learn_plane), key, layout)


def trial_view(
    identity: Hashable, make_trial: Callable[[], TableTrial], key: str, layout: Layout
) -> None:
    """The view of a trial that is made again only when `identity` changes."""
    view = _table_view(key)
    if view.identity != identity:
        try:
            view.state.table, view.identity = make_trial(), identity
        except InputError as error:
            st.warning(markdown_text(error))
            return
    _mount(view.state, TABLE_SETTINGS, key, layout)


def preset_table_view(key: str, settings: Settings) -> None:
    """Have that table view show these settings when it is next on a page."""
    _table_view(key).state.settings = settings


def _table_view(key: str) -> _TableView:
    return this_tab().derived.setdefault(f"live {key}", _TableView(LiveState(TABLE_SETTINGS)))


def _among(splits: Sequence[Split], kept: np.ndarray) -> list[Split]:
    """The same folds, as positions among the `kept` rows."""
    position = kept.cumsum() - 1
    folds = [(position[train[kept[train]]], position[held[kept[held]]]) for train, held in splits]
    return [(train, held) for train, held in folds if held.size]


def _mount(state: LiveState, start: Settings, key: str, layout: Layout) -> None:
    data = {
        "token": token_of(state),
        "start": to_link(start),
        "table": state.table and state.table.subject,
        "layout": described(layout, generated=state.table is None),
    }
    mount("hosts/server.js", f"live-{key}", data, "rerun")
