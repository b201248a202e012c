"""What a lesson is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from stableqda.live import Line, Scene, Settings, build_scene
from stableqda.live.edits import ALL_CLASSES, with_value
from stableqda.live.plane.trial import CLASS_LETTERS, TableTrial
from stableqda.live.plane.viewport import Viewport

if TYPE_CHECKING:  # the Playground needs steps, and starts sooner without the analysis
    from stableqda.lessons.real import Plane

MOST_CONTROLS = 3
Row = tuple[str, str]  # the working, and its result
Figure = dict[str, Any]  # Plotly's JSON
Look = Callable[..., Scene]


class Formula(NamedTuple):
    """A rule in words, and its numbers for the scene on screen."""

    rule: str
    rows: Callable[[Scene], Sequence[Row]]


class Claim(NamedTuple):
    """Words from a step's text, and their check. `holds` is given `Step.look` for one sample."""

    says: str
    holds: Callable[[Look], Any]


class Question(NamedTuple):
    """The boundaries stay hidden until an answer is chosen."""

    answers: tuple[str, ...]
    reply: Callable[[Scene, str], str]


@dataclass(frozen=True)
class Step:
    """`name` goes into links, so it never changes.

    controls: as in `Layout`.
    reach: the frame shows at least this far across and up from the origin. None follows the data.
    plain: only the points are drawn, without a model.
    tails: the numbers include tail recall.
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
    tails: bool = False
    plane: "Plane | None" = None
    lines: Callable[[Scene], Sequence[Line]] | None = None
    chart: Callable[[Scene], Figure] | None = None
    finding: Callable[[Scene], str] | None = None
    question: Question | None = None
    goal: Callable[[Scene], bool] | None = None

    @property
    def table(self) -> TableTrial | None:
        return self.plane.trial() if self.plane else None

    @property
    def reshapes(self) -> bool:
        """Whether a class's ellipse has handles. Elsewhere they would only be in the way."""
        return any(control.startswith("stretch") for control in self.controls)

    def viewport(self, aspect: float) -> Viewport | None:
        if self.reach is None:
            return None
        up = max(self.reach[0] / aspect, self.reach[1])
        return Viewport((0.0, 0.0), (up * aspect, up))

    def look(self, seed: int = 0, **changes: Any) -> Scene:
        """The scene after changes such as `tail=2`, `scale_B=1.5` or `size_all=40`."""
        settings = replace(self.settings, seed=seed)
        for target, value in changes.items():
            name, _, owner = target.rpartition("_")
            if owner == "all" or owner in CLASS_LETTERS:
                k = ALL_CLASSES if owner == "all" else CLASS_LETTERS.index(owner)
                settings = with_value(settings, name, value, k)
            else:
                settings = replace(settings, **{target: value})
        return build_scene(settings, self.table, viewport=self.viewport(1.25))


class Lesson(NamedTuple):
    name: str
    title: str
    steps: tuple[Step, ...]
