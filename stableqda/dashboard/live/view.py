"""Put a live view on a page."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from stableqda.dashboard.live.controls import CONTROLS, OPEN_GROUPS
from stableqda.dashboard.live.link import to_link
from stableqda.dashboard.live.scene import Scene
from stableqda.dashboard.live.settings import Settings
from stableqda.dashboard.live.state import Extras, LiveState
from stableqda.dashboard.text import markdown_text
from stableqda.errors import InputError
from stableqda.trial import TableTrial

# Streamlit's own scripts were found relative to the address that the tab first loaded.
_LOADER = """
const home = performance.getEntriesByType("navigation")[0].name;
export default async (component) =>
  (await import(new URL("live-view/main.js", home))).default(component);
"""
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
        None gives all of them, in a column.
    height: any CSS length.
    editable: classes and points can be dragged.
    address: the scenario comes from the page's address and is written back to it.
    rerun: the script runs again once a gesture ends, and can read the new settings.
    """

    controls: tuple[str, ...] | None = None
    numbers: bool = True
    title: str = ""
    height: str = "max(32rem, 100vh - 3.75rem)"
    editable: bool = True
    presets: tuple[Preset, ...] = ()
    presenting: bool = False
    address: bool = False
    rerun: bool = False


def live_view(
    start: Settings,
    key: str,
    layout: Layout | None = None,
    *,
    table: TableTrial | None = None,
    extras: Callable[[Scene], Extras] | None = None,
) -> LiveState:
    """Show `start`, and go back to it whenever it changes. Returns the visitor's state.

    `extras` is called for every frame, outside the script's run, so it must not use Streamlit.
    """
    layout, slot = layout or Layout(), f"live-state-{key}"
    if slot not in st.session_state:
        st.session_state[slot] = LiveState(start)
    state: LiveState = st.session_state[slot]
    if state.start != start:
        state.start = state.settings = start
    state.table, state.extras = table, extras
    data = {
        "token": state.token,
        "start": to_link(start),
        "table": id(table),
        "layout": _described(layout, generated=table is None),
    }
    # Registered on each run, since a module is imported once but tests start many runtimes.
    component = st.components.v2.component("stableqda_live_view", js=_LOADER)
    component(key=f"live-{key}", data=data, on_rerun_change=lambda: None)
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


def _described(layout: Layout, generated: bool) -> dict[str, Any]:
    controls = []
    for entry in CONTROLS if layout.controls is None else layout.controls:
        name, _, k = entry.partition(":")
        control = CONTROLS[name]
        if generated or not control.generated_only:
            described: dict[str, Any] = asdict(control) | {"kind": type(control).__name__}
            described |= {"k": int(k) if k else None, "onStage": name in _ON_STAGE}
            if not generated:
                for option in ("true", "data", "bayes"):
                    described.get("options", {}).pop(option, None)
            controls.append(described)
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
