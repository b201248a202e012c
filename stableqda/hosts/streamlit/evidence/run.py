"""A claim's experiment as background work, shared by all who ask for the same settings.

Trials use generated or bundled rows alone, never a visitor's own.
"""

from collections.abc import Generator, Iterator
from functools import lru_cache
from itertools import accumulate, chain

import pandas as pd

from stableqda.evidence import Settings
from stableqda.evidence.experiment import PosterClaim, tidy
from stableqda.evidence.summary import FEWEST_SEEDS
from stableqda.evidence.verdicts import Verdict
from stableqda.hosts.jobs import Job, Visitor

REMEMBERED_RUNS = 32
TICK_SECONDS = 0.3


class Run:
    """The trials of one claim at one choice of settings, and their outcomes so far."""

    def __init__(self, claim: PosterClaim, settings: Settings) -> None:
        self.claim = claim
        rounds = claim.rounds(settings)
        self.trials = list(chain(*rounds))
        self.outcomes: list[list[dict]] = []
        self.job = Job(self._steps)
        self._round_ends = list(accumulate(map(len, rounds)))

    def ticks(self, visitor: Visitor) -> Generator[float, None, None]:
        """Wait for the end, yielding the share done a few times a second."""
        self.job.watch(visitor)
        try:
            while not self.job.wait(TICK_SECONDS):
                yield len(self.outcomes) / len(self.trials)
        finally:
            self.job.leave(visitor)

    def results(self) -> pd.DataFrame:
        return tidy(self.outcomes[:])

    def verdict(self) -> Verdict | None:
        """On the whole rounds so far, once there are enough to give an interval."""
        ends = [end for end in self._round_ends if end <= len(self.outcomes)]
        return (
            self.claim.judge(tidy(self.outcomes[: ends[-1]])) if len(ends) >= FEWEST_SEEDS else None
        )

    def _steps(self) -> Iterator[tuple[float, str]]:
        for trial in self.trials[len(self.outcomes) :]:
            self.outcomes.append(trial.run())
            yield len(self.outcomes) / len(self.trials), "the next trial"


shared_run = lru_cache(maxsize=REMEMBERED_RUNS)(Run)
