"""What a lesson is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from stableqda.lessons.knobs import Knob, knob_values
from stableqda.lessons.results import Plane
from stableqda.live import Line, Scene, Settings, build_scene
from stableqda.live.charts import Chart
from stableqda.live.edits import ALL_CLASSES, with_value
from stableqda.live.plane.trial import CLASS_LETTERS, TableTrial
from stableqda.live.plane.viewport import Viewport

MOST_CONTROLS = 3
# The working and its result; then, if it differs, the working in the books' symbols.
Row = tuple[str, str] | tuple[str, str, str]


@dataclass(frozen=True)
class StepScene(Scene):
    """A scene, with the values of its step's own knobs."""

    knobs: Mapping[str, Any] = field(default_factory=dict)


Look = Callable[..., StepScene]


class Formula(NamedTuple):
    """A rule in words, its numbers for the scene on screen, and the rule in the books' symbols.

    In `symbols`, and in a row's third part, LaTeX stands between dollar signs.
    """

    rule: str
    rows: Callable[[StepScene], Sequence[Row]]
    symbols: str = ""


class Claim(NamedTuple):
    """Words from a step's text, and their check. `holds` is given `Step.look` for one sample."""

    says: str
    holds: Callable[[Look], Any]


class Guess(NamedTuple):
    """A vote in class. The boundaries stay hidden until an answer is chosen."""

    answers: tuple[str, ...]
    reply: Callable[[StepScene, str], str]


@dataclass(frozen=True)
class Step:
    """One screen of a lesson. `name` goes into links, so it never changes.

    controls: as in `Layout`, or the names of its knobs.
    reach: the frame shows at least this far across and up from the origin. None follows the data.
    plain: only the points are drawn, without a model.
    panels: False leaves the whole stage to the chart.
    tails: the numbers include tail recall.
    terms: the inspected point's table stays, where otherwise the formula would explain the cross.
    slow: a frame takes many fits, so a server lets others go first.
    adjust: the settings that the knobs call for, as when a threshold sets the priors.
    finding: a sentence computed from the scene, for whatever depends on the sample.
    goal: makes the step a challenge.
    """

    name: str
    title: str
    text: str
    settings: Settings
    controls: tuple[str, ...]
    formula: Formula
    claims: tuple[Claim, ...] = ()
    reach: tuple[float, float] | None = (6.0, 4.5)
    editable: bool = True
    plain: bool = False
    panels: bool = True
    tails: bool = False
    terms: bool = False
    slow: bool = False
    plane: Plane | None = None
    knobs: tuple[Knob, ...] = ()
    adjust: Callable[[Settings, Mapping[str, Any]], Settings] | None = None
    lines: Callable[[StepScene], Sequence[Line]] | None = None
    chart: Callable[[StepScene], Chart] | None = None
    finding: Callable[[StepScene], str] | None = None
    guess: Guess | None = None
    goal: Callable[[StepScene], bool] | None = None

    @property
    def table(self) -> TableTrial | None:
        return self.plane.trial() if self.plane else None

    @property
    def sampled(self) -> bool:
        """Whether a new sample would show. A table has none, nor have the true curves alone."""
        return self.plane is None and (self.panels or self.settings.gaussian_estimator != "true")

    @property
    def reshapes(self) -> bool:
        """Whether a class's ellipse has handles. Elsewhere they would only be in the way."""
        return any(control.startswith("stretch") for control in self.controls)

    def viewport(self, aspect: float) -> Viewport | None:
        if self.reach is None:
            return None
        up = max(self.reach[0] / aspect, self.reach[1])
        return Viewport((0.0, 0.0), (up * aspect, up))

    def look(self, seed: int = 0, **changes: Any) -> StepScene:
        """The scene after changes such as `tail=2`, `scale_B=1.5`, `size_all=40` or a knob's."""
        settings, knobs = replace(self.settings, seed=seed), knob_values(self.knobs, changes)
        for target in (each for each in changes if each not in knobs):
            name, _, owner = target.rpartition("_")
            if owner == "all" or owner in CLASS_LETTERS:
                k = ALL_CLASSES if owner == "all" else CLASS_LETTERS.index(owner)
                settings = with_value(settings, name, changes[target], k)
            else:
                settings = replace(settings, **{target: changes[target]})
        if self.adjust:
            settings = self.adjust(settings, knobs)
        return with_knobs(build_scene(settings, self.table, viewport=self.viewport(1.25)), knobs)


def with_knobs(scene: Scene, knobs: Mapping[str, Any]) -> StepScene:
    return StepScene(**{name: getattr(scene, name) for name in Scene.__match_args__}, knobs=knobs)


class Lesson(NamedTuple):
    name: str
    title: str
    steps: tuple[Step, ...]

    def key(self, step: Step) -> str:
        """What names the step in a link or a request."""
        return f"{self.name}/{step.name}"


class Lecture(NamedTuple):
    """Lessons under one heading of the page's list."""

    title: str
    lessons: tuple[Lesson, ...]
