"""A lecturer's own lesson: scenarios with captions and questions, shown like any other lesson."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from stableqda.lessons.homework.questions import GoalQuestion, Question, folded
from stableqda.lessons.own_formulas import NUMBERS, goal_formula
from stableqda.lessons.step import Lesson, Step
from stableqda.live import Scene, Settings, from_link
from stableqda.live.charts import Chart
from stableqda.live.controls import SLIDERS
from stableqda.live.line import line_chart

NAME = "own"
USUAL_CONTROLS = ("tail", "likelihood", "estimator")
CONTROL_CHOICES = (
    "tail", "contamination", "likelihood", "estimator", "model_tail", "pooling", "shrinkage",
    "priors", "prior:0", "prior:1", "size:all", "x:1", "y:1", "scale:1", "stretch:1", "angle:1",
    "components", "model_skew", "mass", "fill", "points", "errors", "tails", "compressed",
)  # fmt: skip


@dataclass(frozen=True)
class OwnStep:
    """`scenario` is a link, kept as it was written. `numbers` names the formula under the words."""

    title: str
    caption: str
    scenario: str
    controls: tuple[str, ...] = USUAL_CONTROLS
    question: Question | None = None
    numbers: str = "accuracy"

    @cached_property
    def settings(self) -> Settings:
        return from_link(self.scenario)

    def settings_for(self, student: str) -> Settings:
        """The scenario with a sample of this student's own, which their name decides."""
        if not (name := folded(student)):
            return self.settings
        number = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) + self.settings.seed
        return replace(self.settings, seed=number % (int(SLIDERS["seed"].high) + 1))

    def step(self, place: int, student: str = "") -> Step:
        """As it is shown, at this place in its lesson, counted from 1."""
        goal = self.question if isinstance(self.question, GoalQuestion) else None
        return Step(
            f"step-{place}",
            self.title.strip() or f"Step {place}",
            self.caption,
            self.settings_for(student),
            self.controls,
            goal_formula(goal) if goal else NUMBERS[self.numbers],
            reach=None,
            editable=self.question is None,
            tails=self.question is None,
            terms=True,
            chart=_along_the_line if self.settings.line else None,
            goal=goal.met if goal else None,
        )


@dataclass(frozen=True)
class OwnLesson:
    """A student's copy holds no answer key."""

    title: str = "My lesson"
    steps: tuple[OwnStep, ...] = ()
    for_students: bool = False

    def lesson(self, name: str = NAME, student: str = "") -> Lesson:
        student = student if self.questions() else ""
        steps = tuple(step.step(place, student) for place, step in enumerate(self.steps, 1))
        return Lesson(name, self.title.strip() or OwnLesson.title, steps)

    def questions(self) -> dict[str, int]:
        """The index of each step that asks one, under a code for what it asks.

        A hand-in goes by these codes. They outlast a change of caption, order, points or key.
        """
        codes: dict[str, int] = {}
        seen: Counter[str] = Counter()
        for index, step in enumerate(self.steps):
            if step.question:
                asked = json.dumps([step.scenario, sorted(step.controls), step.question.asked()])
                seen[asked] += 1
                codes[hashlib.sha256(f"{asked}{seen[asked]}".encode()).hexdigest()[:10]] = index
        return codes


def _along_the_line(scene: Scene) -> Chart:
    return line_chart(scene) or Chart("The line has no model to chart", [])
