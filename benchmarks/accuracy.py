"""Held-out error, log loss and CPU time on whole tables, beside gradient boosting.

    python -m benchmarks.accuracy [FOLDER | tuned-on | held-apart] [--only NAME ...] [--no-cv]

FOLDER holds CSV files whose last column is the class; "tuned-on" and "held-apart" are the two sets
of generated tables. By default the bundled sets are used. Every model gets the same three folds,
which keep groups and copies whole, or follow time.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from benchmarks.generated import HELD_APART, TUNED_ON
from benchmarks.timing import print_table
from stableqda import LDA, QDA, DiscriminantBlend, DiscriminantCV, RegularizedQDA, load_dataset
from stableqda.bundled import BUNDLED, load_bundled
from stableqda.classifiers.frames import encoded, find_categories
from stableqda.classifiers.tuned import Tuned
from stableqda.core.arrays import Ints
from stableqda.core.holdout.copies import copy_groups
from stableqda.core.holdout.folds import Split, joined_groups, stratified_splits, time_splits
from stableqda.errors import InputError

FOLDS = 3
LEAST_ERROR = 0.0025


class Case(NamedTuple):
    """With `ranked`, the error is 1 - ROC AUC, for a table whose error rate means little."""

    name: str
    X: pd.DataFrame
    codes: Ints
    groups: Ints | None
    splits: list[Split]
    ranked: bool


class Result(NamedTuple):
    error: float
    log_loss: float
    seconds: float


def case(name: str, X: pd.DataFrame, y: Any) -> Case:
    entry, codes = BUNDLED.get(name), np.unique(y, return_inverse=True)[1]
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    groups = None
    if entry and entry.group:
        groups = pd.factorize(load_bundled(name).frame[entry.group])[0]
    together = joined_groups(groups, copy_groups(encoded(X, find_categories(X)), codes))
    splits = stratified_splits(codes, FOLDS, groups=together)
    if entry and entry.time_ordered:
        splits = time_splits(codes, FOLDS)
    return Case(name, X, codes, groups, splits, bool(entry and entry.measure == "roc_auc"))


def tables(source: str | None) -> Iterator[tuple[str, pd.DataFrame, Any]]:
    if source is None:
        for name in BUNDLED:
            X, y = load_dataset(name)
            yield name, X, y
    elif source in ("tuned-on", "held-apart"):
        for family in TUNED_ON if source == "tuned-on" else HELD_APART:
            yield family.__name__, *family(np.random.default_rng(0))
    else:
        for path in sorted(Path(source).rglob("*.csv")):
            frame = pd.read_csv(path)
            yield path.stem, frame.iloc[:, :-1], frame.iloc[:, -1]


def result(model: Any, table: Case) -> Result:
    parts, seconds = [], 0.0
    for train, held in table.splits:
        grouped = isinstance(model, Tuned) and table.groups is not None
        options = {"groups": np.asarray(table.groups)[train]} if grouped else {}
        start = time.process_time()
        model.fit(table.X.iloc[train], table.codes[train], **options)
        seconds += time.process_time() - start
        parts.append(np.zeros((len(held), table.codes.max() + 1)))
        parts[-1][:, model.classes_] = model.predict_proba(table.X.iloc[held])
    chances = np.vstack(parts)
    truth = table.codes[np.concatenate([held for _, held in table.splits])]
    error = (chances.argmax(axis=1) != truth).mean()
    if table.ranked:
        error = 1 - roc_auc_score(truth, chances[:, 1])
    log_loss = -np.log(chances[np.arange(len(truth)), truth].clip(1e-15)).mean()
    return Result(max(error, LEAST_ERROR), log_loss, seconds)


def classical_error(table: Case) -> float:
    """The better of LDA and QDA. Where a class is too small for QDA, it is slightly pooled."""
    try:
        quadratic = result(QDA(), table)
    except InputError:
        quadratic = result(RegularizedQDA(0.001), table)
    return min(result(LDA(), table).error, quadratic.error)


def boosting(table: Case) -> Result:
    """The better of the default and early stopping by each measure, and the default's time."""
    usual, stopped = (
        result(HistGradientBoostingClassifier(early_stopping=early, random_state=0), table)
        for early in ("auto", True)
    )
    return Result(*map(min, usual, stopped))._replace(seconds=usual.seconds)


def rows(cases: Iterator[Case], with_cv: bool) -> Iterator[list[str]]:
    ratios = []
    for table in cases:
        classical, theirs = classical_error(table), boosting(table)
        chosen = result(DiscriminantCV(), table) if with_cv else Result(np.nan, np.nan, np.nan)
        ours = result(DiscriminantBlend(), table)
        errors = (classical, chosen.error, ours.error, theirs.error)
        ratios.append([chosen.error / classical, *np.divide(ours, theirs)])
        name = f"{table.name} (1 - AUC)" if table.ranked else table.name
        yield [name, *(f"{100 * e:.2f}" for e in errors), *(f"{r:.2f}" for r in ratios[-1])]
    yield ["geometric mean", "", "", "", "", *(f"{ratio:.2f}" for ratio in gmean(ratios))]


def main() -> None:
    parser = argparse.ArgumentParser(description="Held-out error beside gradient boosting.")
    parser.add_argument("source", nargs="?", help="a folder, 'tuned-on' or 'held-apart'")
    parser.add_argument("--only", nargs="+", help="the tables of these names")
    parser.add_argument("--no-cv", action="store_true", help="leave out DiscriminantCV")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    wanted = (t for t in tables(options.source) if not options.only or t[0] in options.only)
    errors = ["better of LDA, QDA", "`DiscriminantCV`", "`DiscriminantBlend`", "boosting"]
    ratios = ["CV / better", "blend / boosting: error", "log loss", "CPU time"]
    print_table(["error, %", *errors, *ratios], rows((case(*t) for t in wanted), not options.no_cv))


if __name__ == "__main__":
    main()
