"""The roles that a column can have, and the user's changes to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from stableqda.errors import InputError
from stableqda.tables.phrases import listed, quoted
from stableqda.tables.table import Table

LABEL = "label"
MEASUREMENT = "measurement"
CATEGORY = "category"
IDENTIFIER = "identifier"
GROUP = "group"
SPLIT = "split"
LEFT_OUT = "left out"
ROLES = (LABEL, MEASUREMENT, CATEGORY, IDENTIFIER, GROUP, SPLIT, LEFT_OUT)
FEATURES = (MEASUREMENT, CATEGORY)

# {"roles": {column: role}, "gap_codes": {column: [number, ...]}}; either part may be absent.
Overrides = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Column:
    """What a column is used for, and why."""

    name: str
    role: str
    reason: str
    allowed: tuple[str, ...] = ROLES  # the roles that its values permit
    gap_codes: tuple[float, ...] = ()  # numbers that are read as gaps
    doubtful_codes: tuple[float, ...] = ()  # numbers that are kept, but may be gaps
    note: str = ""  # about those codes
    distinct: int = 0
    gaps: int = 0
    numeric: bool = False
    whole: bool = False


def checked_overrides(table: Table, overrides: Overrides | None) -> dict[str, dict[str, Any]]:
    """Both parts of the overrides, under the table's own spelling of each name."""
    overrides = overrides or {}
    if unknown := set(overrides) - {"roles", "gap_codes"}:
        raise InputError(f'Overrides have "roles" and "gap_codes", but no {quoted(min(unknown))}.')
    roles = {table.column_name(name): role for name, role in overrides.get("roles", {}).items()}
    for name, role in roles.items():
        if role not in ROLES:
            raise InputError(
                f"{quoted(str(role))} is no role for {quoted(name)}. Choose {listed(ROLES, 7)}."
            )
    gap_codes = {}
    for name, codes in overrides.get("gap_codes", {}).items():
        if not isinstance(codes, list | tuple) or not all(isinstance(c, Real) for c in codes):
            raise InputError(f"The gap codes of {quoted(str(name))} must be a list of numbers.")
        gap_codes[table.column_name(name)] = sorted({float(code) for code in codes})
    return {"roles": roles, "gap_codes": gap_codes}
