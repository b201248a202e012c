"""The controls of an experiment. Each writes to the address, and is read back from it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import streamlit as st

from stableqda.charts.text import markdown_text
from stableqda.evidence import Settings
from stableqda.evidence.experiment import PosterClaim
from stableqda.evidence.links import write_link
from stableqda.evidence.settings import CONTROLS
from stableqda.hosts.streamlit.binding import bound
from stableqda.live.setting_table import Menu

_FORMATS = {"log10_ratio": "%.1f", "contamination": "percent", "reach": "%.0f"}
_COLUMNS, _MOST_ROWS = 4, 3


def show_controls(claim: PosterClaim, settings: Settings) -> None:
    changes: dict[str, Any] = {}  # several controls can change before one run

    def change(name: str, value: Any) -> None:
        changes[name] = value
        st.query_params.from_dict(write_link(claim, replace(settings, **changes)))

    rows = ceil(len(claim.adjustable) / _COLUMNS)
    for number, column in enumerate(st.columns(_COLUMNS, gap="medium")):
        names = claim.adjustable[number * rows : (number + 1) * rows]
        with column:
            for name in names:
                _control(claim, settings, name, partial(change, name))
            # Or another claim's spare controls would linger while this one is computed.
            for _ in range(_MOST_ROWS - len(names)):
                st.empty()
    st.markdown(f":small[{markdown_text(claim.data(settings))}]")
    stated = settings == claim.defaults
    st.button(
        "These are the stated settings" if stated else "Back to the stated settings",
        icon=":material/restart_alt:",
        disabled=stated,
        on_click=lambda: st.query_params.from_dict(write_link(claim)),
    )


def _control(
    claim: PosterClaim, settings: Settings, name: str, store: Callable[[Any], None]
) -> None:
    binding = bound(f"evidence-{claim.key}-{name}", getattr(settings, name), store)
    control = CONTROLS[name]
    if isinstance(control, Menu):
        titles = control.options
        st.selectbox(control.label, list(titles), format_func=titles.__getitem__, **binding)
        return
    unused = name == "reach" and settings.outliers == "mislabelled"
    st.slider(
        f"{control.label} (mislabelled rows have none)" if unused else control.label,
        control.low,
        control.high,
        step=control.step,
        format=_FORMATS.get(name),
        disabled=unused,
        **binding,
    )
