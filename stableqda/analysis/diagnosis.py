"""How heavy and how skewed the classes' tails are, and what the poster's rule makes of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtri

from stableqda.analysis.labels import labelled_rows
from stableqda.analysis.remote import measurements, robust_distances
from stableqda.core.arrays import Floats, Ints
from stableqda.core.estimation.rule import (
    RULE_ALPHA_LIMITS,
    RULE_RATIO_EDGES,
    RuleReading,
    read_rule,
)
from stableqda.core.estimation.tail_index import (
    FEWEST_ROWS,
    FLOOR,
    at_floor,
    tail_index,
    tail_index_interval,
)
from stableqda.core.labelled import LabelledRows
from stableqda.core.stopping import stop_if_unwanted
from stableqda.core.training import TrainingSet
from stableqda.threads import serial_blas

HEAVY, LIGHT = 1.5, 1.8  # the poster's names for the tail index
SKEWED = 0.3
FAR = 0.01  # a row is far if a Gaussian class would have only this share of rows beyond it
FEWEST_PER_FEATURE = 10  # with fewer rows, fitted distances stray even in a Gaussian class
VALUES_AT_ONCE = 200_000
CURVE_POINTS = 120
RULE_COLUMNS = (
    f"under {RULE_RATIO_EDGES[0]}",
    *(f"{a} to {b:,}" for a, b in zip(RULE_RATIO_EDGES, RULE_RATIO_EDGES[1:], strict=False)),
    f"over {RULE_RATIO_EDGES[-1]:,}",
)


class DistanceCurve(NamedTuple):
    """Some of a class's robust distances, the share of rows beyond each, and a Gaussian's."""

    observed: Floats
    beyond: Floats
    gaussian: Floats
    far_rows: int


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`tails` has a row for each class and measurement: tail_index, low, high, skew, open_below.

    The index is McCulloch's, with a 95% interval, and NaN where it is not estimable. His table ends
    at 0.6: an interval that reaches it is `open_below`, with a `low` of 0. The skew is
    (q95 + q05 - 2 q50) / (q95 - q05), from -1 to 1, since heavy tails have no third moment.
    """

    classes: NDArray
    counts: NDArray
    features: list[str]
    tails: pd.DataFrame
    rule: RuleReading
    curves: list[DistanceCurve]

    @property
    def by_class(self) -> pd.DataFrame:
        """Each class's rows, median index, estimable features and median absolute skew."""
        tails = self.tails.assign(skew=self.tails["skew"].abs()).groupby(level=0, sort=False)
        return (
            tails.agg(
                tail_index=("tail_index", "median"),
                estimable=("tail_index", "count"),
                skew=("skew", "median"),
            )
            .reindex(self.classes)
            .assign(rows=self.counts)
        )

    @property
    def ratio_text(self) -> str:
        ratio, power = self.rule.determinant_ratio, self.rule.log10_ratio
        if np.isnan(power):
            return "n/a"
        return f"{ratio:,.1f}" if power < 4 else f"10^{power:.1f}"

    @property
    def tails_sentence(self) -> str:
        alpha, indices = self.rule.alpha, self.tails["tail_index"]
        if not self.features:
            return "Every feature is a category, so there are no tails to measure."
        if np.isnan(alpha):
            return (
                f"The tail index is not estimable: that takes {FEWEST_ROWS} rows in a class and a "
                "feature with few tied values."
            )
        weight = "heavy" if alpha < HEAVY else "moderately heavy" if alpha <= LIGHT else "light"
        text = f"The typical feature has {weight} tails: index {index_text(alpha)}, "
        text += "where 2 is Gaussian."
        far = sum(curve.far_rows for curve in self.curves)
        if far > max(FEWEST_ROWS, 5 * FAR * self.counts.sum()):
            text += (
                f" Over all features at once, {far / self.counts.sum():.0%} of the rows lie far "
                f"from their class, where a Gaussian would have {FAR:.0%}."
            )
        of = f"of the {len(indices):,} class and feature pairs"
        skewed = int((self.tails["skew"].abs() > SKEWED).sum())
        if indices.isna().mean() > 0.25:
            text += f" The index is not estimable in {indices.isna().sum():,} {of}."
        if skewed > len(indices) / 4:
            text += f" Skew is marked in {skewed:,} {of}."
        return text

    @property
    def rule_sentence(self) -> str:
        rule = self.rule
        if np.isnan(rule.alpha):
            return "With no tail index, the poster's rule falls back on the standard estimator."
        side = "below" if rule.estimator == "robust" else "not below"
        return (
            f"At a determinant ratio of {self.ratio_text} the poster's limit is "
            f"{RULE_ALPHA_LIMITS[rule.column]:.1f}. The tail index, {index_text(rule.alpha)}, "
            f"is {side} it, so the rule picks the {rule.estimator} estimator."
        )

    def __str__(self) -> str:
        return f"{self.tails_sentence}\n{self.rule_sentence}"


def index_text(index: float) -> str:
    return f"{FLOOR} or less" if at_floor(index) else f"{index:.2f}"


def diagnose(X: ArrayLike, y: ArrayLike) -> Diagnosis:
    """Describe the tails of each class. Categories are passed over, and gaps column by column."""
    return diagnose_rows(labelled_rows(X, y))


@serial_blas
def diagnose_rows(data: LabelledRows) -> Diagnosis:
    numbers = measurements(data)
    classes, features, X = np.asarray(data.classes), list(numbers.columns or ()), numbers.X
    tables, curves = [], []
    for rows in data.class_rows():
        columns = _class_tails(X, rows)
        tables.append(columns[:, :4])
        curves.append(_distance_curve(robust_distances(data)[rows], int(columns[:, 4].sum())))
    index = pd.MultiIndex.from_product([classes, features], names=["class", "feature"])
    tails = pd.DataFrame(np.vstack(tables), index, ["tail_index", "low", "high", "skew"])
    tails["open_below"] = tails["low"] == 0
    known = tails["tail_index"].dropna()
    rule = read_rule(float(known.median()) if len(known) else np.nan, _log10_ratio(numbers))
    return Diagnosis(classes, data.counts, features, tails, rule, curves)


def _log10_ratio(numbers: LabelledRows) -> float:
    if not (np.fmin.reduce(numbers.X) < np.fmax.reduce(numbers.X)).any():
        return np.nan
    return TrainingSet(numbers).log10_determinant_ratio()


def _class_tails(X: Floats, rows: Ints) -> Floats:
    """By column: the index, its interval, the skew, and whether the values vary."""
    tails = np.empty((X.shape[1], 5))
    step = max(1, VALUES_AT_ONCE // max(len(rows), 1000))  # an interval takes 1000 resamples
    for start in range(0, X.shape[1], step):
        stop_if_unwanted()
        ordered = np.sort(X.T[start : start + step, rows], axis=1)  # gaps go last
        present = (~np.isnan(ordered)).sum(axis=1)
        for n in np.unique(present):
            alike = np.flatnonzero(present == n)
            tails[start + alike] = _sorted_tails(ordered[alike, :n].T)
    return tails


def _sorted_tails(values: Floats) -> Floats:
    tails = np.full((values.shape[1], 5), np.nan)
    tails[:, 4] = (values[:1] < values[-1:]).any(axis=0)
    if len(values) >= FEWEST_ROWS:
        q05, q50, q95 = values[(np.array([0.05, 0.5, 0.95]) * len(values)).astype(int)]
        np.divide(q95 + q05 - 2 * q50, q95 - q05, out=tails[:, 3], where=q95 > q05)
        tails[:, :3] = np.column_stack([tail_index(values), *tail_index_interval(values)])
    return tails


def _distance_curve(squared: Floats, dimensions: int) -> DistanceCurve:
    """Ranks are spaced evenly through the bulk and geometrically into the tail."""
    n, half = len(squared), CURVE_POINTS // 2
    ranks = np.unique(np.r_[np.geomspace(1, n, half), np.linspace(1, n, half)].round())[::-1]
    beyond = (ranks - 0.5) / n
    observed = np.sqrt(np.sort(squared)[n - ranks.astype(int)])
    shown = observed > 0
    gaussian = np.sqrt(chdtri(max(dimensions, 1), beyond))
    far = squared > chdtri(max(dimensions, 1), FAR)
    far_rows = int(far.sum()) if n >= FEWEST_PER_FEATURE * dimensions else 0
    return DistanceCurve(observed[shown], beyond[shown], gaussian[shown], far_rows)
