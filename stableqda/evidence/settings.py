"""What a reader can change about an experiment, and within which limits."""

from dataclasses import dataclass
from typing import NamedTuple

from stableqda.core.spec import check_range
from stableqda.errors import InputError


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
        for name, limits in RANGES.items():
            check_range(name, getattr(self, name), limits.low, limits.high)
            if isinstance(limits.step, int) and not isinstance(getattr(self, name), int):
                raise InputError(f"{name} must be a whole number, not {getattr(self, name)!r}.")
        for name, options in OPTIONS.items():
            if getattr(self, name) not in options:
                raise InputError(f"{name} must be one of {', '.join(options)}.")

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)


class Range(NamedTuple):
    low: float
    high: float
    step: float


# A class always has more rows than features, so Gaussian QDA can always be fitted.
RANGES = {
    "alpha": Range(0.6, 2.0, 0.05),
    "log10_ratio": Range(0.0, 8.0, 0.5),
    "features": Range(1, 30, 1),
    "rows": Range(50, 2000, 50),
    "separation": Range(0.0, 6.0, 0.25),
    "correlation": Range(0.0, 0.95, 0.05),
    "contamination": Range(0.0, 0.4, 0.05),
    "reach": Range(2.0, 100.0, 1.0),
    "seeds": Range(3, 30, 1),
    "first_seed": Range(0, 300, 1),
}
OPTIONS = {
    "outliers": ("scattered", "clumped", "mislabelled"),
    "sets": ("fields", "all"),
    "scoring": ("own", "shuffled"),  # each set's own groups and measure, or rows and their error
}
