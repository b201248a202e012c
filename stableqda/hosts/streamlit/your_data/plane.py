"""The live view of a study's rows, refitted on two columns or on their discriminant axes."""

import streamlit as st

from stableqda.analysis.projection import learn_plane
from stableqda.hosts.streamlit.live.view import table_view
from stableqda.hosts.streamlit.your_data.parts import kept, name_writer
from stableqda.hosts.streamlit.your_data.work import Answer
from stableqda.live.layout import Layout

_KEY = "your_data"
_LAYOUT = Layout(controls=("likelihood", "estimator", "model_tail", "pooling"), height="40rem")


def show_plane(answer: Answer) -> None:
    data, choices = answer.study.data, answer.choices
    if len(data.features) < 2:
        st.info("This needs two features, and the table has one.")
        return
    numbers = [name for j, name in enumerate(data.features) if j not in data.levels]
    pair = [name for name in choices.plane if name in numbers]
    st.multiselect(
        "Two columns",
        numbers,
        format_func=name_writer(numbers),
        max_selections=2,
        placeholder="The discriminant axes, learnt inside each fold",
        **kept(choices, "plane", pair),
    )
    st.caption(
        "A 2-D refit, not the full model: these models are fitted afresh on two dimensions, while "
        f"the comparison uses all {len(data.features):,} features."
    )
    splits = answer.study.comparison.folds.splits
    if len(pair) < 2:
        table_view(data, _KEY, _LAYOUT, splits, learn_plane)
        return
    positions = [answer.study.position(name) for name in pair]
    rows = answer.work.keep("pair", (data, pair), lambda: data.select(positions))
    table_view(rows, _KEY, _LAYOUT, splits)
