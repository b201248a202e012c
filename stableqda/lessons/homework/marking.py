"""Mark one hand-in, on the sample that the student's name gives and nothing else in the file."""

from dataclasses import replace
from typing import NamedTuple

from stableqda.errors import InputError
from stableqda.lessons.checks import located
from stableqda.lessons.homework.hand_in import read_hand_in
from stableqda.lessons.homework.questions import GoalQuestion, Judgement
from stableqda.lessons.own import OwnLesson, OwnStep
from stableqda.live import Settings, from_link


class Marked(NamedTuple):
    """One file's judgements, in the order of the questions, or else its `problem`."""

    file: str
    problem: str = ""
    student: str = ""
    saved: str = ""
    judgements: tuple[Judgement, ...] = ()


def check_markable(lesson: OwnLesson) -> None:
    if lesson.for_students:
        raise InputError(
            "This is the student's copy, which holds no answer key. Use the lecturer's file."
        )
    if not lesson.questions():
        raise InputError("This lesson asks no question, so there is nothing to mark.")


def mark(lesson: OwnLesson, file: str, data: bytes) -> Marked:
    questions = lesson.questions()
    try:
        assignment, student, saved, answers = read_hand_in(data)
        if answers.keys() != questions.keys():
            other = "another version of this" if answers.keys() & questions.keys() else "another"
            raise InputError(f"It answers {other} assignment, “{assignment}”.")
        with located("It is damaged"):
            judgements = tuple(
                _judged(lesson.steps[index], student, answers[code])
                for code, index in questions.items()
            )
    except InputError as error:
        return Marked(file, str(error))
    return Marked(file, "", student, saved.isoformat(timespec="milliseconds"), judgements)


def _judged(step: OwnStep, student: str, answer: str) -> Judgement:
    assert step.question is not None
    settings, answered = step.settings_for(student), bool(answer.strip())
    if answered and isinstance(step.question, GoalQuestion):
        settings = _with_controls(settings, step.controls, from_link(answer))
    judgement = step.question.judge(answer, settings)
    return judgement if answered else judgement._replace(right=False, given="")


def _with_controls(settings: Settings, controls: tuple[str, ...], theirs: Settings) -> Settings:
    """Take from the student's scenario only what the step's controls can change."""
    if len(theirs.classes) != len(settings.classes):
        return settings
    for control in controls:
        name, _, owner = control.partition(":")
        if name == "prior":
            settings = replace(settings, priors=theirs.priors, chosen_priors=theirs.chosen_priors)
        elif not owner:
            settings = replace(settings, **{name: getattr(theirs, name)})
        else:
            classes = tuple(
                ours._replace(**{name: getattr(their, name)}) if owner in ("all", str(k)) else ours
                for k, (ours, their) in enumerate(
                    zip(settings.classes, theirs.classes, strict=True)
                )
            )
            settings = replace(settings, classes=classes)
    return settings
