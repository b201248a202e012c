"""How results become a verdict. Every claim is judged by these few rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from stableqda.analysis.intervals import Difference

HOLDS, IN_PART, NOT_REPRODUCED = "Holds", "Holds in part", "Not reproduced"
UNTESTED = "Not tested"
TIE = 0.5  # points of error within which two methods count as equal
NEARLY_ALL = 0.9
NEAR_ENOUGH = 0.75  # of a quoted effect, which came from a generator that we do not have

RULES = (
    f"A test over several cases holds if {NEARLY_ALL:.0%} of them pass, and holds in part if half "
    f"do. A quoted effect holds if ours is at least {NEAR_ENOUGH:.0%} of it, and holds in part if "
    "ours is smaller but clearly above zero. A claim holds if all its tests hold, is not "
    "reproduced if they all fail, and otherwise holds in part."
)


class Check(NamedTuple):
    """One testable part of a claim: what must be so, what was measured, and the outcome."""

    criterion: str
    finding: str
    outcome: str


class Glance(NamedTuple):
    """The two to four figures that a verdict rests on, for a small chart."""

    measure: str
    values: dict[str, float]


@dataclass(frozen=True)
class Verdict:
    """`summary` is the main finding in a line, and `remark` what else the results show."""

    checks: tuple[Check, ...]
    summary: str
    remark: str
    glance: Glance | None = None

    @property
    def outcome(self) -> str:
        outcomes = {check.outcome for check in self.checks}
        return outcomes.pop() if len(outcomes) == 1 else IN_PART


def holds_if(passed: bool) -> str:
    return HOLDS if passed else NOT_REPRODUCED


def check_cases(criterion: str, passed: Iterable[bool], cases: str, detail: str = "") -> Check:
    results = list(passed)
    share = sum(results) / len(results)
    outcome = HOLDS if share >= NEARLY_ALL else IN_PART if share >= 0.5 else NOT_REPRODUCED
    return Check(criterion, f"{sum(results)} of {len(results)} {cases}. {detail}".strip(), outcome)


def size_outcome(effect: Difference, quoted: float) -> str:
    if not effect.low > 0:
        return NOT_REPRODUCED
    return HOLDS if effect.value >= NEAR_ENOUGH * quoted else IN_PART
