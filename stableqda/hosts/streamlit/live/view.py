"""Put a live view on a page."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.hosts.streamlit.live.component import mount
from stableqda.live.controls import CONTROLS, OPEN_GROUPS
from stableqda.live.edits import ALL_CLASSES
from stableqda.live.link import to_link
from stableqda.live.plane.trial import TableTrial
from stableqda.live.settings import Settings
from stableqda.live.state import LiveState

_ON_STAGE = ("tail", "contamination", "likelihood", "estimator")
TABLE_SETTINGS = Settings(estimator="auto")


class Preset(NamedTuple):
    name: str
    caption: str
    settings: Settings


@dataclass(frozen=True)
class Layout:
    """What surrounds the panels. The settings choose the panels themselves.

    controls: names from `CONTROLS`, in a row under the panels, as "scale:1" for class B's scale.
        "size:all" sets every class, and "estimator=sample,robust" offers only those options.
        None gives all of them, in a column.
    height: any CSS length.
    editable: classes and points can be dragged.
    address: the scenario comes from the page's address and is written back to it.
    """

    controls: tuple[str, ...] | None = None
    title: str = ""
    height: str = "max(32rem, 100vh - 3.75rem)"
    editable: bool = True
    presets: tuple[Preset, ...] = ()
    address: bool = False


def live_view(
    start: Settings,
    key: str,
    layout: Layout | None = None,
    *,
    table: TableTrial | None = None,
) -> LiveState:
    """Show `start`, and go back to it whenever it changes. Returns the visitor's state."""
    layout, state = layout or Layout(), _state(key, start)
    if state.start != start:
        state.start = state.settings = start
    state.table = table
    data = {
        "token": state.token,
        "start": to_link(start),
        "table": id(table),
        "layout": described(layout, generated=table is None),
    }
    mount("live/main.js", f"live-{key}", data, "rerun")
    return state


def table_view(
    X: ArrayLike,
    labels: ArrayLike,
    column_names: Sequence[str],
    key: str,
    layout: Layout | None = None,
) -> LiveState | None:
    """The live view of two columns, without their incomplete rows. None if it cannot be shown."""
    X, labels = np.asarray(X, dtype=float), np.asarray(labels)
    complete = np.isfinite(X).all(axis=1)
    if not complete.all():
        st.caption(f"{np.sum(~complete):,} rows lack one of these two values and are left out.")
        X, labels = X[complete], labels[complete]
    digest = hashlib.sha256(X.tobytes() + pd.util.hash_array(labels).tobytes()).digest()
    slot, identity = f"live-table-{key}", (digest, tuple(column_names))
    if st.session_state.get(slot, (None,))[0] != identity:
        try:
            st.session_state[slot] = (identity, TableTrial(X, labels, column_names))
        except InputError as error:
            st.warning(markdown_text(error))
            return None
    return live_view(TABLE_SETTINGS, key, layout, table=st.session_state[slot][1])


def preset_table_view(key: str, settings: Settings) -> None:
    """Have that table view show these settings when it is next on a page."""
    _state(key, TABLE_SETTINGS).settings = settings


def _state(key: str, start: Settings) -> LiveState:
    slot = f"live-state-{key}"
    if slot not in st.session_state:
        st.session_state[slot] = LiveState(start)
    return st.session_state[slot]


def described(layout: Layout, generated: bool) -> dict[str, Any]:
    """The layout as the browser needs it."""
    controls = []
    for entry in CONTROLS if layout.controls is None else layout.controls:
        target, _, offered = entry.partition("=")
        name, _, owner = target.partition(":")
        control = CONTROLS[name]
        if generated or not control.generated_only:
            k = ALL_CLASSES if owner == "all" else int(owner) if owner else None
            field: dict[str, Any] = asdict(control) | {"kind": type(control).__name__}
            field |= {"k": k, "onStage": name in _ON_STAGE}
            if offered:
                field["options"] = {each: field["options"][each] for each in offered.split(",")}
            if not generated:
                for option in ("true", "data", "bayes"):
                    field.get("options", {}).pop(option, None)
            controls.append(field)
    presets = [
        preset._asdict() | {"settings": to_link(preset.settings)} for preset in layout.presets
    ]
    return vars(layout) | {
        "controls": controls,
        "openGroups": OPEN_GROUPS,
        "column": layout.controls is None,
        "presets": presets,
        "generated": generated,
        "editable": layout.editable and generated,
        "address": layout.address and generated,
    }
