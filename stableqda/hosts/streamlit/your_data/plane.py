"""The "2-D view" tab: the live view, refitted on two columns or a discriminant projection."""

import streamlit as st

from stableqda.analysis import Verdict
from stableqda.analysis.projection import discriminant_projection, suggested_pair
from stableqda.charts.text import markdown_text
from stableqda.core.labelled import LabelledRows
from stableqda.errors import InputError
from stableqda.hosts.streamlit.live.view import table_view
from stableqda.hosts.streamlit.your_data.session import STATE, Work
from stableqda.live.layout import Layout

_PAIR, _PROJECTION = "Two columns", "Discriminant projection"
_LAYOUT = Layout(controls=("likelihood", "estimator", "model_tail", "pooling"), height="40rem")


def show_plane(work: Work, _verdict: Verdict) -> None:
    data = work.study.data
    if len(data.features) < 2:
        st.info("A 2-D view needs two features, and this table has one.")
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    kind = row.segmented_control(
        "Plane", [_PAIR, _PROJECTION], default=_PAIR, required=True, key=work.key("plane")
    )
    caveat = ""
    if kind == _PAIR:
        pair = work.keep("pair", None, lambda: suggested_pair(data))
        across, up = (
            row.selectbox(label, data.features, j, key=work.key(label), width=200)
            for label, j in zip(("Across", "Up"), pair, strict=True)
        )
        if across == up:
            st.info("Choose two different columns.")
            return
        names = (across, up)
        X = data.X[:, [data.features.index(name) for name in names]]
    else:
        try:
            X, names = work.keep("projection", None, lambda: discriminant_projection(data))
        except InputError as error:
            st.info(markdown_text(error))
            return
        caveat = " The projection was learnt from all the labels, so the scores here are too good."
    st.info(
        f"**A 2-D refit, not the full model.** These models are fitted afresh on two dimensions; "
        f"the comparison uses all {len(data.features):,} features.{caveat}"
    )
    table_view(LabelledRows.of(X, data.classes[data.codes], names), STATE, _LAYOUT)
