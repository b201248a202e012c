"""The classes in a label column, and what to point out about them."""

import numpy as np

from stableqda.core.arrays import Ints
from stableqda.errors import InputError
from stableqda.tables.categories import in_reading_order, spelling_key
from stableqda.tables.cells import MISSING, NO_LABEL
from stableqda.tables.phrases import counted, quoted
from stableqda.tables.table import Table


def classes_of(table: Table, label: str) -> tuple[Ints, list[str]]:
    """Each row's class, -1 where it has none, and the classes: numbers by value, then text."""
    typed = table.labels(label)
    classes = in_reading_order([name for name in typed.categories if name.lower() not in NO_LABEL])
    if len(classes) < 2:
        found = f"only the class {quoted(classes[0])}" if classes else "no values"
        raise InputError(
            f"Column {quoted(label)} has {found}. Choose a label with at least two classes."
        )
    positions = [classes.index(name) if name in classes else -1 for name in typed.categories]
    return np.array([*positions, -1], np.intp)[typed.codes], classes


def rarest_class(codes: Ints, classes: list[str]) -> str:
    """The class of interest. One that looks like a missing mark is passed over."""
    counts = np.bincount(codes[codes >= 0])
    named = [k for k, name in enumerate(classes) if name.lower() not in MISSING]
    return classes[min(reversed(named or range(len(classes))), key=lambda k: counts[k])]


def label_notes(label: str, codes: Ints, classes: list[str]) -> list[str]:
    """Rows with no class, and classes that look like a gap or like a misspelling of another."""
    notes = []
    if unlabelled := int((codes < 0).sum()):
        notes.append(f"Dropped {counted(unlabelled, 'row')} with no value in {quoted(label)}.")
    counts = dict(zip(classes, np.bincount(codes[codes >= 0]).tolist(), strict=True))
    commonest: dict[str, str] = {}
    for name in sorted(classes, key=lambda name: -counts[name]):
        if name.lower() in MISSING and name != "-":
            notes.append(
                f"{quoted(name)} is kept as a class of {counted(counts[name], 'row')}. "
                "If it means that the class is unknown, leave those cells empty."
            )
        key = spelling_key(name.rstrip(".")).casefold()
        twin = commonest.setdefault(key, name)
        if counts[name] < counts[twin]:
            notes.append(
                f"{quoted(name)} ({counted(counts[name], 'row')}) and {quoted(twin)} are separate "
                "classes. If they are one, spell them alike in the file."
            )
    return notes
