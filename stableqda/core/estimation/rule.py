"""The poster's table, which picks an estimator from the tail index and the determinant ratio."""

from bisect import bisect_right
from typing import NamedTuple

RULE_RATIO_EDGES = (10, 100, 1000)
RULE_ALPHA_LIMITS = (2.0, 1.8, 1.7, 1.6)


class RuleReading(NamedTuple):
    alpha: float
    determinant_ratio: float
    log10_ratio: float
    column: int
    estimator: str


def read_rule(alpha: float, log10_ratio: float) -> RuleReading:
    """`robust` below the column's limit. An unknown (NaN) index gets the default, `standard`."""
    ratio = 10.0**log10_ratio if log10_ratio < 308 else float("inf")
    column = bisect_right(RULE_RATIO_EDGES, ratio)
    estimator = "robust" if alpha < RULE_ALPHA_LIMITS[column] else "standard"
    return RuleReading(alpha, ratio, log10_ratio, column, estimator)
