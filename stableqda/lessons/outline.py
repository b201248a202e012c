"""Every step's words and controls at once, so that turning a step takes only its first frame."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl

from stableqda.errors import InputError
from stableqda.lessons import own
from stableqda.lessons.course import COURSE, LECTURES
from stableqda.lessons.files import from_file, step_entry
from stableqda.lessons.homework.hand_in import LONGEST_NAME
from stableqda.lessons.homework.questions import LONGEST_ANSWER, ChoiceQuestion, Question, folded
from stableqda.lessons.own import OwnLesson
from stableqda.lessons.step import Lesson, Step
from stableqda.lessons.texts import text_parts
from stableqda.live import to_link
from stableqda.live.layout import Layout, described, described_control

OPENED = "assignment"  # a student's copy that was opened in this browser
_KEPT = (own.NAME, OPENED)


def outline(files: Mapping[str, str], student: str, address: str, last: str) -> dict[str, Any]:
    """The course and the lessons in `files`, by name, and the step at which to `start`."""
    groups = {
        lecture.title: [_described_lesson(lesson) for lesson in lecture.lessons]
        for lecture in LECTURES
    }
    lessons, problems = list(COURSE), []
    for name, text in files.items():
        try:
            written = from_file(text)
        except InputError as error:
            problems.append(f"A lesson that this browser has kept cannot be shown. {error}")
            continue
        lessons.append(written.lesson(name, student))
        group = "Homework" if written.questions() else "From your lecturer"
        group = "In this browser" if name in _KEPT else group
        groups.setdefault(group, []).append(_described_file(written, lessons[-1]))
    start, problem = find_step(lessons, dict(parse_qsl(address)), last)
    return {
        "groups": [{"title": title, "lessons": members} for title, members in groups.items()],
        "start": start,
        "problems": [*problems, problem] if problem else problems,
        "student": folded(student),
        "longest": {"name": LONGEST_NAME, "answer": LONGEST_ANSWER},
    }


def find_step(lessons: Sequence[Lesson], address: Mapping[str, str], last: str) -> tuple[str, str]:
    """The step that the address names, or else the last one seen, and what was amiss."""
    keys = [lesson.key(step) for lesson in lessons for step in lesson.steps]
    if "lesson" not in address:
        return (last if last in keys else keys[0]), ""
    if (key := f"{address['lesson']}/{address.get('step')}") in keys:
        return key, ""
    for lesson in lessons:
        if lesson.name == address["lesson"]:
            problem = "The link names no step of this lesson, so here is its first."
            return lesson.key(lesson.steps[0]), problem if "step" in address else ""
    if address["lesson"] in _KEPT:
        return keys[0], "That link is to someone’s own lesson. Load its file under “My lesson”."
    return keys[0], "The link names no lesson, so here is the first."


def step_layout(step: Step) -> dict[str, Any]:
    """What surrounds the step's panels, with its knobs among the controls."""
    knobs = {control.name: described_control(control) for control, _ in step.knobs}
    settings = tuple(name for name in step.controls if name not in knobs)
    layout = described(Layout(settings, editable=step.editable), generated=step.plane is None)
    others = iter(layout["controls"])
    return layout | {"controls": [knobs.get(name) or next(others) for name in step.controls]}


def _described_lesson(lesson: Lesson) -> dict[str, Any]:
    steps = [_described_step(step) | {"key": lesson.key(step)} for step in lesson.steps]
    return {"name": lesson.name, "title": lesson.title, "steps": steps}


def _described_file(written: OwnLesson, lesson: Lesson) -> dict[str, Any]:
    description, codes = _described_lesson(lesson), written.questions()
    for step, shown in zip(written.steps, description["steps"], strict=True):
        shown["entry"] = step_entry(step, with_key=False)
    for number, (code, index) in enumerate(codes.items(), 1):
        question = written.steps[index].question
        assert question is not None
        asked = _described_question(question) | {"code": code, "number": number}
        description["steps"][index]["question"] = asked
    return description | {"homework": bool(codes)}


def _described_step(step: Step) -> dict[str, Any]:
    plane = step.plane
    return {
        "title": step.title,
        "text": text_parts(step.text),
        "rule": step.formula.rule,
        "symbols": text_parts(step.formula.symbols),
        "guesses": step.guess.answers if step.guess else (),
        "tails": step.tails,
        "sampled": step.sampled,
        "panels": step.panels,
        "charted": step.chart is not None,
        "knobs": [knob.control.name for knob in step.knobs],
        "link": to_link(step.settings),
        "table": plane and {"name": plane.data_set, "columns": [plane.across, plane.up]},
        "layout": step_layout(step),
    }


def _described_question(question: Question) -> dict[str, Any]:
    options = question.options if isinstance(question, ChoiceQuestion) else ()
    return {
        "kind": question.kind,
        "prompt": text_parts(question.prompt),
        "points": question.points,
        "options": [{"value": option, "text": text_parts(option)} for option in options],
    }
