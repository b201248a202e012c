"""Categories: finding a column's levels, and each row's position among them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats, Ints
from stableqda.tables.cells import NO_LABEL, PLAIN
from stableqda.tables.table import Table

MAX_LEVELS = 100
# "None" and "unknown" are answers like any other.
_NO_CATEGORY = NO_LABEL | {"na", "n/a", "n.a.", "<na>", "nan", "null", "(null)", "\\n", "(blank)"}
_PLAIN = re.compile(PLAIN)
_WHOLE = re.compile(r"(-?[0-9]+)[.,]00?")


def distinct_cells(table: Table, name: str) -> tuple[Ints, list[str]]:
    """Each row's position among a column's different cells, -1 at a gap, and those cells."""
    column = table.frame[name]
    if name in table.typed and column.dtype.kind in "iuf":
        column = pd.Series(table.typed[name]).where(column.notna().to_numpy())
    positions, values = pd.factorize(column)
    cells = [f"{v:.15g}" if isinstance(v, float) else str(v) for v in values.tolist()]
    kept = np.array([cell.lower() not in _NO_CATEGORY for cell in cells], bool)
    if kept.all():
        return positions, cells
    renumbered = np.append(np.where(kept, kept.cumsum() - 1, -1), -1)
    return renumbered[positions], [cell for cell, keep in zip(cells, kept, strict=True) if keep]


def in_reading_order(names: Sequence[str]) -> list[str]:
    """Numbers by value, then text."""

    def value(name: str) -> float:
        plain = _without_zero_decimals(name)
        return float(plain) if _PLAIN.fullmatch(plain) else np.inf

    return sorted(names, key=lambda name: (value(name), name))


def spelling_key(cell: str) -> str:
    """What Male and male, or 1, 1.0 and 1,0, have in common. A and a may be different grades."""
    cell = _without_zero_decimals(cell)
    if len(cell) < 16 and _PLAIN.fullmatch(cell):
        return f"{float(cell):.15g}"
    return cell if len(cell) == 1 else " ".join(cell.casefold().split())


def _without_zero_decimals(cell: str) -> str:
    """A column of codes with a gap is often saved with decimals. Three may be thousands."""
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell


def levels_of(positions: Ints, cells: list[str]) -> tuple[str, ...]:
    """The commonest categories, each under its commonest spelling."""
    counts = np.bincount(positions[positions >= 0], minlength=len(cells))
    spellings: dict[str, str] = {}
    for position in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        spellings.setdefault(spelling_key(cells[position]), cells[position])
        if len(spellings) == MAX_LEVELS:
            break
    return tuple(in_reading_order(list(spellings.values())))


def level_codes(positions: Ints, cells: list[str], levels: Sequence[str]) -> Floats:
    """Each row's position in `levels`, with NaN for a gap and for any other category."""
    known = {spelling_key(level): float(code) for code, level in enumerate(levels)}
    codes = [known.get(spelling_key(cell), known.get(cell.swapcase(), np.nan)) for cell in cells]
    return np.array([*codes, np.nan])[positions]
