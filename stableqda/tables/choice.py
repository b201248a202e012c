"""Give every column of a table its role: the label, the features, and the rest with reasons."""

from dataclasses import dataclass, replace
from typing import Any

from stableqda.errors import InputError
from stableqda.tables.classes import classes_of, rarest_class
from stableqda.tables.groups import best_identifier, subject_columns
from stableqda.tables.label_guess import label_candidates, label_rivals
from stableqda.tables.leaks import find_leaks
from stableqda.tables.limits import MAX_CLASSES
from stableqda.tables.phrases import quoted
from stableqda.tables.roles import (
    CATEGORY,
    FEATURES,
    GROUP,
    LABEL,
    LEFT_OUT,
    MEASUREMENT,
    SPLIT,
    Column,
    Overrides,
    checked_overrides,
)
from stableqda.tables.survey import CHOSEN, surveyed
from stableqda.tables.table import Table


@dataclass(frozen=True)
class Choice:
    """The role of every column.

    Each but the label is in exactly one of `features`, `set_aside` and `leaks`.
    """

    label: str
    positive: str  # the class of interest: the rarest
    classes: list[str]
    columns: dict[str, Column]
    leaks: dict[str, str]  # left out because they give away the label, with the reasons
    kept_leaks: dict[str, str]  # the same, but the user made them features
    rivals: list[str]  # if the label was guessed and is a toss-up: the guess, then the others
    identifier: str | None
    overrides: dict[str, dict[str, Any]]

    def having(self, *roles: str) -> list[str]:
        """The columns with one of these roles, in the file's order."""
        return [name for name, column in self.columns.items() if column.role in roles]

    @property
    def features(self) -> list[str]:
        return self.having(*FEATURES)

    @property
    def measurements(self) -> list[str]:
        return self.having(MEASUREMENT)

    @property
    def categories(self) -> list[str]:
        return self.having(CATEGORY)

    @property
    def set_aside(self) -> dict[str, str]:
        """The other columns that are no features, with the reasons."""
        return {
            name: column.reason
            for name, column in self.columns.items()
            if column.role not in (LABEL, *FEATURES) and name not in self.leaks
        }


def suggest(
    table: Table, label: str | int | None = None, overrides: Overrides | None = None
) -> Choice:
    """The role of every column, for a label that is guessed if it is not given.

    `overrides` is `{"roles": {column: role}, "gap_codes": {column: [number, ...]}}`.
    """
    overrides = checked_overrides(table, overrides)
    roles = overrides["roles"]
    if label is None:
        label = next((name for name, role in reversed(roles.items()) if role == LABEL), None)
    label, reason, rivals = _guess(table, roles) if label is None else (label, CHOSEN, [])
    label = table.column_name(label)
    if roles.get(label) in (GROUP, SPLIT):
        raise InputError(f"{quoted(label)} is the label, so it cannot also be the {roles[label]}.")
    codes, classes = classes_of(table, label)
    roles = {name: role for name, role in roles.items() if role != LABEL and name != label}
    columns = surveyed(table, {**overrides, "roles": roles})
    columns[label] = replace(
        columns[label], role=LABEL, reason=reason, gap_codes=(), doubtful_codes=(), note=""
    )

    undecided = {name: c for name, c in columns.items() if name != label and name not in roles}
    role = LEFT_OUT if GROUP in roles.values() else GROUP
    for name, why in subject_columns(table, undecided, codes).items():
        columns[name] = replace(columns[name], role=role, reason=why)
        role = LEFT_OUT
    found = find_leaks(table, list(columns.values()), codes, classes)
    leaks = {name: why for name, why in found.items() if name not in roles}
    for name, why in leaks.items():
        columns[name] = replace(columns[name], role=LEFT_OUT, reason=f"gives away the label: {why}")
    return Choice(
        label=label,
        positive=rarest_class(codes, classes),
        classes=classes,
        columns=columns,
        leaks=leaks,
        kept_leaks={name: why for name, why in found.items() if name in roles},
        rivals=rivals,
        identifier=best_identifier(columns.values(), roles),
        overrides=overrides,
    )


def _guess(table: Table, roles: dict[str, str]) -> tuple[str, str, list[str]]:
    """The likeliest label among the columns that have no role yet, the reason, and its rivals."""
    candidates = [name for name in label_candidates(table) if name not in roles]
    if not candidates:
        raise InputError(
            "No column can be the label: each has one value, or too many to be classes (the "
            f"limit is {MAX_CLASSES}). Add a column that holds each row's class; for a "
            "measurement, such as a price, cut it into bands."
        )
    rivals = label_rivals(table, candidates)
    reason = f"a toss-up with {quoted(rivals[1])}" if rivals else "by its values, name and place"
    return candidates[0], f"guessed: {reason}", rivals
