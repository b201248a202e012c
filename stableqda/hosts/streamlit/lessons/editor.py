"""Build, save and load a lesson of one's own. It lives in the visitor's session."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from stableqda.charts.text import markdown_text
from stableqda.errors import InputError
from stableqda.hosts.streamlit.shell import page
from stableqda.lessons import own
from stableqda.lessons.own import OwnLesson, OwnStep
from stableqda.lessons.step import MOST_CONTROLS
from stableqda.live import LiveState
from stableqda.live.controls import CONTROLS

_LESSON, _EARLIER, _PROBLEM, _LOADS = "own-lesson", "own-earlier", "own-problem", "own-loads"


def own_lesson() -> OwnLesson:
    return st.session_state.get(_LESSON, OwnLesson())


def loads() -> int:
    """How many files have been loaded in this session."""
    return st.session_state.get(_LOADS, 0)


def offer_adding(state: LiveState) -> None:
    """The Playground's form, which makes the scenario on screen the lesson's next step."""
    with st.form("own-step", clear_on_submit=True, border=False):
        st.text_input("Title", max_chars=own.LONGEST_TITLE, key="own-title")
        st.text_area("Caption", max_chars=own.LONGEST_CAPTION, key="own-caption")
        st.multiselect(
            "Controls to show",
            own.CONTROL_CHOICES,
            own.USUAL_CONTROLS,
            format_func=lambda name: CONTROLS[name].label,
            max_selections=MOST_CONTROLS,
            key="own-controls",
        )
        # A callback would keep the view alive after its visitor has left.
        if st.form_submit_button("Add this scenario"):
            _attempt(lambda: _added(state))
    _show_problem()
    if count := len(own_lesson().steps):
        place = {"lesson": own.NAME, "step": f"step-{count}"}
        st.page_link(
            page("lessons"),
            label=f"See step {count} of your lesson",
            icon=":material/arrow_forward:",
            query_params=place,
        )
        _offer_saving()


def offer_editing() -> None:
    """The Lessons page's menu."""
    lesson = own_lesson()
    if lesson.steps:
        st.session_state["own-name"] = lesson.title
        st.text_input(
            "The lesson's title",
            max_chars=own.LONGEST_TITLE,
            key="own-name",
            on_change=_attempt,
            args=(lambda: replace(own_lesson(), title=st.session_state["own-name"]),),
        )
        for place, step in enumerate(lesson.lesson().steps):
            _list_step(lesson, place, step.title)
        _offer_saving()
    else:
        st.write(
            "Set up a scenario in the Playground and press **Add to my lesson**, for each step."
        )
    if _EARLIER in st.session_state:
        st.button(
            "Undo the last change", on_click=_attempt, args=(lambda: st.session_state[_EARLIER],)
        )
    key = f"own-file-{loads()}"
    st.file_uploader("Load a lesson file", key=key, max_upload_size=1, on_change=_load, args=(key,))
    _show_problem()


def _list_step(lesson: OwnLesson, place: int, title: str) -> None:
    before, step, after = lesson.steps[:place], lesson.steps[place], lesson.steps[place + 1 :]
    orders = {"Remove": (*before, *after)}
    if before:
        orders = {"Move up": (*before[:-1], step, before[-1], *after)} | orders
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown_text(f"{place + 1}. {title}"), width="stretch")
        for action, steps in orders.items():
            st.button(
                action,
                key=f"own-{action}-{place}",
                type="tertiary",
                on_click=_attempt,
                args=(lambda steps=steps: replace(own_lesson(), steps=steps),),
            )


def _offer_saving() -> None:
    file = own.to_file(own_lesson())
    st.download_button("Save as a file", file, "lesson.json", "application/json", on_click="ignore")
    st.caption("Save it before you close or reload this tab.")


def _added(state: LiveState) -> OwnLesson:
    title, caption, controls = (
        st.session_state[f"own-{field}"] for field in ("title", "caption", "controls")
    )
    step = OwnStep(title, caption, state.settings, tuple(controls))
    return replace(own_lesson(), steps=(*own_lesson().steps, step))


def _load(key: str) -> None:
    upload = st.session_state.get(key)
    # A rerun that was already on its way may report the upload again, as a deleted file.
    if isinstance(upload, UploadedFile):
        _attempt(lambda: own.from_file(upload.getvalue()))
        st.session_state[_LOADS] = loads() + (_PROBLEM not in st.session_state)


def _attempt(change: Callable[[], OwnLesson]) -> None:
    """A change that fails leaves the lesson as it was."""
    try:
        st.session_state.update({_EARLIER: own_lesson(), _LESSON: change()})
    except InputError as error:
        st.session_state[_PROBLEM] = str(error)


def _show_problem() -> None:
    if problem := st.session_state.pop(_PROBLEM, None):
        st.error(markdown_text(problem))
