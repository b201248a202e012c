"""Everything that decides a picture, as one frozen and checked value."""

from dataclasses import dataclass, fields

from stableqda.core.spec import check_range
from stableqda.errors import InputError
from stableqda.live.controls import CONTROLS, SLIDERS
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.scenario import MOST_ROWS, ClassShape, Scenario

MOST_EDITS = 100
FARTHEST_POINT = 1e15
# What the first screen shows, and what a class starts as when the number of classes goes up.
STARTING_CLASSES = (
    ClassShape(350, -2.6, -1.0, 1.0, 2.6, 60),
    ClassShape(350, 2.6, -1.2, 1.3, 2.0, -40),
    ClassShape(300, 0.4, 2.4, 0.6, 1.8, 0),
    ClassShape(300, -4.5, 3.5, 0.8, 1.5, -30),
    ClassShape(300, 4.5, 3.5, 0.8, 2.0, 60),
)


@dataclass(frozen=True)
class Settings:
    """The plain fields are described in `controls.py`, and the data's fields in `Scenario`."""

    tail: float = 1.5
    classes: tuple[ClassShape, ...] = STARTING_CLASSES[:3]
    contamination: float = 0.0
    seed: int = 0
    added: tuple[tuple[int, float, float], ...] = ()
    removed: tuple[tuple[int, int], ...] = ()

    likelihood: str = "surrogate"
    estimator: str = "robust-scaled"
    model_tail: float = 1.5
    tail_source: str = "slider"
    gaussian_estimator: str = "sample"
    pooling: float = 0.5
    shrinkage: float = 0.0
    priors: str = "shares"
    chosen_priors: tuple[float, ...] = ()  # in proportion; used when there is one for each class

    layout: str = "panels"
    models: tuple[str, ...] = tuple(MODEL_NAMES)
    fill: str = "regions"
    points: str = "training"
    mass: float = 0.0
    against: str = "none"
    bayes: bool = True
    errors: bool = False
    tails: bool = False
    compressed: bool = False
    tail_share: float = 0.1
    probe: tuple[float, ...] = ()  # the point whose terms are shown, as (x, y)

    def __post_init__(self) -> None:
        checked = {name: CONTROLS[name].checked(getattr(self, name)) for name in PLAIN_FIELDS}
        SLIDERS["count"].checked(len(self.classes))
        checked["classes"] = tuple(map(_checked_shape, self.classes))
        checked["added"] = tuple((self._class(k), *_point(xy)) for k, *xy in self.added)
        checked["removed"] = tuple((self._class(k), _whole("A row", i)) for k, i in self.removed)
        checked["probe"] = _point(self.probe, farthest=1e300) if len(self.probe) else ()
        for prior in self.chosen_priors:
            check_range("A prior", prior, 1e-9, 1)
        checked["chosen_priors"] = tuple(float(f"{prior:.4g}") for prior in self.chosen_priors)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._check_edits()

    @property
    def scenario(self) -> Scenario:
        return Scenario(**{field.name: getattr(self, field.name) for field in fields(Scenario)})

    def _class(self, k: float) -> int:
        return _whole("A point's class", k, len(self.classes))

    def _check_edits(self) -> None:
        if max(len(self.added), len(self.removed)) > MOST_EDITS:
            raise InputError(
                f"A link holds at most {MOST_EDITS} added and {MOST_EDITS} removed points. "
                "Undo some, or take a new sample."
            )
        for k in {k for k, _ in self.removed} - {k for k, _, _ in self.added}:
            if not self.scenario.kept(k).size:
                raise InputError("Every class must keep at least one training row.")


PLAIN_FIELDS = tuple(field.name for field in fields(Settings) if field.name in CONTROLS)


def _checked_shape(shape: tuple[float, ...]) -> ClassShape:
    if len(shape) != len(ClassShape._fields):
        raise InputError(f"A class needs these numbers: {', '.join(ClassShape._fields)}.")
    pairs = zip(ClassShape._fields, shape, strict=True)
    return ClassShape(*(CONTROLS[name].checked(value) for name, value in pairs))


def _point(xy: tuple[float, ...] | list[float], farthest: float = FARTHEST_POINT) -> tuple:
    if len(xy) != 2:
        raise InputError("A point needs two coordinates.")
    for value in xy:
        check_range("A point's coordinate", value, -farthest, farthest)
    return tuple(float(value) + 0.0 for value in xy)


def _whole(name: str, value: float, count: int = MOST_ROWS) -> int:
    if value not in range(count):
        raise InputError(f"{name} must be a whole number from 0 to {count - 1}, not {value!r}.")
    return int(value)
