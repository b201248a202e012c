"""The page: choices at the side, the answer on top, and the evidence for it in tabs."""

import streamlit as st

from stableqda.analysis import Verdict, judge
from stableqda.analysis.display import setting_sentence
from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary
from stableqda.hosts.streamlit.uploads.picker import choose_table, show_trouble
from stableqda.hosts.streamlit.uploads.widgets import remind_browser, this_tab
from stableqda.hosts.streamlit.your_data import findings
from stableqda.hosts.streamlit.your_data.choices import choose_settings, column_notices, show_notes
from stableqda.hosts.streamlit.your_data.plane import show_plane
from stableqda.hosts.streamlit.your_data.session import Work, current_work, show_progress, stop_work
from stableqda.hosts.streamlit.your_data.take_away import show_take_away
from stableqda.hosts.streamlit.your_data.what_if import show_what_if

FIRST_SET = "magic"
MOST_WARNINGS = 3
_TABS = {
    "Comparison": findings.show_comparison,
    "Diagnosis": findings.show_diagnosis,
    "Curves": findings.show_curves,
    "Errors": findings.show_errors,
    "What if": show_what_if,
    "2-D view": show_plane,
    "Take away": show_take_away,
}
_STYLE = """<style>
.st-key-choices, .st-key-answer { gap: 0.6rem; }
.st-key-answer [data-testid="stHeading"] { margin-bottom: -0.5rem; }
.st-key-answer h3 { font-size: 1.3rem; padding: 0 0 1.2rem; }
.st-key-answer p { font-size: 0.9rem; line-height: 1.45; }
.st-key-answer p:not(:last-child) { margin-bottom: 0.3rem; }
</style>"""


def show() -> None:
    st.html(_STYLE)
    offer_glossary(menu_bar())
    side, main = st.columns([1, 2.9], gap="medium")
    with side.container(key="choices"):
        remind_browser(tab := this_tab())
        loaded = choose_table(tab, FIRST_SET)
        with main:
            show_trouble(tab, loaded)
        if loaded is None:
            stop_work(loaded)
            return
        try:
            settings, choice = choose_settings(loaded)
            warnings, set_aside = column_notices(settings, choice)
            show_notes(set_aside)
            with main.container():
                for warning in warnings[:MOST_WARNINGS]:
                    st.warning(markdown_text(warning), icon=":material/warning:")
                show_notes(warnings[MOST_WARNINGS:])
            work = current_work(loaded, settings)
        except InputError as error:
            stop_work(loaded)
            main.error(markdown_text(error))
            return
    with main:
        _show_work(work, [*warnings, *set_aside])


def _show_work(work: Work, notices: list[str]) -> None:
    study, job = work.study, work.job

    def state() -> tuple[bool, int, bool]:
        return study.diagnosis is not None, len(study.comparison.pending), job.done

    work.notices, seen, verdict = notices, state(), None
    with st.container(border=True, key="answer"):
        try:
            if study.comparison.results or (job.done and not job.error):
                verdict = work.keep(
                    "verdict", seen, lambda: judge(study.comparison, study.diagnosis)
                )
        except InputError as error:
            st.error(markdown_text(error))
        _show_answer(work, verdict, finished=seen[2])
        if not seen[2]:
            show_progress(job, state, seen, "The answer may still change. " * bool(verdict))
    tabs = st.tabs(list(_TABS), key="your_data_tab", on_change="rerun")
    for tab, show_tab in zip(tabs, _TABS.values(), strict=True):
        if not tab.open:
            continue
        with tab:
            if show_tab is findings.show_diagnosis and study.diagnosis:
                findings.show_diagnosis(work, verdict)
            elif verdict:
                show_tab(work, verdict)
            elif not seen[2]:
                st.caption("This appears with the first results.")


def _show_answer(work: Work, verdict: Verdict | None, finished: bool) -> None:
    study, lines = work.study, {}
    if work.job.error:
        st.error(markdown_text(work.job.error))
    if verdict:
        st.subheader(markdown_text(verdict.headline), anchor=False)
        lines["How sure"] = f"{verdict.certainty} {verdict.advice}"
    elif not finished:
        st.subheader("Comparing the models…", anchor=False)
    if study.diagnosis:
        lines["Diagnosis"] = study.diagnosis.tails_sentence
        lines["The rule"] = verdict.rule if verdict else study.diagnosis.rule_sentence
    st.markdown("\n\n".join(f"**{name}.** {markdown_text(text)}" for name, text in lines.items()))
    show_notes([setting_sentence(study), *study.notes])
