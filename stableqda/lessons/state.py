"""A live view that is told, with each request, which step of which lesson it is showing."""

from collections.abc import Mapping
from typing import Any

from stableqda.lessons.course import STEPS
from stableqda.lessons.files import read_step
from stableqda.lessons.frames import handout_page, step_figure, step_frame
from stableqda.lessons.knobs import knob_values
from stableqda.lessons.results import NotReady
from stableqda.lessons.step import Step, StepScene, with_knobs
from stableqda.live import LiveState, Scene, from_link, to_link
from stableqda.live.charts import Size
from stableqda.live.plane.viewport import Viewport


class LessonState(LiveState):
    """Beyond the live view's own keys, a request has these.

    step: the step's key. For a lecturer's step, `entry` is its part of the lesson file, and
        `student` the name that chose its sample.
    knobs: the values of the step's knobs, by name.
    guess: the answer that was pressed.
    chart: the room for the chart, as [width, height, font size].
    """

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        self._step = step = requested_step(request)
        self._knobs = knob_values(step.knobs, request.get("knobs") or {})
        link = request["link"] or to_link(step.settings)
        if step.adjust:
            link = to_link(step.adjust(from_link(link), self._knobs))
        try:
            self.table = step.table
            answer = super().answer({**request, "link": link})
        except NotReady:
            answer = {"pending": True, "link": link}
        return answer | {"step": request["step"]}

    @staticmethod
    def is_slow(request: Mapping[str, Any]) -> bool:
        """Whether the frame takes so many fits that a server should let others go first."""
        step = STEPS.get(str(request.get("step")))
        return step is not None and step.slow

    @property
    def _shares_frames(self) -> bool:
        return False  # they hold a lecturer's words, and a student's own sample

    def _starting_point(self, request: Mapping[str, Any], subject: Any) -> Any:
        # Each step brings its own link, so nothing chosen for the last one can be in it.
        return super()._starting_point({**request, "subject": subject}, subject)

    def _held(self, hold: bool) -> Viewport | None:
        return self._step.viewport(self._aspect) or super()._held(hold)

    def _payload(self, scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
        size = Size.asked(*request["chart"]) if request.get("chart") else Size()
        return step_frame(self._step, self._knobbed(scene), request.get("guess"), size)

    def _file(self, scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
        step, knobbed = self._step, self._knobbed(scene)
        if request["export"] == "handout":
            return handout_page(step, knobbed)
        part = "chart" if request.get("part") == "chart" else "figure"
        text = step_figure(step, knobbed, part, request.get("guess"))
        return {"name": f"{request['step'].replace('/', '-')}-{part}.svg", "text": text}

    def _knobbed(self, scene: Scene) -> StepScene:
        return with_knobs(scene, self._knobs)


def requested_step(request: Mapping[str, Any]) -> Step:
    if not request.get("entry"):
        return STEPS[request["step"]]
    return read_step(request["entry"], with_key=False).step(1, request.get("student") or "")
