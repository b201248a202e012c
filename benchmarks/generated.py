"""Generated tables whose labels do not follow ellipses: thresholds, rules and ragged classes."""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from stableqda.core.arrays import Floats, Ints

Generated = tuple[pd.DataFrame, Ints]


def thresholds(rng: Generator, n: int = 4000) -> Generated:
    """Any of five rules, each on two or three columns, makes the rare class; 3% are noise."""
    X, C = _measurements(rng, n, 12), _categories(rng, n, [2, 2, 3, 12])
    tests = [x > np.quantile(x, rng.uniform(0.6, 0.9)) for x in X.T[:7]]
    tests += [X[:, 7] < np.quantile(X[:, 7], 0.3), C[:, 0] == 0, C[:, 2] == 1]
    rules = [rng.choice(len(tests), rng.integers(2, 4), replace=False) for _ in range(5)]
    y = np.any([np.all([tests[j] for j in rule], axis=0) for rule in rules], axis=0)
    return _frame(X, C), (y ^ (rng.random(n) < 0.03)).astype(int)


def decision_list(rng: Generator, n: int = 3000) -> Generated:
    """The first of twelve rules on 30 yes-or-no columns that applies gives the label."""
    C = (rng.random((n, 30)) < rng.uniform(0.1, 0.5, 30)).astype(int)
    y = np.zeros(n, dtype=int)
    for rule in range(12):
        y[C[:, rng.choice(16, rng.integers(1, 4), replace=False)].all(axis=1)] = rule % 2
    return _frame(np.empty((n, 0)), C), y


def grading(rng: Generator) -> Generated:
    """Every combination of six ratings, graded by the worse of two summaries and a veto."""
    C = np.array(list(product(*map(range, (5, 4, 3, 3, 3, 4)))))
    worth = [np.sort(rng.random(5))[column] for column in C.T]
    first, second = worth[0] + worth[1] * worth[2], np.maximum(worth[3], worth[4]) + worth[5]
    total = np.minimum(first / first.mean(), second / second.mean()) * (C[:, 2] + C[:, 3] > 0)
    shuffled = np.column_stack([rng.permutation(5)[column] for column in C.T])
    return _frame(np.empty((len(C), 0)), shuffled), _cut(total, [0.45, 0.75, 0.93])


def conjunctions(rng: Generator, n: int = 1200) -> Generated:
    """The label says whether any of seven triples of categories occurs."""
    C = rng.integers(3, size=(n, 10))
    wanted = rng.integers(3, size=10)
    triples = [rng.choice(10, 3, replace=False) for _ in range(7)]
    y = np.any([(C[:, each] == wanted[each]).all(axis=1) for each in triples], axis=0)
    return _frame(np.empty((n, 0)), C), y.astype(int)


def survey(rng: Generator, n: int = 15_000) -> Generated:
    """Noisy log-odds that add steps, bumps, categories and a few pairs. Some cells are empty."""
    X, C = _measurements(rng, n, 6), _categories(rng, n, [2, 5, 7, 15, 40])
    X[:, 0] *= rng.random(n) < 0.15
    ranks = X.argsort(axis=0).argsort(axis=0) / n
    odds = 3 * (ranks[:, 0] > 0.95) + np.sin(5 * ranks[:, 1]) + 2 * ranks[:, 2] - 3
    odds += sum(rng.normal(0, 0.6, 40)[column] for column in C.T)
    odds += 2 * (C[:, 0] == 0) * (ranks[:, 3] > 0.6) - 2 * (C[:, 1] == 1) * ranks[:, 4]
    X[rng.random(n) < 0.1, 2] = np.nan
    return _frame(X, C), (rng.random(n) < expit(1.5 * odds)).astype(int)


def ragged(rng: Generator, n: int = 8000) -> Generated:
    """Five columns; the classes are the level sets of a sum of waves."""
    X = rng.normal(size=(n, 5))
    waves = np.sin(X @ rng.normal(0, 1.0, (5, 12)) + rng.uniform(0, 6, 12)) @ rng.normal(size=12)
    X[:, :2] = np.exp(X[:, :2])
    return _frame(X), _cut(waves + rng.normal(0, 0.2, n), [0.7])


def word_counts(rng: Generator, n: int = 4000) -> Generated:
    """Fifty columns that are mostly zero, from twelve topics of which five make a class."""
    topic = rng.integers(12, size=n)
    rates = np.exp(rng.normal(-2, 1, 50) + rng.normal(0, 1.1, (12, 50)))
    lengths = rng.lognormal(0, 0.8, (n, 1))
    counts = rng.poisson(rates[topic] * lengths * rng.gamma(1, 1, (n, 50)))
    return _frame((counts / lengths).round(2)), (topic < 5).astype(int)


def boxes(rng: Generator, n: int = 5000) -> Generated:
    """Five classes from a random tree of cuts on ten skewed columns; 1% are noise."""
    X, node = _measurements(rng, n, 10), np.zeros(n, dtype=int)
    for _ in range(5):
        side = np.zeros(n, dtype=int)
        for each in np.unique(node):
            values = X[node == each, rng.integers(10)]
            side[node == each] = values > np.quantile(values, rng.uniform(0.2, 0.8))
        node = 2 * node + side
    y = rng.choice(5, 32, p=[0.5, 0.2, 0.1, 0.1, 0.1])[node]
    return _frame(X), np.where(rng.random(n) < 0.01, rng.choice(y, n), y)


def motifs(rng: Generator, n: int = 3000) -> Generated:
    """Fifty columns of four letters; two of three classes favour certain letters in a few."""
    C, y = rng.integers(4, size=(n, 50)), rng.choice(3, n, p=[0.5, 0.25, 0.25])
    for k in (1, 2):
        places = rng.choice(50, 8, replace=False)
        for place, strength in zip(places, np.linspace(1, 0.3, 8), strict=True):
            C[(y == k) & (rng.random(n) < strength), place] = rng.integers(4)
    return _frame(np.empty((n, 0)), C), y


def few_rules(rng: Generator) -> Generated:
    """As `thresholds`, on few rows."""
    return thresholds(rng, 600)


def alarms(rng: Generator, n: int = 10_000) -> Generated:
    """Three rare faults: a product over a limit, a difference under one, a limit for each kind."""
    X, C = _measurements(rng, n, 6), _categories(rng, n, [3])
    power, margin, load = X[:, 0] * X[:, 1], X[:, 3] - X[:, 0], X[:, 4] / (1 + C[:, 0])
    y = (power > np.quantile(power, 0.97)) | (load > np.quantile(load, 0.97))
    y |= (margin < np.quantile(margin, 0.1)) & (X[:, 2] < 2)
    return _frame(X, C), y.astype(int)


def agreements(rng: Generator, n: int = 1000) -> Generated:
    """The label says whether two columns agree, or else two others have certain levels."""
    C = _categories(rng, n, [4, 4, 3, 3, 2, 5, 2, 3])
    y = (C[:, 0] == C[:, 1]) | ((C[:, 2] == 0) & (C[:, 5] > 1))
    return _frame(np.empty((n, 0)), C), (y ^ (rng.random(n) < 0.02)).astype(int)


def ratings(rng: Generator, n: int = 2500) -> Generated:
    """Five ordered classes from a noisy smooth score, in which half of the columns play no part."""
    X = rng.random((n, 10))
    score = 2 * np.sin(4 * X[:, 0] * X[:, 1]) + 6 * (X[:, 2] - 0.4) ** 2 + 2 * X[:, 3] + X[:, 4]
    return _frame(X**2), _cut(score + rng.normal(0, 0.4, n), [0.05, 0.35, 0.75, 0.95])


def chequers(rng: Generator, n: int = 3000) -> Generated:
    """A board of uneven squares in two of eight columns; 5% are noise."""
    X = _measurements(rng, n, 8)
    y = (_cut(X[:, 0], [0.2, 0.5, 0.9]) + _cut(X[:, 1], [0.35, 0.75])) % 2
    return _frame(X), (y ^ (rng.random(n) < 0.05)).astype(int)


def segments(rng: Generator, n: int = 2000) -> Generated:
    """Each level of one category has its own noisy linear rule."""
    X, C = rng.standard_t(4, (n, 7)), _categories(rng, n, [4, 2, 6])
    odds = (X * (rng.normal(size=7) + rng.normal(size=(4, 7)))[C[:, 0]]).sum(axis=1)
    return _frame(X, C), (rng.random(n) < expit(odds + C[:, 1])).astype(int)


# No setting was chosen by a result on these.
HELD_APART = (alarms, agreements, ratings, chequers, segments)
TUNED_ON: tuple[Callable[[Generator], Generated], ...] = (
    thresholds, decision_list, grading, conjunctions, survey, ragged, word_counts, boxes, motifs,
    few_rules,
)  # fmt: skip


def _measurements(rng: Generator, n: int, p: int) -> Floats:
    """Correlated columns: in turn symmetric, skewed, and small counts."""
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 3)) @ rng.normal(0, 0.5, (3, p))
    X[:, 1::3] = np.exp(X[:, 1::3])
    X[:, 2::3] = np.floor(np.exp(X[:, 2::3] / 2 + 0.7))
    return X


def _categories(rng: Generator, n: int, sizes: list[int]) -> Ints:
    return np.column_stack([rng.choice(size, n, p=rng.dirichlet([3] * size)) for size in sizes])


def _cut(values: Floats, shares: list[float]) -> Ints:
    return np.digitize(values, np.quantile(values, shares) + 1e-9)


def _frame(X: Floats, C: Ints | None = None) -> pd.DataFrame:
    columns: dict[str, object] = {f"x{j}": x for j, x in enumerate(X.T)}
    for j, codes in enumerate(() if C is None else C.T):
        columns[f"c{j}"] = pd.Categorical([f"level {code}" for code in codes])
    return pd.DataFrame(columns)
