"""The poster's diagnostic: how heavy the tails are, and whether its rule picks rightly."""

import streamlit as st

from stableqda.analysis import display
from stableqda.charts.study import tails
from stableqda.charts.study.tables import table_html
from stableqda.charts.text import markdown_text
from stableqda.hosts.streamlit.your_data.parts import chart, fold, grid, headline, table
from stableqda.hosts.streamlit.your_data.work import Answer


def show_diagnostic(answer: Answer) -> None:
    study, diagnosis, comparison = answer.study, answer.study.diagnosis, answer.study.comparison
    if diagnosis is None:
        return
    headline(diagnosis.tails_sentence)
    st.markdown(markdown_text(f"{diagnosis.rule_sentence} {answer.verdict.rule}"))
    left, right = st.columns(2, gap="medium")
    with left:
        if indices := tails.tail_index_chart(diagnosis):
            chart("indices", indices)
    with right:
        st.markdown("**The poster's rule**")
        st.html(table_html(display.rule_table(diagnosis), "The poster's rule", "yours"))
        st.caption(
            "The determinant ratio is the largest class covariance's determinant over the "
            "smallest's."
        )
    table(display.class_table(study), "The classes")
    chart("distances", tails.distances_chart(diagnosis))
    st.caption(
        "In the QQ plot, points that climb away from the line lie farther out than a Gaussian's "
        "would. In the tail plot a power law is a straight line, and a Gaussian falls off a cliff."
    )
    if box := fold(answer.choices, "tail recall", "How the models do on far rows"):
        with box:
            names = dict.fromkeys([answer.start.name, "QDA"])
            chart(
                "bands", tails.bands_chart(comparison, [n for n in names if n in answer.finished])
            )
            st.caption(display.TAIL_RECALL)
            table(display.tail_recall_table(comparison, answer.finished), "Tail recall")
    if box := fold(answer.choices, "tails", "Every class and feature"):
        with box:
            grid(answer.work.keep("tails", diagnosis, lambda: display.tails_table(diagnosis)))
            st.caption(display.TAILS)
