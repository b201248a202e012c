"""A claim's experiment is a list of small independent trials, each of which gives tidy rows."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple

import pandas as pd
from joblib import Parallel, delayed

from stableqda.evidence.settings import CONTROLS, Settings
from stableqda.evidence.verdicts import Verdict
from stableqda.live.setting_table import Menu, Slider
from stableqda.threads import serial_blas

CREDIT = (
    "Niranjana Ambadi and Eugene Pinsky, “Likelihood over Estimation: Robust Quadratic "
    "Discriminant Analysis for Heavy-Tailed Distributions”, ICML poster"
)
GENERATOR = ("features", "separation", "correlation", "seeds", "first_seed")


class Replicate(NamedTuple):
    function: Callable[..., list[dict]]
    arguments: tuple[Hashable, ...]

    def run(self) -> list[dict]:
        with serial_blas:
            return self.function(*self.arguments)


@dataclass(frozen=True)
class PosterClaim:
    """`says`, `method` and `data` put the claim, the experiment and its rows in words.

    `rounds` lists the trials seed by seed, or set by set. `judge` takes whole rounds.
    """

    key: str
    title: str
    says: str
    method: Callable[[Settings], str]
    data: Callable[[Settings], str]
    rounds: Callable[[Settings], list[list[Replicate]]]
    judge: Callable[[pd.DataFrame], Verdict]
    adjustable: tuple[str, ...]
    defaults: Settings = Settings()

    @property
    def controls(self) -> list[Slider | Menu]:
        return [CONTROLS[name] for name in self.adjustable]

    def run(self, settings: Settings | None = None, n_jobs: int | None = None) -> pd.DataFrame:
        return run_trials(chain(*self.rounds(settings or self.defaults)), n_jobs)


def seed_rounds(
    function: Callable[..., list[dict]], settings: Settings, *grid: tuple[Hashable, ...]
) -> list[list[Replicate]]:
    """`function(settings, seed, *cell)` for each seed and each cell of the grid."""
    cells = list(product(*grid))
    return [
        [Replicate(function, (settings, s, *cell)) for cell in cells] for s in settings.seed_range
    ]


def run_trials(trials: Iterable[Replicate], n_jobs: int | None = None) -> pd.DataFrame:
    return tidy(Parallel(n_jobs)(delayed(trial.run)() for trial in trials))


def tidy(outcomes: Iterable[list[dict]]) -> pd.DataFrame:
    return pd.DataFrame(chain.from_iterable(outcomes))
