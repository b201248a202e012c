"""A live view that is told, with each request, which step of which lesson it is showing."""

from collections.abc import Mapping, Sequence
from typing import Any

from stableqda.lessons.step import Lesson, Step
from stableqda.live import LiveState, Scene, Settings
from stableqda.live.plane.viewport import Viewport
from stableqda.live.wire import frame_payload


def step_key(lesson: Lesson, step: Step) -> str:
    return f"{lesson.name}/{step.name}"


class LessonState(LiveState):
    def __init__(self) -> None:
        super().__init__(Settings())
        self.steps: dict[str, Step] = {}
        self.key = ""

    def offer(self, lessons: Sequence[Lesson]) -> None:
        self.steps = {step_key(each, step): step for each in lessons for step in each.steps}

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        self._step, self.key = self.steps[request["step"]], request["step"]
        self.table = self._step.table
        return super().answer(request)

    def _held(self, hold: bool) -> Viewport | None:
        return self._step.viewport(self._aspect) or super()._held(hold)

    def _payload(self, scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
        return lesson_payload(self._step, scene, request.get("answer")) | {"step": self.key}


def lesson_payload(step: Step, scene: Scene, answer: str | None = None) -> dict[str, Any]:
    """The live view's frame, with the step's own numbers, curves and chart."""
    fitted = not scene.failures  # otherwise a card says why, and there is nothing to compute from
    frame = frame_payload(scene, step.lines(scene) if step.lines and fitted else ())
    finding = step.finding(scene) if step.finding and fitted else ""
    if step.question and answer:
        finding = step.question.reply(scene, answer)
    if bare := step.plain or bool(step.question and not answer):
        frame["panels"] = [panel | {"regions": None, "lines": []} for panel in frame["panels"]]
        frame |= {"notes": [], "legend": frame["legend"][1:]}
    if not (step.editable and step.reshapes):
        frame["handles"] = [
            each | {"spots": each["spots"][:1], "ring": ""} for each in frame["handles"]
        ]
    if step.settings.probe:  # then the formula explains the point
        frame["cards"] = [card | {"terms": None} for card in frame["cards"]]
    return frame | {
        "bare": bare or bool(step.question),
        "rows": step.formula.rows(scene) if fitted else [],
        "chart": step.chart(scene) if step.chart and fitted else None,
        "finding": finding,
        "solved": bool(fitted and step.goal(scene)) if step.goal else None,
    }
