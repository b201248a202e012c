"""Small pieces that several tabs use."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from stableqda.analysis import Verdict
from stableqda.tables.spreadsheet import to_csv

ROW_HEIGHT = 30


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=f"your_data_chart_{key}", config={"displaylogo": False})


def grid(frame: Any, most_rows: int = 10, **options: Any) -> None:
    """A table that shows its cells as they are, where `st.table` would read Markdown."""
    rows = len(getattr(frame, "data", frame))
    height: Any = "content" if rows <= most_rows else ROW_HEIGHT * (most_rows + 1) + 18
    st.dataframe(frame, hide_index=True, row_height=ROW_HEIGHT, height=height, **options)


def download(label: str, file_name: str, build: Callable[[], str | bytes]) -> None:
    """`build` runs only when the button is pressed."""
    st.download_button(label, build, file_name, on_click="ignore", icon=":material/download:")


def download_csv(label: str, file_name: str, build: Callable[[], pd.DataFrame]) -> None:
    download(label, file_name, lambda: to_csv(build()))


def pick_model(
    label: str, key: str, options: list[str], otherwise: str, follow: bool = True
) -> str:
    """Until the visitor picks one, the choice can `follow` the results as they come in."""
    picks = st.session_state.setdefault("your_data_picks", {})
    st.session_state[key] = picks[key] if picks.get(key) in options else otherwise
    if not follow:
        picks[key] = st.session_state[key]
    return st.selectbox(
        label, options, key=key, on_change=lambda: picks.update({key: st.session_state[key]})
    )


def finished(verdict: Verdict) -> list[str]:
    """Best first."""
    return list(verdict.gaps[verdict.metric])


def usual_models(verdict: Verdict) -> list[str]:
    """The best row, and those that a reader will want beside it."""
    names = finished(verdict)
    wanted = [verdict.best, *(n for n in ("QDA", "Stable-QDA (standard)", "LDA") if n in names)]
    return list(dict.fromkeys([*wanted, *names]))[:3]
