"""The page: choices at the side, and an analyst's questions in their order."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stableqda.analysis import Conclusion, Settings, judge
from stableqda.analysis.settings import suggest_settings
from stableqda.charts.study.tables import STYLE
from stableqda.charts.text import markdown_text
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary
from stableqda.hosts.streamlit.uploads.picker import choose_table, show_trouble
from stableqda.hosts.streamlit.uploads.tab import UPLOAD, Tab
from stableqda.hosts.streamlit.uploads.widgets import remind_browser, this_tab
from stableqda.hosts.streamlit.your_data import roles, side
from stableqda.hosts.streamlit.your_data.choices import Choices
from stableqda.hosts.streamlit.your_data.diagnostic import show_diagnostic
from stableqda.hosts.streamlit.your_data.parts import explained, kept, warn
from stableqda.hosts.streamlit.your_data.take_away import show_take_away
from stableqda.hosts.streamlit.your_data.what_if import show_what_if, show_what_if_controls
from stableqda.hosts.streamlit.your_data.where_to_cut import outcome_of, show_cut
from stableqda.hosts.streamlit.your_data.which_columns import show_columns
from stableqda.hosts.streamlit.your_data.which_model import show_first_screen, show_more
from stableqda.hosts.streamlit.your_data.why_this_row import show_row
from stableqda.hosts.streamlit.your_data.work import (
    PATIENCE_SECONDS,
    STUDY,
    Answer,
    Work,
    show_progress,
    stop_work,
    work_on,
)
from stableqda.tables.dataset import Choice, suggest

FIRST_SET = "magic"
_FIRST, _WHAT_IF = "Which model?", "What if?"
QUESTIONS: dict[str, Callable[[Answer], None]] = {
    _FIRST: show_more,
    "Which columns matter?": show_columns,
    "Why this row?": show_row,
    "Where do I cut?": show_cut,
    _WHAT_IF: show_what_if,
    "What do I take away?": show_take_away,
    "The poster's diagnostic": show_diagnostic,
}
_STYLE = f"""<style>{STYLE}
.st-key-source, .st-key-choices, .st-key-answer,
.st-key-answer [role="tabpanel"] > div {{ gap: 0.55rem; }}
.st-key-answer [role="tabpanel"] {{ padding-top: 0.6rem; }}
.st-key-headline h3 {{ font-size: 1.2rem; line-height: 1.35; padding: 0 0 1rem; }}
.st-key-answer [data-testid="stCaptionContainer"] p {{ line-height: 1.35; }}
div:has(> .st-key-progress) {{ position: absolute; }}
.st-key-progress {{ position: fixed; left: 50%; bottom: 0.5rem; translate: -50%; z-index: 99;
  width: min(34rem, 94vw); padding: 0.4rem 0.9rem 0.6rem; border-radius: 0.5rem;
  background: rgba(128,128,128,0.16); backdrop-filter: blur(24px); }}
.st-key-answer p, .st-key-choices p {{ overflow-wrap: anywhere; }}
.st-key-answer [data-testid="stAlertContainer"] {{ padding: 0.5rem 0.75rem; }}
.st-key-answer [data-testid="stAlertContainer"] p {{ font-size: 0.875rem; }}
div:has(> div > .st-key-source) {{ gap: 0.55rem; }}
/* On a phone the answer comes straight after the table, and the other choices after it. */
@media (max-width: 640px) {{
  div:has(> div > .st-key-source), div:has(> div > div > .st-key-source) {{ display: contents; }}
  div:has(> .st-key-source), div:has(> .st-key-choices) {{ flex: 0 0 100%; }}
  div:has(> .st-key-choices) {{ order: 1; }}
}}
</style>"""


def show() -> None:
    st.html(_STYLE)
    offer_glossary(menu_bar())
    tab = this_tab()
    remind_browser(tab)
    left, right = st.columns([1, 3.3], gap="medium")
    source, controls = left.container(key="source"), left.container(key="choices")
    top, main = right.container(), right.container()
    with source:
        loaded = choose_table(tab, FIRST_SET)
    with top:
        show_trouble(tab, loaded)
    if loaded is None:
        stop_work(tab)
        return
    work = work_on(tab, loaded)
    choices = tab.choices.setdefault(("your data", loaded.bundled or UPLOAD), Choices())
    with main, explained():
        _show_table(tab, work, choices, controls)
    work.pause_the_rest()


def _show_table(tab: Tab, work: Work, choices: Choices, controls: DeltaGenerator) -> None:
    loaded, columns = work.loaded, list(work.loaded.table.frame.columns)
    choices.drop_all_but(columns)
    asked = (choices.label, choices.overrides)
    with st.container(), st.spinner("Looking at the columns"):
        usual, choice = work.keep("suggestion", asked, partial(_suggestion, work, choices))
    is_open = bool(choice.rivals) and choices.label is None
    with controls:
        side.choose_label(choices, loaded.labels, choice, is_open)
    if is_open:
        roles.ask_for_label(choices, choice, loaded.table)
        return
    settings = choices.settings(usual, choice.classes, columns)
    with controls:
        held_out, model_box = st.container(), st.container(gap="xsmall")
        roles.offer_roles(choices, choice)
        side.choose_options(choices, settings, columns)
    roles.show_roles(choices, choice, loaded.table)
    try:
        with st.container(), st.spinner("Preparing the rows"):
            work.study_under(settings)
    finally:  # a way of holding out that fails must leave the control that undoes it
        with held_out:
            side.choose_held_out(choices, settings, work.study.ways if work.tasks else [])
    with st.container(key="answer"):
        _show_questions(tab, work, choices, choice, model_box)


def _suggestion(work: Work, choices: Choices) -> tuple[Settings, Choice]:
    table, bundled = work.loaded.table, work.loaded.bundled
    usual = suggest_settings(table, choices.label, choices.overrides, bundled)
    return usual, suggest(table, usual.label if bundled else choices.label, usual.overrides)


def _show_questions(
    tab: Tab, work: Work, choices: Choices, choice: Choice, model_box: DeltaGenerator
) -> None:
    study = work.study
    if not study.comparison.results:
        work.job.wait(PATIENCE_SECONDS / 2)
    seen, is_done = work.state(STUDY), work.job.done
    verdict = _verdict(work, seen)
    for warning in filter(None, [*roles.kept_leak_notes(choice)[:2], study.warning]):
        warn(warning)
    question = choices.question or _FIRST
    panels = st.tabs(list(QUESTIONS), default=question, **kept(choices, "question", question))
    with panels[list(QUESTIONS).index(question)]:
        first, rest = st.container(), st.container()
        if not is_done:
            with st.container(key="progress"):
                show_progress(STUDY, seen, "The answer may still change. " if verdict else "")
        answer = None
        if verdict:
            start = study.model(
                choices.model if choices.model in verdict.intervals else verdict.best
            )
            with model_box:
                side.choose_model(
                    choices, verdict, [*filter(verdict.intervals.get, study.comparison.listed)]
                )
            with rest:
                if question == _WHAT_IF:
                    show_what_if_controls(study, choices, start)
                answer = _answer(Answer(tab, work, choices, verdict, start, start), model_box)
        if question == _FIRST:
            with first, explained():
                show_first_screen(work, choices, choice, verdict, answer, is_done)
        if answer:
            with rest, explained():
                QUESTIONS[question](answer)


def _answer(unchanged: Answer, model_box: DeltaGenerator) -> Answer | None:
    """With the visitor's changes to the model. None until that has been fitted, or if it fails."""
    choices, start, model = unchanged.choices, unchanged.start, None
    with explained():
        model = unchanged.work.varied("variation", start, choices.variation)
    answer = unchanged._replace(model=model) if model else None
    with model_box:
        if answer:
            side.show_rule(answer.changes, outcome_of(answer).rule)
        if model != start:
            side.offer_undo(choices)
    return answer


def _verdict(work: Work, seen: object) -> Conclusion | None:
    study = work.study
    if work.job.error:
        st.error(markdown_text(work.job.error))
    if not (study.comparison.results or (work.job.done and not work.job.error)):
        return None
    with explained():
        return work.keep("verdict", (study, seen), lambda: judge(study.comparison, study.diagnosis))
    return None
