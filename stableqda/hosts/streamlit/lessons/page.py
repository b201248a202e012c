"""The page is one live view. It gets every step's words at once, so stepping needs no rerun."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from stableqda.hosts.streamlit.lessons import editor
from stableqda.hosts.streamlit.live.component import mount
from stableqda.hosts.streamlit.live.frames import token_of
from stableqda.hosts.streamlit.menus import menu_bar, offer_glossary
from stableqda.hosts.streamlit.playground.opening import open_columns, open_scenario
from stableqda.lessons import own, real
from stableqda.lessons.course import COURSE
from stableqda.lessons.state import LessonState, step_key
from stableqda.lessons.step import Lesson, Step
from stableqda.live import to_link
from stableqda.live.layout import Layout, described

_STYLE = '<style>[data-testid="stMainBlockContainer"] { padding-bottom: 0; }</style>'


def show() -> None:
    st.html(_STYLE)
    menus = menu_bar()
    with menus.popover("My lesson"), st.container(width=360):
        editor.offer_editing()
    mine = editor.own_lesson().lesson()
    lessons = (*COURSE, mine) if mine.steps else COURSE
    if "lesson-state" not in st.session_state:
        st.session_state["lesson-state"] = LessonState()
    state: LessonState = st.session_state["lesson-state"]
    state.offer(lessons)
    start, problem = find_step(lessons, st.query_params.to_dict(), state.key)
    data = {
        "token": token_of(state),
        "lessons": [_described(lesson) for lesson in lessons],
        "start": start,
        "problem": problem,
        "loads": editor.loads(),
    }
    with st.container(key="lesson"):
        asked = mount("lessons/lesson.js", "lesson-view", data, "rerun", "playground")
    offer_glossary(menus)
    real.prepare_ahead()
    if asked.get("playground") and (step := state.steps.get(state.key)):
        if step.plane:
            open_columns(state.settings, real.DATA_SET, step.plane)
        open_scenario(state.settings)


def find_step(lessons: Sequence[Lesson], address: dict[str, str], last: str) -> tuple[str, str]:
    """The step that the address names, or else the last one seen, and what was amiss."""
    keys = [step_key(lesson, step) for lesson in lessons for step in lesson.steps]
    if "lesson" not in address:
        return (last if last in keys else keys[0]), ""
    if (key := f"{address['lesson']}/{address.get('step')}") in keys:
        return key, ""
    for lesson in lessons:
        if lesson.name == address["lesson"]:
            problem = "The link names no step of this lesson, so here is its first."
            return step_key(lesson, lesson.steps[0]), problem if "step" in address else ""
    if address["lesson"] == own.NAME:
        return keys[0], "That link is to someone’s own lesson. Load its file under “My lesson”."
    return keys[0], "The link names no lesson, so here is the first."


def _described(lesson: Lesson) -> dict[str, Any]:
    steps = [_described_step(step) | {"key": step_key(lesson, step)} for step in lesson.steps]
    return {"title": lesson.title, "own": lesson.name == own.NAME, "steps": steps}


def _described_step(step: Step) -> dict[str, Any]:
    return {
        "title": step.title,
        "text": step.text,
        "rule": step.formula.rule,
        "answers": step.question.answers if step.question else (),
        "tails": step.tails,
        "charted": step.chart is not None,
        "link": to_link(step.settings),
        "layout": described(Layout(step.controls, editable=step.editable), step.plane is None),
    }
