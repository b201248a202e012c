"""Means over seeds, with Student's 95% intervals."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from stableqda.analysis.intervals import LEVEL, Difference

FEWEST_SEEDS = 3  # two give an interval too wide to draw


def by_method(results: pd.DataFrame, *levels: str, value: str = "error") -> pd.DataFrame:
    """A column a method and a row for each of `levels` and seed, so that differences are paired."""
    wide = results.pivot(index=[*levels, "seed"], columns="method", values=value)
    return wide[results["method"].unique()]


def interval(values: pd.Series) -> Difference:
    """The mean of one value a seed, and its interval, which is NaN with too few seeds."""
    mean, margin = values.mean(), _margin(values.std(), len(values))
    return Difference(float(mean), float(mean - margin), float(mean + margin))


def intervals(values: pd.Series) -> pd.DataFrame:
    """`value`, `low` and `high` over the seeds, at each of the index's other levels."""
    groups = values.groupby([name for name in values.index.names if name != "seed"], sort=False)
    mean, margin = groups.mean(), _margin(groups.std(), groups.count())
    return pd.DataFrame({"value": mean, "low": mean - margin, "high": mean + margin})


def with_interval(values: pd.Series, unit: str = " points", digits: int = 1) -> str:
    value, low, high = (f"{round(each, digits) + 0:.{digits}f}" for each in interval(values))
    return f"{value}{unit} (95% interval {low} to {high})"


def above_or_below(gap: float, unit: str = " points") -> str:
    """Such as "1.2 points above", so that no sentence says "above by -1.2"."""
    return f"{abs(gap):.1f}{unit} {'below' if round(gap, 1) < 0 else 'above'}"


def gap_with_interval(gaps: pd.Series, unit: str = " points") -> str:
    """The mean gap in the words of `above_or_below`, with its interval in the same direction."""
    sign = -1 if round(gaps.mean(), 1) < 0 else 1
    return with_interval(sign * gaps, f"{unit} {'below' if sign < 0 else 'above'}")


def gains_or_loses(gain: float) -> str:
    return f"{'loses' if round(gain, 1) < 0 else 'gains'} {abs(gain):.1f} points"


def _margin(deviation: float | pd.Series, count: int | pd.Series) -> float | pd.Series:
    freedom = np.where(count >= FEWEST_SEEDS, count - 1, np.nan)
    return stdtrit(freedom, (1 + LEVEL) / 2) * deviation / np.sqrt(count)
