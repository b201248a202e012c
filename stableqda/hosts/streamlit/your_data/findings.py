"""The tabs that show what was found: comparison, diagnosis, curves and errors."""

import streamlit as st

from stableqda.analysis import Verdict, display
from stableqda.analysis.exports import Contender, Disagreement
from stableqda.analysis.measures import METRICS
from stableqda.charts import findings as figures
from stableqda.charts.text import markdown_text
from stableqda.hosts.streamlit.your_data.parts import (
    chart,
    download_csv,
    finished,
    grid,
    pick_model,
    usual_models,
)
from stableqda.hosts.streamlit.your_data.ranking import HIGHLIGHT, ranking_html
from stableqda.hosts.streamlit.your_data.session import Work

MOST_CURVES = 5
MOST_ROWS_SHOWN = 500


def show_comparison(work: Work, verdict: Verdict) -> None:
    comparison = work.study.comparison
    st.html(ranking_html(display.comparison_table(comparison, verdict)))
    st.caption(display.INTERVALS)
    key = st.segmented_control(
        "Paired intervals for",
        list(METRICS),
        default=verdict.metric,
        required=True,
        format_func=lambda key: METRICS[key].name,
    )
    chart(figures.gaps_figure(verdict, key or verdict.metric), "gaps")
    st.markdown(display.TAIL_RECALL)
    grid(display.tail_recall_table(comparison, finished(verdict)))


def show_diagnosis(work: Work, verdict: Verdict | None) -> None:
    diagnosis = work.study.diagnosed()
    grid(display.class_table(work.study))
    if diagnosis.tails["tail_index"].notna().any():
        chart(figures.tail_index_figure(diagnosis), "index")
    left, right = st.columns(2)
    with left:
        chart(figures.qq_figure(diagnosis), "qq")
        st.caption("Points that climb away from the line lie farther out than a Gaussian's would.")
    with right:
        chart(figures.tail_figure(diagnosis), "tail")
        st.caption("A power-law tail is a straight line here; a Gaussian's falls off a cliff.")
    _say_if_classes_are_hidden(work)
    st.markdown(f"**The poster's rule.** {markdown_text(diagnosis.rule_sentence)}")
    grid(display.rule_table(diagnosis).style.map(_if_yours))
    st.caption(
        "The determinant ratio is the largest class covariance's determinant over the smallest's. "
        + (markdown_text(verdict.rule) if verdict else "")
    )
    st.markdown("**Every class and feature**")
    grid(work.keep("tails", None, lambda: display.tails_table(diagnosis)))
    st.caption(display.TAILS)


def _if_yours(cell: str) -> str:
    return f"background-color: {HIGHLIGHT}" if cell.endswith("yours") else ""


def _say_if_classes_are_hidden(work: Work) -> None:
    if len(work.study.data.classes) > figures.MOST_CLASSES:
        st.caption(f"Charts by class show the {figures.MOST_CLASSES} largest classes.")


def show_curves(work: Work, verdict: Verdict) -> None:
    study, usual = work.study, usual_models(verdict)
    if not study.comparison.marker().truth.any():
        st.info("No held-out row is of the class of interest. Choose another class.")
        return
    names = st.multiselect(
        "Models",
        sorted(finished(verdict)),
        max_selections=MOST_CURVES,
        placeholder=", ".join(usual),
        key=work.key("curves"),
        persist_state="session",
    )
    names = names or usual
    drawn = work.keep("curves", names, lambda: figures.curve_figures(study.comparison, names))
    for position, (column, figure) in enumerate(zip(st.columns(3), drawn, strict=True)):
        with column:
            chart(figure, f"curve{position}")
    st.caption(
        markdown_text(
            f'For "{study.positive}" against the rest, on held-out rows ranked by log-odds. The '
            "legends give the area under each curve, and the mean gap between stated and observed."
        )
    )


def show_errors(work: Work, verdict: Verdict) -> None:
    comparison, names = work.study.comparison, []
    usual = usual_models(verdict) * 2
    for position, column in enumerate(st.columns(2)):
        with column:
            label, key = ("Model", "Against")[position], work.key(f"errors{position}")
            names.append(pick_model(label, key, finished(verdict), usual[position]))
            chart(figures.confusion_figure(comparison, names[-1]), f"confusion{position}")
    chart(figures.bands_figure(comparison, list(dict.fromkeys(names))), "bands")
    _say_if_classes_are_hidden(work)
    show_disagreement(work, Contender(comparison, names[0]), Contender(comparison, names[1]))


def show_disagreement(
    work: Work, first: Contender, second: Contender, names: tuple[str, str] | None = None
) -> None:
    names = names or (first.name, second.name)
    found = work.keep(
        "disagreement", (first, second), lambda: Disagreement(work.study, first, second)
    )
    if not found.count:
        st.markdown("**The two give every held-out row the same class.**")
        return
    st.markdown(
        f"**They disagree on {found.count:,} held-out rows.** {names[0]} is right on "
        f"{found.right[0]:,} of them, {names[1]} on {found.right[1]:,}."
    )
    grid(found.frame(names, MOST_ROWS_SHOWN), 8)
    label = f"All {found.count:,} rows (CSV)"
    download_csv(label, "disagreements.csv", lambda: found.frame(names))
