"""One thread runs every visitor's trials in turn, and remembers them for all.

A visitor has one trial waiting at a time, so work stops when they leave, and a room full of
readers takes one core. Trials use generated or bundled rows alone, never a visitor's own.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache
from itertools import accumulate, chain
from time import monotonic

import pandas as pd

from stableqda.evidence import Settings
from stableqda.evidence.experiment import Claim, Trial, tidy
from stableqda.evidence.summary import FEWEST_SEEDS
from stableqda.evidence.verdicts import Verdict

REMEMBERED_TRIALS = 4096  # over three times those of all the claims at their stated settings
TICK_SECONDS = 0.3

_thread = ThreadPoolExecutor(1, "evidence")
_found: dict[str, Verdict] = {}


@lru_cache(maxsize=REMEMBERED_TRIALS)
def _started(trial: Trial) -> Future[list[dict]]:
    return _thread.submit(trial.run)


def found(claim: Claim) -> Verdict | None:
    """The verdict at the stated settings, once any visitor has run them to the end."""
    return _found.get(claim.key)


class Run:
    def __init__(self, claim: Claim, settings: Settings) -> None:
        self.claim, self.settings = claim, settings
        rounds = claim.rounds(settings)
        self.trials = list(chain(*rounds))
        self.outcomes: list[list[dict]] = []
        self._round_ends = list(accumulate(map(len, rounds)))

    @property
    def finished(self) -> bool:
        return len(self.outcomes) == len(self.trials)

    def ticks(self) -> Iterator[float]:
        """Work to the end, yielding the share done a few times a second."""
        due = monotonic() + TICK_SECONDS
        for trial in self.trials:
            future = _started(trial)
            while not wait([future], max(due - monotonic(), 0)).done:
                yield len(self.outcomes) / len(self.trials)
                due = monotonic() + TICK_SECONDS
            self.outcomes.append(future.result())
        if self.settings == self.claim.defaults and not found(self.claim):
            _found[self.claim.key] = self.claim.judge(self.results())

    def results(self) -> pd.DataFrame:
        return tidy(self.outcomes)

    def verdict(self) -> Verdict | None:
        """On the whole rounds so far, once there are enough to give an interval."""
        ends = [end for end in self._round_ends if end <= len(self.outcomes)]
        return (
            self.claim.judge(tidy(self.outcomes[: ends[-1]])) if len(ends) >= FEWEST_SEEDS else None
        )
