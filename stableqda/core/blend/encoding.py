"""The forms in which the blend's members see a table. No label is used, so all folds share them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Bools, Floats, Ints
from stableqda.core.densities.categorical import level_positions
from stableqda.core.labelled import LabelledRows
from stableqda.core.transforms.normal_scores import NormalScores

Bins = NDArray[np.uint8]

MOST_BINS = 255  # of a column, beside bin 0 for a gap
MOST_EDGES = 1_000_000  # in all columns
MOST_FLAGS = 60  # of one column
MOST_FLAG_VALUES = 10_000_000  # rows x flags
FEWEST_TELLING_GAPS = 10  # with fewer, a gap says nothing about the class
FARTHEST = 1e4  # in spreads


class Encoded(NamedTuple):
    """Rows in each form. Numbers come before categories, and NaN is a value that is not known.

    `scaled` and `normal` are the numbers, in robust units and as normal scores. `flags` say
    which category a row has, and where its gaps are. `unknown` marks the bins that say nothing.
    """

    scaled: Floats
    normal: Floats
    flags: Floats
    bins: Bins
    unknown: Bools

    def take(self, rows: Ints) -> "Encoded":
        forms: list[NDArray] = [form[rows] for form in self]
        return Encoded(*forms)


@dataclass(frozen=True, eq=False)
class Encoding:
    """What was learnt about the columns.

    Attributes
    ----------
    numeric, categorical : the positions of the columns of each kind.
    centres, spreads, normal_scores : of the numeric columns.
    edges : (numeric, bins - 1) the limits of the bins, padded with infinity.
    level_bins : for each categorical column, the bin of each level; 0 if it was not seen.
    telling_gaps : whether a column had so many gaps that they count as a value.
    flag_columns, flag_bins : each flag is raised by one bin of one column.
    """

    numeric: Ints
    categorical: Ints
    centres: Floats
    spreads: Floats
    normal_scores: NormalScores | None
    edges: Floats
    level_bins: tuple[Ints, ...]
    telling_gaps: Bools
    flag_columns: Ints
    flag_bins: Ints

    @classmethod
    def fit(cls, rows: LabelledRows) -> Self:
        varies = np.fmax.reduce(rows.X) > np.fmin.reduce(rows.X)
        telling = np.isnan(rows.X).sum(axis=0) >= FEWEST_TELLING_GAPS
        used = varies | (telling & ~np.isnan(rows.X).all(axis=0))
        numeric, categorical = (each[used[each]] for each in (rows.numeric, rows.categorical))
        telling = telling[np.r_[numeric, categorical]]
        numbers = LabelledRows(rows.X[:, numeric], rows.codes, rows.classes)
        ordered = np.sort(numbers.X.T, axis=1)
        level_bins = tuple(_level_bins(rows.X[:, j], len(rows.levels[j])) for j in categorical)
        flags = [(j, 0) for j in np.flatnonzero(telling).tolist()]
        most = np.clip(MOST_FLAG_VALUES // max(len(rows) * len(categorical), 1), 2, MOST_FLAGS)
        for j, bins in enumerate(level_bins, len(numeric)):
            # Of two levels, one flag says all.
            last = 1 if bins.max() == 2 else min(bins.max(), most)
            flags += [(j, each) for each in range(1, last + 1)]
        return cls(
            numeric,
            categorical,
            *_centres_and_spreads(ordered),
            NormalScores.fit(numbers) if numeric.size else None,
            _edges(ordered),
            level_bins,
            telling,
            *np.array(flags, dtype=np.intp).reshape(-1, 2).T,
        )

    def __call__(self, X: Floats) -> Encoded:
        numbers, n_numeric = np.asarray(X[:, self.numeric], dtype=float), len(self.numeric)
        gaps = np.isnan(numbers)
        by_column = np.zeros((len(self.telling_gaps), len(X)), np.uint8)
        for j, (values, edges) in enumerate(zip(numbers.T, self.edges, strict=True)):
            by_column[j] = edges.searchsorted(values) + 1
        by_column[:n_numeric][gaps.T] = 0
        for j, (column, own) in enumerate(zip(self.categorical, self.level_bins, strict=True)):
            by_column[n_numeric + j] = np.append(own, 0)[level_positions(X[:, column], len(own))]
        bins = np.ascontiguousarray(by_column.T)
        unknown = (bins == 0) & ~self.telling_gaps
        raised = bins[:, self.flag_columns] == self.flag_bins
        flags = np.where(unknown[:, self.flag_columns], np.nan, raised)
        numbers = np.where(gaps & self.telling_gaps[:n_numeric], self.centres, numbers)
        reach = FARTHEST * self.spreads
        numbers = np.clip(numbers, self.centres - reach, self.centres + reach)
        normal = numbers if self.normal_scores is None else self.normal_scores(numbers)
        return Encoded((numbers - self.centres) / self.spreads, normal, flags, bins, unknown)


def principal_axes(centred: Floats, most: int) -> tuple[Floats, Floats]:
    """The largest variances, and their (p, most) axes. Many columns get a randomized search."""
    n, p = centred.shape
    if p <= 3 * most:
        variances, axes = np.linalg.eigh(centred.T @ centred / n)
    else:
        basis = np.random.default_rng(0).standard_normal((p, most + 10)).astype(centred.dtype)
        for _ in range(2):
            basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
        reduced = centred @ basis
        variances, turns = np.linalg.eigh(reduced.T @ reduced / n)
        axes = basis @ turns
    return np.maximum(variances[::-1][:most], 0), axes[:, ::-1][:, :most]


def _centres_and_spreads(ordered: Floats) -> tuple[Floats, Floats]:
    """Medians, and the deviations of the values once the farthest are drawn in."""
    last = (~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1
    places = (last * [0.02, 0.25, 0.5, 0.75, 0.98]).round().astype(int)
    low, first, centres, third, high = np.take_along_axis(ordered, places, axis=1).T[:, :, None]
    offsets = ordered - centres
    drawn_in = np.nanstd(np.clip(offsets, low - centres, high - centres), axis=1)
    spreads = np.where(drawn_in > 0, drawn_in, np.nanstd(offsets, axis=1))
    # Very heavy tails inflate even that, until the bulk of the column would count for nothing.
    quartiles = (third - first)[:, 0]
    spreads = np.where(quartiles > 0, np.minimum(spreads, 3 * quartiles), spreads)
    return centres[:, 0], np.where(spreads > 0, spreads, 1)


def _edges(ordered: Floats) -> Floats:
    """Midway between neighbouring values: between all if they are few, else at even ranks."""
    p, n = ordered.shape
    most = min(MOST_BINS - 1, max(15, MOST_EDGES // max(p, 1)), max(15, n // 2))
    edges = np.full((p, most), np.inf)
    for own, values in zip(edges, ordered, strict=True):
        rises = np.flatnonzero(values[1:] > values[:-1])
        if len(rises) > most:
            # Half by rows and half by distinct values, so that a pile of ties wastes no bins.
            progress = (rises - rises[0]) / (rises[-1] - rises[0]) + np.linspace(0, 1, len(rises))
            wanted = (np.arange(most) + 0.5) * 2 / most
            rises = rises[np.unique(progress.searchsorted(wanted))]
        # Off the middle, where a new row of a rounded column would leave its side to rounding.
        own[: len(rises)] = 0.5001 * values[rises] + 0.4999 * values[rises + 1]
    return edges


def _level_bins(codes: Floats, n_levels: int) -> Ints:
    """From the commonest level on; the rarest of very many share the last bin."""
    counts = np.bincount(level_positions(codes, n_levels), minlength=n_levels + 1)[:-1]
    ranks = np.argsort(-counts, kind="stable").argsort()
    return np.where(counts > 0, np.minimum(ranks + 1, MOST_BINS), 0)
