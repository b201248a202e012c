"""Changes to one's own lesson. The browser keeps the file, and sends it with each change."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stableqda.errors import InputError
from stableqda.lessons import files, own
from stableqda.lessons.homework import questions
from stableqda.lessons.homework.quantities import MEASURES, quantity_options
from stableqda.lessons.own import OwnLesson
from stableqda.lessons.own_formulas import NUMBERS
from stableqda.lessons.step import MOST_CONTROLS
from stableqda.live.controls import CONTROLS
from stableqda.live.plane.trial import CLASS_LETTERS


def edited(lesson: OwnLesson, change: Mapping[str, Any]) -> OwnLesson:
    """`change["index"]` is the step concerned, and `change["entry"]` a step as a file has it."""
    steps, index = list(lesson.steps), change.get("index", 0)
    match change["do"]:
        case "rename":
            return replace(lesson, title=files.checked_title(change["title"]))
        case "add" if len(steps) == files.MOST_STEPS:
            raise InputError(f"A lesson holds at most {files.MOST_STEPS} steps. Split it in two.")
        case "add":
            steps.append(files.read_step(change["entry"], with_key=True))
        case _ if index not in range(len(steps)):
            raise InputError("That step is no longer in the lesson.")
        case "update":
            steps[index] = files.read_step(change["entry"], with_key=True)
        case "remove":
            del steps[index]
        case "raise":
            steps.insert(max(index - 1, 0), steps.pop(index))
    return replace(lesson, steps=tuple(steps))


def editor_view(lesson: OwnLesson) -> dict[str, Any]:
    """The lesson as the editor lists it, with the files that it can be saved as."""
    shown = lesson.lesson().steps
    return {
        "title": lesson.title,
        "steps": [
            {"title": named.title, "entry": files.step_entry(step, with_key=True)}
            for step, named in zip(lesson.steps, shown, strict=True)
        ],
        "file": files.to_file(lesson) if lesson.steps else None,
        "copy": files.student_copy(lesson) if lesson.questions() else None,
        "longestTitle": files.LONGEST_TITLE,
    }


def form_options(scenario: str) -> dict[str, Any]:
    """What the form for a step with this scenario may offer."""
    settings = files.read_step({"scenario": scenario}, with_key=True).settings
    return quantity_options(settings) | {
        "controls": [(name, _control_label(name)) for name in own.CONTROL_CHOICES],
        "numbers": {name: MEASURES[name].label for name in NUMBERS},
        "usualControls": own.USUAL_CONTROLS,
        "mostControls": MOST_CONTROLS,
        "mostConditions": questions.MOST_CONDITIONS,
        "longest": {
            "title": files.LONGEST_TITLE,
            "caption": files.LONGEST_CAPTION,
            "prompt": questions.LONGEST_PROMPT,
        },
    }


def _control_label(entry: str) -> str:
    name, _, owner = entry.partition(":")
    if not owner:
        return CONTROLS[name].label
    whose = "each class" if owner == "all" else f"class {CLASS_LETTERS[int(owner)]}"
    return f"{CONTROLS[name].label}, {whose}"
