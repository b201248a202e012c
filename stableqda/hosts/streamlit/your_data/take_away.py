"""What do I take away?"""

import streamlit as st

from stableqda.analysis.exports import held_out_scores
from stableqda.analysis.saved_model import SavedModel, final_model, load_model
from stableqda.analysis.scoring import Scored, score_file
from stableqda.analysis.script import reproducing_script
from stableqda.charts.study.report import html_report
from stableqda.charts.text import markdown_text, shortened
from stableqda.errors import InputError
from stableqda.hosts.streamlit.uploads.widgets import download_button, upload_box
from stableqda.hosts.streamlit.your_data import roles
from stableqda.hosts.streamlit.your_data.parts import (
    download_csv,
    explained,
    grid,
    headline,
    show_notes,
    warn,
)
from stableqda.hosts.streamlit.your_data.where_to_cut import outcome_of
from stableqda.hosts.streamlit.your_data.why_this_row import chosen_row
from stableqda.hosts.streamlit.your_data.work import Answer, Once

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 40


def show_take_away(answer: Answer) -> None:
    study, model, decision = answer.study, answer.model, answer.choices.decision
    name, bundled, row = answer.work.loaded.name, answer.work.loaded.bundled, chosen_row(answer)
    choice, changes = study.choice, answer.changes
    notices = roles.kept_leak_notes(choice) + roles.leak_notes(choice)
    notices += roles.set_aside_notes(choice)
    headline(f"The model is {model.name}. {outcome_of(answer).rule}")
    with st.container(horizontal=True, gap="xsmall"):
        download_button(
            "Report (HTML)",
            "report.html",
            lambda: html_report(study, name, notices, model, decision, row, changes),
        )
        download_button(
            "Model file", "model.json", lambda: final_model(study, model, decision).to_bytes()
        )
        download_csv(
            "Held-out scores (CSV)",
            "held_out_scores.csv",
            lambda: held_out_scores(study, model, decision),
        )
        download_csv(
            "Comparison (CSV)", "comparison.csv", lambda: study.comparison.table().reset_index()
        )
        download_button(
            "Script (Python)",
            "reproduce.py",
            lambda: reproducing_script(study, name, bundled, model, decision),
        )
    st.caption(
        "The model file is fitted on all the labelled rows. It holds the columns' treatment and "
        "the decision rule, and no code or rows. Use it below, or with "
        "`stableqda predict --model model.json --data new.csv`."
    )
    if not answer.work.job.done:
        st.caption("Some models are still to come, and one of them may be better.")
    st.markdown("**Predict new rows**")
    left, right = st.columns(2)
    with left:
        upload_box("second", "Upload rows to predict", "The same column names, in any order.")
        _show_held(answer, "second")
    with right:
        upload_box("model", "Use a model file", f"Optional: it takes the place of {model.name}.")
        _show_held(answer, "model")
    with explained():
        _show_predictions(answer)


def _show_held(answer: Answer, slot: str) -> None:
    tab = answer.tab
    if file := tab.files.get(slot):
        title = f"Remove {markdown_text(shortened(file.name))}"
        st.button(title, on_click=tab.remove, args=(slot,), type="tertiary", key=f"remove_{slot}")


def _show_predictions(answer: Answer) -> None:
    study, model, decision, work = answer.study, answer.model, answer.choices.decision, answer.work
    second, file = answer.tab.files.get("second"), answer.tab.files.get("model")
    loaded: SavedModel | None = None
    answer.tab.downloads.pop("predictions.csv", None)
    if file:
        try:
            loaded = work.keep("loaded model", file, lambda: load_model(file.data))
        except InputError as error:
            raise InputError(f"{shortened(file.name)} cannot be used. {error}") from error
        st.info(markdown_text(f"Predicting with {shortened(file.name)}: {loaded.description}"))
    if second is None:
        work.drop("predictions")
        return

    def score() -> Scored:
        return score_file(loaded or final_model(study, model, decision), second.data)

    identity = (second, file or (model, decision))
    try:
        done = work.finished("predictions", identity, lambda: Once("the predictions", score))
    except InputError as error:
        raise InputError(f"No predictions for {shortened(second.name)}. {error}") from error
    if done:
        scored = done.value
        for warning in scored.warnings:
            warn(warning)
        show_notes(scored.notes)
        download_csv(
            f"Predictions for {len(scored.frame):,} rows (CSV)",
            "predictions.csv",
            lambda: scored.frame,
        )
        grid(scored.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS])
