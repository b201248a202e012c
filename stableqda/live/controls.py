"""The one table of settings. It makes the controls, the link's keys and the range checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from stableqda.core.spec import ALPHA_RANGE, check_range
from stableqda.errors import InputError
from stableqda.live.palette import ESTIMATOR_NAMES, LIKELIHOOD_NAMES, MODEL_NAMES
from stableqda.live.plane.scenario import MOST_ROWS


@dataclass(frozen=True)
class Control:
    """`key` is its name in a link; a setting without one is written as part of another."""

    name: str
    key: str | None
    label: str
    group: str
    help: str = field(default="", kw_only=True)
    per_class: bool = field(default=False, kw_only=True)
    generated_only: bool = field(default=False, kw_only=True)

    def checked(self, value: Any) -> Any:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        return self.checked(text)

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Slider(Control):
    """With `stops`, the thumb moves between those values instead of by `step`."""

    low: float
    high: float
    step: float
    unit: str = ""
    stops: tuple[int, ...] = ()

    def checked(self, value: Any) -> float:
        check_range(self.label, value, self.low, self.high)
        if self.step == 1 and value != int(value):
            raise InputError(f"{self.label} must be a whole number, not {value!r}.")
        return int(value) if self.step == 1 else round(float(value), 4) + 0.0

    def nearest(self, value: float) -> float:
        return self.checked(min(max(round(value / self.step) * self.step, self.low), self.high))

    def read(self, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            raise InputError(f"{self.label} must be a number, not {text[:20]!r}.") from None
        return self.checked(number)

    def write(self, value: float) -> str:
        return f"{value:.12g}"


@dataclass(frozen=True)
class Number(Slider):
    """Typed in rather than dragged."""


@dataclass(frozen=True)
class Choice(Control):
    options: Mapping[str, str]

    def checked(self, value: Any) -> Any:
        if not isinstance(value, str) or value not in self.options:
            options = ", ".join(self.options)
            raise InputError(f"{self.label} must be one of {options}, not {str(value)[:20]!r}.")
        return value


@dataclass(frozen=True)
class Buttons(Choice):
    """A choice with all its options in sight."""


@dataclass(frozen=True)
class Several(Choice):
    def checked(self, value: Any) -> tuple[str, ...]:
        if not isinstance(value, list | tuple) or not value:
            raise InputError(f"{self.label} needs at least one choice.")
        chosen = {Choice.checked(self, option) for option in value}
        return tuple(option for option in self.options if option in chosen)

    def read(self, text: str) -> tuple[str, ...]:
        return self.checked(text.split("_"))

    def write(self, value: tuple[str, ...]) -> str:
        return "_".join(value)


@dataclass(frozen=True)
class Switch(Control):
    def checked(self, value: Any) -> bool:
        if value not in (False, True):
            raise InputError(f"{self.label} must be 0 or 1, not {str(value)[:20]!r}.")
        return bool(value)

    def read(self, text: str) -> bool:
        return self.checked({"0": False, "1": True}.get(text, text))

    def write(self, value: bool) -> str:
        return str(int(value))


_SIZES = (3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 250, 300, 400, 500, 750, 1000)
_DATA: dict[str, Any] = {"generated_only": True}
_CLASS: dict[str, Any] = {"generated_only": True, "per_class": True}

# The first three groups stand open; the others fold away.
OPEN_GROUPS = ("Data", "Stable-QDA", "Regularized QDA")
# fmt: off
_TABLE = (
    Slider("tail", "a", "Tail index of the data", "Data", 0.6, 2, 0.02, **_DATA,
           help="2 is Gaussian and 1 is Cauchy. The lower, the heavier the tails."),
    Slider("contamination", "c", "Contaminated training rows", "Data", 0, 0.4, 0.01, "%", **_DATA,
           help="These rows are replaced by strays from one wide cloud, whatever their class."),

    Buttons("likelihood", "l", "Likelihood", "Stable-QDA", LIKELIHOOD_NAMES,
            help="Stable is the poster's closed-form surrogate. Exact is the stable density."),
    Choice("estimator", "e", "Estimator", "Stable-QDA", ESTIMATOR_NAMES,
           help="How each class's centre and scatter are found."),
    Slider("model_tail", "ma", "Tail index of the model", "Stable-QDA", *ALPHA_RANGE, 0.02),

    Slider("pooling", "po", "Pooling", "Regularized QDA", 0, 1, 0.01,
           help="0 keeps each class's own scatter, as QDA does. 1 shares one, as LDA does."),
    Slider("shrinkage", "sh", "Shrinkage", "Regularized QDA", 0, 1, 0.01,
           help="Pulls the shared scatter towards a circle."),

    Slider("count", None, "Number of classes", "Classes", 2, 5, 1, **_DATA),
    Slider("size", None, "Training rows", "Classes", 3, MOST_ROWS, 1,
           stops=(*_SIZES, 1500, MOST_ROWS), **_CLASS),
    Slider("x", None, "Centre across", "Classes", -10, 10, 0.05, **_CLASS),
    Slider("y", None, "Centre up", "Classes", -10, 10, 0.05, **_CLASS),
    Slider("scale", None, "Scale", "Classes", 0.1, 5, 0.02, **_CLASS),
    Slider("stretch", None, "Stretch", "Classes", 1, 10, 0.05, **_CLASS),
    Slider("angle", None, "Angle", "Classes", -90, 90, 1, "°", **_CLASS),
    Number("seed", "s", "Seed", "Classes", 0, 999_999, 1, **_DATA),

    Buttons("priors", "pr", "Priors", "Priors and fitting",
            {"shares": "Class shares", "equal": "Equal", "chosen": "Chosen"}),
    Slider("prior", None, "Prior", "Priors and fitting", 0.01, 0.99, 0.01, "%", per_class=True),
    Choice("gaussian_estimator", "ge", "Estimator of the three Gaussian models",
           "Priors and fitting", ESTIMATOR_NAMES),
    Choice("tail_source", "ts", "The model takes its tail index from", "Priors and fitting",
           {"slider": "Its slider", "data": "The data's true index", "fit": "A fit to the rows"}),

    Buttons("layout", "ly", "Layout", "View", {"panels": "Panels", "overlay": "Overlay"}),
    Several("models", "m", "Models", "View", MODEL_NAMES),
    Buttons("fill", "f", "Background", "View",
            {"regions": "Regions", "posterior": "Posterior", "none": "None"}),
    Buttons("points", "pt", "Points", "View",
            {"training": "Training", "held-out": "Held-out", "none": "None"}),
    Slider("mass", "el", "Fitted ellipses hold", "View", 0, 0.99, 0.01, "%",
           help="The probability inside each class's ellipse, under each model's own law."),
    Choice("against", "d", "Hatch disagreement with", "View",
           {"none": "Nothing", **MODEL_NAMES, "bayes": "The Bayes rule"}),
    Switch("bayes", "b", "True Bayes boundary", "View", **_DATA),
    Switch("errors", "er", "Mark errors", "View"),
    Switch("tails", "tp", "Mark tail points", "View"),
    Switch("compressed", "z", "Compressed axes (asinh)", "View"),
    Slider("tail_share", "t", "Share of rows in the tail", "View", 0.01, 0.5, 0.01, "%",
           help="Tail recall is scored on this share of each class: its farthest held-out rows."),
)
# fmt: on
CONTROLS: dict[str, Control] = {control.name: control for control in _TABLE}
SLIDERS = {control.name: control for control in _TABLE if isinstance(control, Slider)}
