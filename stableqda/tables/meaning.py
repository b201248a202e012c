"""From a grid of cells to a table: each column converted and named, with notes on both."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.conversion import MANY_ROWS, Converted, convert
from stableqda.tables.grid import Grid
from stableqda.tables.layout import NO_ROWS
from stableqda.tables.names import unique_names
from stableqda.tables.phrases import counted, named
from stableqda.tables.table import Reading, Table


def to_table(grid: Grid, reading: Reading, verbatim: bool) -> Table:
    """If `verbatim`, the table keeps its last row whatever it holds, and every cell's text."""
    if not len(grid.lines):
        raise InputError(NO_ROWS)
    limits.check_rows(len(grid.lines))
    cells: dict[int, pd.api.extensions.ExtensionArray] = {}

    def convert_at(j: int) -> Converted | None:
        parts, gaps = grid.release(j), reading.overrides.get("gaps", ())
        if verbatim:
            cells[j] = pd.array(parts.cast(pa.string()).fill_null(""), dtype="string[pyarrow]")
        return convert(parts, grid.names[j] or f"column {j}", grid.decimal, grid.lines, gaps)

    # Threads pay only when a column takes longer than handing it over.
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        each = pool.map if len(grid.lines) > MANY_ROWS else map
        converted = list(each(convert_at, range(len(grid.names))))

    notes = list(grid.notes)
    # An empty column stays if it has a name, or if names go by position and others follow it.
    last = max((j for j, column in enumerate(converted) if column), default=-1)
    by_position = not any(grid.names)
    kept = [j for j, c in enumerate(converted) if c or grid.names[j] or (by_position and j < last)]
    if len(kept) < len(converted):
        notes.append(f"Dropped {counted(len(converted) - len(kept), 'empty column')} with no name.")
    limits.check_columns(len(kept))
    names, renamed = unique_names([grid.names[j] for j in kept], kept)
    columns = {
        name: converted[j] or Converted(np.full(len(grid.lines), np.nan), remarks=["no values"])
        for name, j in zip(names, kept, strict=True)
    }
    remarks = defaultdict(list)
    for name, column in columns.items():
        for remark in column.remarks:
            remarks[remark].append(name)
    notes += renamed + [f"In {named(where)}: {remark}." for remark, where in remarks.items()]
    table = Table(
        pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        notes,
        reading,
        typed={name: c.typed for name, c in columns.items() if c.typed is not None},
        coded={name: c.coded for name, c in columns.items() if c.coded is not None},
        partly={name: c.partly for name, c in columns.items() if c.partly is not None},
        strays={name: c.strays for name, c in columns.items() if c.strays},
        nominal=grid.nominal & set(names),
        file_lines=grid.lines,
    )
    if not verbatim:
        return _without_totals(table)
    as_typed = {name: cells[j] for name, j in zip(names, kept, strict=True)}
    return replace(table, cells=pd.DataFrame(as_typed, copy=False))


def _without_totals(table: Table) -> Table:
    """Drop a last row that no word marks as totals, but that holds the sums of the others."""
    frame = table.frame
    numeric = (column.to_numpy() for _, column in frame.items() if column.dtype.kind in "if")
    columns = [values for values in islice(numeric, 4) if abs(values[-1]) > 0]
    with np.errstate(all="ignore"):
        sums = sum(
            abs(np.sum(v[:-1], where=v[:-1] == v[:-1]) / v[-1] - 1) < 1e-4
            and np.count_nonzero(v) > 4
            for v in columns
        )
    if sums < 2 or sums < len(columns) - 1:
        return table
    note = f"Skipped line {table.lines[-1]}: it holds the totals of the rows above."
    return replace(
        table,
        frame=frame.iloc[:-1],
        notes=[*table.notes, note],
        typed={name: typed[:-1].remove_unused_categories() for name, typed in table.typed.items()},
        coded={name: numbers[:-1] for name, numbers in table.coded.items()},
        partly={name: numbers[:-1] for name, numbers in table.partly.items()},
        file_lines=table.lines[:-1],
    )
