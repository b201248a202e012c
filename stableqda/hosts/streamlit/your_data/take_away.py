"""The "Take away" tab: scores, predictions for a second file, a report and a script."""

import streamlit as st

from stableqda.analysis import Verdict
from stableqda.analysis.changes import WHAT_IF
from stableqda.analysis.exports import Contender, held_out_scores, predict_table
from stableqda.analysis.script import reproducing_script
from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.hosts.streamlit.your_data.choices import show_notes
from stableqda.hosts.streamlit.your_data.parts import (
    download,
    download_csv,
    finished,
    grid,
    pick_model,
)
from stableqda.hosts.streamlit.your_data.report import html_report
from stableqda.hosts.streamlit.your_data.session import Work
from stableqda.tables.reader import read_companion

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 40


def show_take_away(work: Work, verdict: Verdict) -> None:
    study, loaded, notices = work.study, work.loaded, work.notices
    trial = work.trial[0] if work.trial and work.trial[0].results else None
    st.markdown("**The whole study**")
    with st.container(horizontal=True):
        download("Report (HTML)", "report.html", lambda: html_report(study, loaded.name, notices))
        download(
            "Script (Python)",
            "reproduce.py",
            lambda: reproducing_script(study, loaded.name, loaded.bundled, trial),
        )
        download_csv(
            "Comparison (CSV)", "comparison.csv", lambda: study.comparison.table().reset_index()
        )
    if not work.job.done:
        st.caption("Some models are still to come. A report made now says which.")

    st.markdown("**One model**")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=300):
            names = finished(verdict) + [WHAT_IF] * bool(trial)
            name = pick_model("Model", work.key("take_away"), names, verdict.best)
        model = Contender(trial if trial and name == WHAT_IF else study.comparison, name)
        download_csv(
            "Held-out scores (CSV)", "held_out_scores.csv", lambda: held_out_scores(study, model)
        )
    _show_predictions(work, model)


def _show_predictions(work: Work, model: Contender) -> None:
    upload = st.file_uploader(
        "Predict a second file. It needs the same feature names, in any order, and no label.",
        key=work.key("second_file"),
    )
    if upload is None:
        work.keep("predictions", None, lambda: None)
        return

    def predict() -> tuple:
        table = read_companion(upload.getvalue(), work.study.table)
        return predict_table(work.study, model, table), table.notes

    try:
        with st.spinner(f"Fitting {model.name} on all the labelled rows"):
            predictions, notes = work.keep("predictions", (upload.file_id, model), predict)
    except InputError as error:
        st.error(markdown_text(f"No predictions for {upload.name}. {error}"))
        return
    show_notes(
        [
            f"{len(predictions):,} rows predicted by {model.name}, refitted on all the labelled "
            "rows. A missing value is filled with the training median, and counted in its row.",
            *notes,
        ]
    )
    grid(predictions.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS])
    download_csv("Predictions (CSV)", "predictions.csv", lambda: predictions)
