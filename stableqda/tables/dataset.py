"""From a table to a classification problem: suggest a label and features, and prepare them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.errors import InputError
from stableqda.tables.cells import MISSING, NO_LABEL, PLAIN
from stableqda.tables.leaks import class_samples, leak_reason
from stableqda.tables.limits import MAX_CLASSES
from stableqda.tables.names import LABEL_NAME, words_of
from stableqda.tables.phrases import counted, listed, named, quoted
from stableqda.tables.roles import reason_to_set_aside
from stableqda.tables.table import Table


@dataclass(frozen=True)
class Choice:
    """Every column but the label is in exactly one of `features`, `set_aside` and `leaks`."""

    label: str
    positive: str  # the class of interest: the rarest
    features: list[str]
    set_aside: dict[str, str]
    leaks: dict[str, str]
    classes: list[str]


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Floats  # (n, p); NaN is left in under "impute", to be filled inside each fold
    codes: Ints  # (n,) positions in `classes`
    classes: list[str]
    features: list[str]
    label: str
    rows: Ints  # (n,) positions in the table
    missing: dict[str, int]  # by class, the rows that lack a feature
    notes: list[str]


def label_candidates(table: Table) -> list[str]:
    """The columns that can be a label, the likeliest first."""
    names = list(table.frame.columns)
    numeric = set(table.numeric_columns)
    merits = {}
    for position, name in enumerate(names):
        column = table.frame[name]
        if column.iloc[: 3 * MAX_CLASSES].nunique() > MAX_CLASSES:
            continue
        distinct = len(table.typed[name].categories) if name in table.typed else column.nunique()
        if not 2 <= distinct <= min(MAX_CLASSES, max(10, len(column) / 2)):
            continue
        fractions = column.dtype.kind == "f" and bool((column.dropna() % 1).any())
        merits[name] = (
            distinct <= column.count() / 2 and not (fractions and distinct > 10),
            5 * bool(LABEL_NAME.fullmatch(name))
            + 2 * bool({"class", "label", "target"} & set(words_of(name)))
            + 2.5 * (position == len(names) - 1 and distinct <= 20)
            + 0.5 * (position == 0)
            + 2 * (name not in numeric)
            + (distinct == 2) / 2
            - 2 * (distinct > 20)
            - 3 * fractions
            - 5 * column.isna().mean(),
            position,
        )
    return sorted(merits, key=merits.__getitem__, reverse=True)


def suggest(table: Table, label: str | int | None = None) -> Choice:
    """The class of interest and the features for a label, which is guessed if it is not given."""
    if label is None:
        candidates = label_candidates(table)
        if not candidates:
            raise InputError(
                "No column can be the label: each has one value, or too many to be classes (the "
                f"limit is {MAX_CLASSES}). Add a column that holds each row's class; for a "
                "measurement, such as a price, cut it into bands."
            )
        label = candidates[0]
    label = table.column_name(label)
    codes, classes = _classes(table, label)
    counts = np.bincount(codes[codes >= 0])
    named_classes = [k for k, name in enumerate(classes) if name.lower() not in MISSING]
    rarest = min(reversed(named_classes or range(len(classes))), key=lambda k: counts[k])
    samples, numeric = class_samples(codes), set(table.numeric_columns)
    features, set_aside, leaks = [], {}, {}
    for name in table.frame.columns.drop(label):
        if reason := reason_to_set_aside(table, name, name in numeric):
            set_aside[name] = reason
        elif reason := leak_reason(table.numbers(name), samples):
            leaks[name] = reason
        else:
            features.append(name)
    return Choice(label, classes[rarest], features, set_aside, leaks, classes)


def feature_matrix(table: Table, features: Sequence[str | int]) -> Floats:
    """The features of every row, (n, p), with NaN for missing and infinite values."""
    X = np.empty((len(features), len(table.frame)))
    for row, feature in zip(X, features, strict=True):
        row[:] = table.numbers(feature)
        row[np.isinf(row)] = np.nan
    return X.T


def prepare(
    table: Table, label: str | int, features: Sequence[str | int], missing: str = "drop"
) -> Dataset:
    """The rows that have a label and, unless `missing` is "impute", every feature."""
    if missing not in ("drop", "impute"):
        raise InputError('Missing values can be handled by "drop" or "impute".')
    label = table.column_name(label)
    names = list(dict.fromkeys(table.column_name(feature) for feature in features))
    if label in names:
        raise InputError(f"{quoted(label)} is the label. Remove it from the features.")
    if not names:
        raise InputError("There are no features. Choose at least one column of numbers.")
    codes, classes = _classes(table, label)
    X = feature_matrix(table, names)
    absent = np.isnan(X)
    labelled, incomplete = codes >= 0, absent.any(axis=1)
    if empty := [name for name, gaps in zip(names, absent.T, strict=True) if gaps[labelled].all()]:
        raise InputError(f"There are no values in {named(empty)}. Remove it from the features.")

    notes = _label_notes(label, codes, classes)
    lacking = np.bincount(codes[labelled & incomplete], minlength=len(classes))
    if lacking.any():
        by_class = [f"{n:,} of {quoted(c)}" for c, n in zip(classes, lacking, strict=True) if n]
        action = "Dropped" if missing == "drop" else "Values are imputed, inside each fold, for"
        notes.append(
            f"{action} {counted(lacking.sum(), 'row')} with a missing or infinite value: "
            f"{listed(by_class, 10)}."
        )
    rows = np.flatnonzero(labelled & ~incomplete if missing == "drop" else labelled)
    left = np.bincount(codes[rows], minlength=len(classes))
    if not left.all():
        lost = int(left.argmin())
        worst = names[absent[codes == lost].sum(axis=0).argmax()]
        raise InputError(
            f"Every row of class {quoted(classes[lost])} has a missing value, most often in "
            f"{quoted(worst)}. Remove that feature, or impute missing values."
        )
    if len(rows) < len(X):
        X, codes = X[rows], codes[rows]
    counts = dict(zip(classes, lacking.tolist(), strict=True))
    return Dataset(X, codes, classes, names, label, rows, counts, notes)


def _classes(table: Table, label: str) -> tuple[Ints, list[str]]:
    """Each row's class, -1 where it has none, and the classes: numbers by value, then text."""
    typed = table.labels(label)
    classes = sorted(
        (name for name in typed.categories if name.lower() not in NO_LABEL),
        key=lambda name: (float(name) if re.fullmatch(PLAIN, name) else np.inf, name),
    )
    if len(classes) < 2:
        found = f"only the class {quoted(classes[0])}" if classes else "no values"
        raise InputError(
            f"Column {quoted(label)} has {found}. Choose a label with at least two classes."
        )
    positions = [classes.index(name) if name in classes else -1 for name in typed.categories]
    return np.array([*positions, -1], np.intp)[typed.codes], classes


def _label_notes(label: str, codes: Ints, classes: list[str]) -> list[str]:
    notes = []
    if unlabelled := int((codes < 0).sum()):
        notes.append(f"Dropped {counted(unlabelled, 'row')} with no value in {quoted(label)}.")
    counts = dict(zip(classes, np.bincount(codes[codes >= 0]).tolist(), strict=True))
    commonest: dict[str | float, str] = {}
    for name in sorted(classes, key=lambda name: -counts[name]):
        if name.lower() in MISSING and name != "-":
            notes.append(
                f"{quoted(name)} is kept as a class of {counted(counts[name], 'row')}. "
                "If it means that the class is unknown, leave those cells empty."
            )
        key = float(name) if re.fullmatch(PLAIN, name) else name.casefold().rstrip(".")
        twin = commonest.setdefault(key, name)
        if counts[name] < counts[twin]:
            notes.append(
                f"{quoted(name)} ({counted(counts[name], 'row')}) and {quoted(twin)} are separate "
                "classes. If they are one, spell them alike in the file."
            )
    return notes
