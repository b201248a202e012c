"""The figure, the data and the script. Each is built only when its button is pressed."""

import numpy as np
import pandas as pd
import streamlit as st

from stableqda.charts.scene import figure_html
from stableqda.hosts.streamlit.playground.source import Columns
from stableqda.live import LiveState, Scene
from stableqda.live.script import script_text
from stableqda.tables.spreadsheet import to_csv


def offer_downloads(state: LiveState, columns: Columns | None) -> None:
    label = columns.dataset.label if columns else "class"
    files = {
        "Figure (HTML, saves as SVG)": ("playground.html", figure_html),
        "Data (CSV)": ("playground.csv", lambda scene: data_csv(scene, label)),
        "Python script": ("playground.py", lambda scene: script_text(scene, columns)),
    }
    for title, (name, build) in files.items():
        st.download_button(
            title,
            lambda build=build: build(state.scene()),  # type: ignore[misc]
            name,
            on_click="ignore",
            width="stretch",
        )
    if columns is None:
        st.caption("To share this scenario, copy the page's address.")


def data_csv(scene: Scene, label: str) -> bytes:
    """A table's two columns and class, or the generated training and held-out rows."""
    trial = scene.trial
    parts = {"training": trial.training} | ({"held-out": trial.held_out} if scene.generated else {})
    frames = []
    for split, (X, codes) in parts.items():
        frame = pd.DataFrame(X, columns=list(trial.columns))
        if scene.generated:
            frame["split"] = split
        frame[label] = np.array(trial.names)[codes]
        frames.append(frame)
    return to_csv(pd.concat(frames))
