"""Everything that decides a picture, as one frozen and checked value."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from stableqda.core.spec import check_range
from stableqda.errors import InputError
from stableqda.live.controls import CONTROLS, SLIDERS
from stableqda.live.plane.scenario import Scenario
from stableqda.live.plane.shapes import MOST_ROWS, ClassShape, Cluster
from stableqda.live.setting_table import checked_values

MOST_EDITS = 100
FARTHEST_POINT = 1e15
CLASS_FIELDS = ("size", "skew", "towards")  # what all the clusters of a class share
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
    shelved: tuple[ClassShape, ...] = ()  # these come back when the number of classes goes up
    contamination: float = 0.0
    seed: int = 0
    added: tuple[tuple[int, float, float], ...] = ()
    removed: tuple[tuple[int, int], ...] = ()

    likelihood: str = "surrogate"
    estimator: str = "robust-scaled"
    model_tail: float = 1.5
    tail_source: str = "slider"
    components: str = "1"
    model_skew: bool = False
    gaussian_estimator: str = "sample"
    pooling: float = 0.5
    shrinkage: float = 0.0
    priors: str = "shares"
    chosen_priors: tuple[float, ...] = ()  # in proportion; used when there is one for each class

    layout: str = "panels"
    models: tuple[str, ...] = ("lda", "qda", "rda", "stable")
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
    line: tuple[float, ...] = ()  # along which the densities are charted, as (x, y, x, y)
    line_model: str = "stable"
    line_log: bool = False

    def __post_init__(self) -> None:
        checked = checked_values(PLAIN_CONTROLS, self)
        for count in (len(self.classes), len(self.classes) + len(self.shelved)):
            SLIDERS["count"].checked(count)
        checked["classes"] = tuple(map(_checked_shape, self.classes))
        checked["shelved"] = tuple(map(_checked_shape, self.shelved))
        checked["added"] = tuple((self._class(k), *_point(xy)) for k, *xy in self.added)
        checked["removed"] = tuple((self._class(k), _whole("A row", i)) for k, i in self.removed)
        checked["probe"] = _point(self.probe, 1e300) if len(self.probe) else ()
        ends = (self.line[:2], self.line[2:]) if len(self.line) else ()
        checked["line"] = tuple(value for end in ends for value in _point(end, 1e150))
        for prior in self.chosen_priors:
            check_range("A prior", prior, 1e-9, 1)
        checked["chosen_priors"] = tuple(float(f"{prior:.4g}") for prior in self.chosen_priors)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._check_edits()

    @property
    def scenario(self) -> Scenario:
        """The generated data, without the shelved classes' edits."""
        count = len(self.classes)
        added = tuple(point for point in self.added if point[0] < count)
        removed = tuple(row for row in self.removed if row[0] < count)
        return Scenario(self.tail, self.classes, self.contamination, self.seed, added, removed)

    def _class(self, k: float) -> int:
        return _whole("A point's class", k, len(self.classes) + len(self.shelved))

    def _check_edits(self) -> None:
        if max(len(self.added), len(self.removed)) > MOST_EDITS:
            raise InputError(
                f"A link holds at most {MOST_EDITS} added and {MOST_EDITS} removed points. "
                "Undo some, or remove a few of those that you added."
            )
        shapes = self.classes + self.shelved
        for k in {k for k, _ in self.removed} - {k for k, _, _ in self.added}:
            if all((k, row) in self.removed for row in range(shapes[k].size)):
                raise InputError("Every class must keep at least one training row.")


PLAIN_CONTROLS = tuple(CONTROLS[each.name] for each in fields(Settings) if each.name in CONTROLS)


def _checked_shape(given: tuple) -> ClassShape:
    shape = ClassShape(*given)
    SLIDERS["cluster_count"].checked(len(shape.clusters))
    own = {name: CONTROLS[name].checked(getattr(shape, name)) for name in CLASS_FIELDS}
    return shape._replace(**own).with_clusters(*map(_checked_cluster, shape.clusters))


def _checked_cluster(cluster: Cluster) -> Cluster:
    pairs = zip(Cluster._fields, cluster, strict=True)
    return Cluster(*(CONTROLS[name].checked(value) for name, value in pairs))


def _point(xy: Sequence[float], farthest: float = FARTHEST_POINT) -> tuple:
    if len(xy) != 2:
        raise InputError("A point needs two coordinates.")
    for value in xy:
        check_range("A point's coordinate", value, -farthest, farthest)
    return tuple(float(value) + 0.0 for value in xy)


def _whole(name: str, value: float, count: int = MOST_ROWS) -> int:
    if value not in range(count):
        raise InputError(f"{name} must be a whole number from 0 to {count - 1}, not {value!r}.")
    return int(value)


TABLE_SETTINGS = Settings(estimator="auto")
