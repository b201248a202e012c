"""Which columns matter?"""

import streamlit as st

from stableqda.analysis.coefficients import lda_coefficients
from stableqda.analysis.distributions import column_distribution
from stableqda.analysis.importance import Importance
from stableqda.charts.study.columns import distribution_chart, importance_chart
from stableqda.charts.text import shortened
from stableqda.hosts.streamlit.your_data.parts import (
    chart,
    download_csv,
    explained,
    fold,
    grid,
    headline,
    pick,
    show_notes,
)
from stableqda.hosts.streamlit.your_data.work import Answer


def show_columns(answer: Answer) -> None:
    study, model, choices = answer.study, answer.model, answer.choices
    top = st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        importance = answer.work.finished("importance", model, lambda: Importance(study, model))
    ranked = list(importance.table["column"]) if importance else []
    with right:
        column = pick(
            choices, "column", "Column", list(dict.fromkeys([*ranked, *study.data.features]))
        )
        found = answer.work.keep(
            "distribution",
            (model, column, answer.finished),
            lambda: column_distribution(study, model, column),
        )
        chart("distribution", distribution_chart(found, study.data, study.comparison.positive))
        show_notes([found.caption])
    if importance:
        with top:
            headline(importance.sentence)
        with left:
            chart("importance", importance_chart(importance.table, importance.metric, column))
            show_notes(
                [f"For {model.name}, on held-out rows, with 95% intervals. {importance.caveat}"]
            )
            download_csv("Every column (CSV)", "importance.csv", lambda: importance.table)
    if box := fold(choices, "coefficients", "LDA's coefficients and loadings"):
        with box, explained():
            _show_coefficients(answer)


def _show_coefficients(answer: Answer) -> None:
    found = answer.work.keep("coefficients", answer.study, lambda: lda_coefficients(answer.study))
    parts = {"Coefficients": found.weights, "Loadings": found.loadings}
    for column, (title, frame) in zip(st.columns(2), parts.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            named = frame.rename(index=shortened).rename_axis("Term")
            number = st.column_config.NumberColumn(format="%.4g")
            grid(named.reset_index(), column_config=dict.fromkeys(map(str, frame.columns), number))
    show_notes([found.caption])
