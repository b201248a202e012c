"""The ready assignments are fair to every student, whatever sample their name gives."""

from pathlib import Path

import numpy as np
import pytest

from stableqda.lessons import ready
from stableqda.lessons.files import from_file

NAMES = ("classical", "heavy-tails")
LESSONS = {name: from_file(ready.lecturers_file(Path(name)).read_bytes()) for name in NAMES}
STEPS = {step.title: step for lesson in LESSONS.values() for step in lesson.steps}
STUDENTS = [f"s{number}" for number in range(60)]
SOLUTIONS = {
    "Catch the rare class": [{"prior_B": prior} for prior in (0.5, 0.6, 0.4)],
    "When a curve pays": [{"stretch_B": 10, "angle_B": 0}],
    "Mend the fit": [
        {"likelihood": "exact", "estimator": estimator} for estimator in ("robust-scaled", "mle")
    ],
    "A class in two places": [{"components": count} for count in ("2", "3")],
}


def of_kind(kind):
    return [title for title, step in STEPS.items() if step.question.kind == kind]


def look(step, student, **changes):
    return step.step(1).look(step.settings_for(student).seed, **changes)


@pytest.mark.parametrize("name", NAMES)
def test_an_assignment_asks_every_kind_of_question(name):
    kinds = {step.question.kind for step in LESSONS[name].steps}
    assert kinds == {"choice", "number", "text", "goal"}


@pytest.mark.parametrize("title", of_kind("goal"))
def test_a_goal_starts_unsolved_and_its_controls_solve_it(title):
    step, tries = STEPS[title], SOLUTIONS[title]
    offered = {control.replace(":1", "_B") for control in step.controls}
    assert {name for changes in tries for name in changes} <= offered
    for student in STUDENTS:
        assert not step.question.met(look(step, student)), student
        assert any(step.question.met(look(step, student, **each)) for each in tries), student


@pytest.mark.parametrize("title", of_kind("number"))
def test_a_neighbours_number_is_seldom_right(title):
    step = STEPS[title]
    values = np.array([step.question.quantity.value(look(step, student)) for student in STUDENTS])
    gaps = abs(values[:, None] - values)[np.triu_indices(len(values), 1)]
    assert np.mean(gaps <= step.question.tolerance) < 0.15
