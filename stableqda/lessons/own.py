"""A lecturer's own lesson: scenarios with captions, and the small JSON file that holds them."""

import json
from dataclasses import dataclass
from typing import Any

from stableqda.errors import InputError
from stableqda.lessons.formulas import ACCURACY
from stableqda.lessons.step import MOST_CONTROLS, Lesson, Step
from stableqda.live import Settings, from_link, to_link

FORMAT, VERSION = "stableqda-lesson", 1
NAME = "own"
MOST_BYTES, MOST_STEPS, LONGEST_TITLE, LONGEST_CAPTION = 2**20, 50, 60, 400
CONTROL_CHOICES = (
    "tail", "contamination", "likelihood", "estimator", "model_tail", "pooling", "shrinkage",
    "priors", "mass", "fill", "points", "errors", "tails", "compressed",
)  # fmt: skip
USUAL_CONTROLS = ("tail", "likelihood", "estimator")


@dataclass(frozen=True)
class OwnStep:
    title: str
    caption: str
    settings: Settings
    controls: tuple[str, ...] = USUAL_CONTROLS

    def __post_init__(self) -> None:
        _check_text("The title", self.title, LONGEST_TITLE)
        _check_text("The caption", self.caption, LONGEST_CAPTION)
        known = all(name in CONTROL_CHOICES for name in self.controls)
        if not known or not len(set(self.controls)) == len(self.controls) <= MOST_CONTROLS:
            raise InputError(
                f"The controls must be at most {MOST_CONTROLS} different ones of "
                f"{', '.join(CONTROL_CHOICES)}."
            )


@dataclass(frozen=True)
class OwnLesson:
    title: str = "My lesson"
    steps: tuple[OwnStep, ...] = ()

    def __post_init__(self) -> None:
        _check_text("The lesson's title", self.title, LONGEST_TITLE)
        if len(self.steps) > MOST_STEPS:
            raise InputError(f"A lesson holds at most {MOST_STEPS} steps. Split it in two.")

    def lesson(self) -> Lesson:
        steps = tuple(
            Step(
                f"step-{place}",
                step.title.strip() or f"Step {place}",
                step.caption,
                step.settings,
                step.controls,
                ACCURACY,
                reach=None,
                tails=True,
            )
            for place, step in enumerate(self.steps, 1)
        )
        return Lesson(NAME, self.title.strip() or OwnLesson.title, steps)


def to_file(lesson: OwnLesson) -> bytes:
    steps = [
        {
            "title": step.title,
            "caption": step.caption,
            "controls": step.controls,
            "scenario": to_link(step.settings),
        }
        for step in lesson.steps
    ]
    content = {"format": FORMAT, "version": VERSION, "title": lesson.title, "steps": steps}
    return json.dumps(content, indent=2, ensure_ascii=False).encode() + b"\n"


def from_file(data: bytes) -> OwnLesson:
    """The whole lesson, or an InputError that says where the file is at fault."""
    content = _parsed(data)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("This is not a lesson file. Choose one that the Lessons page saved.")
    version = content.get("version")
    if version != VERSION or isinstance(version, bool):
        raise InputError(
            f"The file is not of version {VERSION}, which this release reads. "
            "If a newer release saved it, upgrade stableqda."
        )
    _check_keys("The lesson", content, ("format", "version", "title", "steps"))
    entries = content.get("steps")
    if not isinstance(entries, list) or not 0 < len(entries) <= MOST_STEPS:
        raise InputError(f"The file must list from 1 to {MOST_STEPS} steps under 'steps'.")
    steps = []
    for place, entry in enumerate(entries, 1):
        try:
            steps.append(_step(entry))
        except InputError as error:
            raise InputError(f"Step {place}: {error}") from None
    return OwnLesson(content.get("title", OwnLesson.title), tuple(steps))


def _parsed(data: bytes) -> Any:
    if len(data) > MOST_BYTES:
        raise InputError("A lesson file is at most 1 MB. Choose one that the Lessons page saved.")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}. "
            "Mend it there, or choose a file that the Lessons page saved."
        ) from None
    except (ValueError, RecursionError):
        raise InputError("The file cannot be read as JSON text. Save it as UTF-8.") from None


def _step(entry: Any) -> OwnStep:
    if not isinstance(entry, dict) or not isinstance(entry.get("scenario"), str):
        raise InputError("It needs a 'scenario', which is the address of a Playground page.")
    _check_keys("It", entry, ("title", "caption", "controls", "scenario"))
    controls = entry.get("controls", USUAL_CONTROLS)
    if not isinstance(controls, list | tuple):
        raise InputError("Its 'controls' must be a list of names.")
    settings = from_link(entry["scenario"].strip().rpartition("?")[2])
    return OwnStep(entry.get("title", ""), entry.get("caption", ""), settings, tuple(controls))


def _check_keys(owner: str, content: dict[str, Any], known: tuple[str, ...]) -> None:
    """A mistyped key would otherwise lose its text in silence."""
    for key in content:
        if key not in known:
            raise InputError(f"{owner} has the unknown key {key[:20]!r}. Use {', '.join(known)}.")


def _check_text(name: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise InputError(f"{name} must be text of at most {longest} characters.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"{name} holds half of a character. Type it again.")
