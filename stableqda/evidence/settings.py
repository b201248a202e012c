"""What a reader can change about an experiment, and within which limits."""

from dataclasses import dataclass

from stableqda.errors import InputError
from stableqda.live.setting_table import Menu, Slider


@dataclass(frozen=True)
class Settings:
    """The poster gives `features`, `rows`, `seeds` and `contamination`. The rest are ours."""

    alpha: float = 1.5
    log10_ratio: float = 2.5
    features: int = 10
    rows: int = 500
    separation: float = 2.0
    correlation: float = 0.3
    contamination: float = 0.0
    reach: float = 10.0
    outliers: str = "scattered"
    seeds: int = 15
    first_seed: int = 0
    sets: str = "fields"
    scoring: str = "own"

    def __post_init__(self) -> None:
        for name, control in CONTROLS.items():
            try:
                object.__setattr__(self, name, control.checked(getattr(self, name)))
            except InputError as error:
                raise InputError(f"{name}: {error}") from None

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)


def _slider(name: str, label: str, low: float, high: float, step: float) -> Slider:
    return Slider(name, name, label, "", low, high, step)


def _choice(name: str, label: str, **options: str) -> Menu:
    return Menu(name, name, label, "", options)


# A class always has more rows than features, so Gaussian QDA can always be fitted.
_CONTROLS: tuple[Slider | Menu, ...] = (
    _slider("alpha", "Tail index of the data", 0.6, 2.0, 0.05),
    _slider("log10_ratio", "Determinant ratio, as a power of ten", 0.0, 8.0, 0.5),
    _slider("features", "Features", 1, 30, 1),
    _slider("rows", "Training rows a class", 50, 2000, 50),
    _slider("separation", "Distance between centres", 0.0, 6.0, 0.25),
    _slider("correlation", "Correlation of neighbours", 0.0, 0.95, 0.05),
    _slider("contamination", "Share contaminated", 0.0, 0.4, 0.05),
    _slider("reach", "Reach of the outliers", 2.0, 100.0, 1.0),
    _slider("seeds", "Seeds", 3, 30, 1),
    _slider("first_seed", "First seed", 0, 300, 1),
    _choice(
        "outliers",
        "Kind of outliers",
        scattered="Scattered",
        clumped="Clumped",
        mislabelled="Mislabelled",
    ),
    _choice(
        "sets", "Data sets", fields="Finance, networks and astronomy", all="Those and five more"
    ),
    _choice(
        "scoring",
        "How they are scored",
        own="As each set requires",
        shuffled="By error on shuffled rows, which flatters",
    ),
)
CONTROLS = {control.name: control for control in _CONTROLS}
