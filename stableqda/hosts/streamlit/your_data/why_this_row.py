"""Why this row?"""

from functools import partial

import numpy as np
import streamlit as st

from stableqda.analysis.explanation import Explanation, explain_row, posterior_along
from stableqda.analysis.picture import with_row
from stableqda.analysis.rows import find_row, listed_rows
from stableqda.analysis.wording import percent
from stableqda.charts.study.columns import contributions_chart, posterior_chart
from stableqda.charts.study.models import picture_chart
from stableqda.charts.text import shortened
from stableqda.hosts.streamlit.your_data.parts import (
    chart,
    explained,
    grid,
    headline,
    kept,
    movable_chart,
    name_writer,
    pick,
    show_notes,
    warn,
)
from stableqda.hosts.streamlit.your_data.which_model import picture_of
from stableqda.hosts.streamlit.your_data.work import Answer
from stableqda.live.charts import Chart
from stableqda.tables.phrases import named, quoted

_LISTS = {"picture": "The plot", "errors": "Errors", "alerts": "Alerts"}
_FIND = "your_data_find"


def chosen_row(answer: Answer) -> int:
    """Its position in the study's data: the visitor's row, or else the likeliest alert."""
    data, model = answer.study.data, answer.model
    if (found := np.flatnonzero(data.rows == answer.choices.row)).size:
        return int(found[0])
    return int(model.comparison.folds.rows[model.predictions.odds.argmax()])


def show_row(answer: Answer) -> None:
    study, model, choices = answer.study, answer.model, answer.choices
    top = st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        _choose_row(answer)
    row = chosen_row(answer)
    changes = {k: v for k, v in choices.row_changes.items() if k in study.data.features}
    found = answer.work.keep(
        "explanation",
        (model, row, changes, choices.decision),
        lambda: explain_row(study, model, row, changes, choices.decision),
    )
    with top:
        headline(found.sentence)
        if found.unlike:
            warn(found.unlike_sentence)
    with right:
        chart("contributions", contributions_chart(found))
        likeliest = found.posterior.sort_values(ascending=False).head(4)
        chances = ", ".join(f"{quoted(name)} {percent(p)}" for name, p in likeliest.items())
        notes = [f"Its true class is {quoted(found.true_class)}. Probabilities: {chances}."]
        show_notes([*notes, "" if found.unlike else found.unlike_sentence])
        _vary_row(answer, row, found, changes)


def _choose_row(answer: Answer) -> None:
    study, model, choices = answer.study, answer.model, answer.choices
    kind, in_table = choices.row_list or "picture", study.data.rows
    line = st.container(horizontal=True, vertical_alignment="bottom")
    line.segmented_control(
        "Choose a row from",
        list(_LISTS),
        required=True,
        format_func=_LISTS.__getitem__,
        **kept(choices, "row_list", kind),
    )
    example = shortened(study.data.identifiers[0], 20)
    key = f"{_FIND}_{choices.row}_{st.session_state.get(_FIND, 0)}"
    if typed := line.text_input("Or find", placeholder=example, key=key, width="stretch"):
        with explained():
            choices.choose_row(int(in_table[find_row(study, typed)]))
            st.session_state[_FIND] = st.session_state.get(_FIND, 0) + 1
            st.rerun()
    row = chosen_row(answer)
    if kind == "picture":
        picture = with_row(study, picture_of(answer.work, answer), row)

        def draw(dragged: float | None) -> Chart:
            at = row if dragged is None else int(np.clip(dragged, 0, len(in_table) - 1))
            title = f"{shortened(study.data.identifiers[at])}. Click another point"
            return picture_chart(picture, study.data, study.comparison.positive, at, title)

        movable_chart("rows", draw, 400, lambda at: choices.choose_row(int(in_table[int(at)])))
        return
    rows = answer.work.keep(
        "rows",
        (model, choices.decision, kind),
        lambda: listed_rows(study, model, choices.decision, kind),
    )
    if rows.empty:
        st.info(f"There are no {kind} among the held-out rows.")
        return
    shown = rows.rename(columns=str.capitalize).apply(
        lambda column: column if column.name == "Probability" else column.map(shortened)
    )
    shown.insert(0, " ", np.where(rows.index == row, "▶", ""))
    key, positions = f"your_data_rows_{kind}", in_table[rows.index].tolist()

    def store() -> None:
        for at, _ in st.session_state[key].selection.cells:
            choices.choose_row(positions[at])

    title = f"P({shortened(study.positive, 12)})"
    probability = st.column_config.NumberColumn(title, format="percent")
    config = {"Probability": probability, " ": st.column_config.TextColumn(width=28)}
    grid(shown, 12, key=key, on_select=store, selection_mode="single-cell", column_config=config)
    order = "The surest mistakes" if kind == "errors" else "The likeliest"
    st.caption(f"{order} come first. Click one.")


def _vary_row(answer: Answer, row: int, found: Explanation, changes: dict) -> None:
    study, model, choices, data = answer.study, answer.model, answer.choices, answer.study.data
    in_table = int(data.rows[row])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = pick(choices, "row_column", "Change its", list(found.contributions.index))
        value, levels = found.values[column], data.levels.get(study.position(column))
        store = partial(choices.change_row, in_table, column)
        binding = kept(choices, f"value_{row}_{column}", value, store)
        if levels:
            st.selectbox("To", levels, None, name_writer(levels), placeholder="Missing", **binding)
        else:
            st.number_input("To", value=None, format="%g", placeholder="Missing", **binding)
    chances = answer.work.keep(
        "along",
        (model, row, column, changes),
        lambda: posterior_along(study, model, row, column, changes),
    )
    height = None if levels else 220
    movable_chart(
        "posterior",
        lambda dragged: posterior_chart(chances, value if dragged is None else dragged, data),
        height,
        lambda dropped: store(float(f"{dropped:.4g}")),
    )
    if changes:
        undo = partial(choices.choose_row, in_table)
        show_notes([f"Changed here only: {named(list(changes))}."])
        st.button("Back to its own values", on_click=undo, icon=":material/undo:")
