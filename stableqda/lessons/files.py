"""The small JSON file that holds a lecturer's lesson. Version 2 adds questions to version 1."""

from typing import Any

from stableqda.errors import InputError
from stableqda.lessons.checks import (
    check_version,
    checked_choice,
    checked_fields,
    checked_text,
    located,
    read_json,
    write_json,
)
from stableqda.lessons.homework.questions import GoalQuestion, NumberQuestion, read_question
from stableqda.lessons.own import CONTROL_CHOICES, USUAL_CONTROLS, OwnLesson, OwnStep
from stableqda.lessons.own_formulas import NUMBERS
from stableqda.lessons.step import MOST_CONTROLS
from stableqda.live import from_link

FORMAT, VERSION = "stableqda-lesson", 2
MOST_STEPS, LONGEST_TITLE, LONGEST_CAPTION = 50, 60, 400


def to_file(lesson: OwnLesson) -> str:
    copy = {"copy": "student"} if lesson.for_students else {}
    steps = [step_entry(step, with_key=not lesson.for_students) for step in lesson.steps]
    head = {"format": FORMAT, "version": VERSION, **copy}
    return write_json(head | {"title": lesson.title, "steps": steps})


def student_copy(lesson: OwnLesson) -> str:
    """The file without its answer key."""
    return to_file(OwnLesson(lesson.title, lesson.steps, for_students=True))


def from_file(data: bytes | str) -> OwnLesson:
    """The whole lesson, or an InputError that says where the file is at fault."""
    content = read_json(data)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("This is not a lesson file. Choose one that the Lessons page saved.")
    check_version(content, (1, VERSION))
    checked_fields("The lesson", content, ("format", "version", "copy", "title", "steps"))
    copy = checked_choice("The copy", content.get("copy", "lecturer"), ("lecturer", "student"))
    entries = content.get("steps")
    if not isinstance(entries, list) or not 0 < len(entries) <= MOST_STEPS:
        raise InputError(f"The file must list from 1 to {MOST_STEPS} steps under 'steps'.")
    steps = []
    for place, entry in enumerate(entries, 1):
        with located(f"Step {place}"):
            steps.append(read_step(entry, with_key=copy == "lecturer"))
    title = checked_title(content.get("title", OwnLesson.title))
    return OwnLesson(title, tuple(steps), for_students=copy == "student")


def checked_title(title: Any) -> str:
    return checked_text("The lesson's title", title, LONGEST_TITLE)


def step_entry(step: OwnStep, with_key: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {"title": step.title, "caption": step.caption}
    entry |= {"controls": list(step.controls), "scenario": step.scenario}
    if step.numbers != OwnStep.numbers:
        entry["numbers"] = step.numbers
    if step.question:
        entry["question"] = step.question.entry(with_key)
    return entry


def read_step(entry: Any, with_key: bool) -> OwnStep:
    if not isinstance(entry, dict) or not isinstance(entry.get("scenario"), str):
        raise InputError("It needs a 'scenario', which is the address of a Playground page.")
    checked_fields("It", entry, ("title", "caption", "controls", "scenario", "numbers", "question"))
    scenario = entry["scenario"].strip().rpartition("?")[2]
    settings = from_link(scenario)
    controls = _controls(entry.get("controls", USUAL_CONTROLS))
    numbers = checked_choice("Its numbers", entry.get("numbers", OwnStep.numbers), NUMBERS)
    question = None
    if entry.get("question") is not None:
        question = read_question(entry["question"], settings, with_key)
    if isinstance(question, GoalQuestion) and not controls:
        raise InputError("A goal needs a control with which to reach it. Choose at least one.")
    # The step must show what it asks for, where the panels do not.
    if isinstance(question, NumberQuestion) and question.quantity:
        numbers = question.quantity.measure if question.quantity.measure in NUMBERS else numbers
    return OwnStep(
        checked_text("The title", entry.get("title", ""), LONGEST_TITLE),
        checked_text("The caption", entry.get("caption", ""), LONGEST_CAPTION),
        checked_text("The scenario", scenario, len(scenario)),
        controls,
        question,
        numbers,
    )


def _controls(names: Any) -> tuple[str, ...]:
    if not isinstance(names, list | tuple):
        raise InputError("Its 'controls' must be a list of names.")
    known = all(name in CONTROL_CHOICES for name in names)
    if not known or not len(set(names)) == len(names) <= MOST_CONTROLS:
        raise InputError(
            f"The controls must be at most {MOST_CONTROLS} different ones of "
            f"{', '.join(CONTROL_CHOICES)}."
        )
    return tuple(names)
