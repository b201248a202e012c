"""Stata and SPSS files, whose columns have names, types and labels for their values."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.cells import tidy
from stableqda.tables.decimal_mark import guess_decimal_mark
from stableqda.tables.grid import Grid
from stableqda.tables.parquet import as_numbers_or_text

SIGNATURES = {
    "Stata": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
    "SPSS": re.compile(rb"\$FL[23]"),
}


def read_statistical(data: bytes, program: str, decimal: str | None) -> Grid:
    """The cells of a file of one of `SIGNATURES`, with labelled values shown by their labels."""
    import pyreadstat  # slow to import, and only these files need it

    read = pyreadstat.read_dta if program == "Stata" else pyreadstat.read_sav
    try:
        _, about = read(io.BytesIO(data), metadataonly=True)
        limits.check_extent(about.number_rows or 0, len(about.column_names))
        # A compressed file may not say how many rows it has.
        most_rows = min(limits.MAX_ROWS, limits.MAX_CELLS // max(len(about.column_names), 1))
        frame, about = read(io.BytesIO(data), row_limit=most_rows + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"The {program} file is damaged or cut short. Save it again.") from error
    limits.check_extent(*frame.shape)
    labels = about.variable_value_labels
    columns = [_cells(frame[name], labels.get(name, {})) for name in frame]
    nominal = frozenset(tidy(name) for name in frame if about.variable_measure[name] == "nominal")
    lines = np.arange(1, len(frame) + 1)
    mark = guess_decimal_mark(columns, None, decimal)
    return Grid([tidy(name) for name in frame], columns, lines, mark, [], nominal=nominal)


def _cells(values: pd.Series, labels: dict) -> pa.ChunkedArray:
    cells = pa.chunked_array([pa.array(values, from_pandas=True)])
    # Labels on a few values alone, such as the ends of a scale, leave it a column of numbers.
    if labels and values.dropna().isin(list(labels)).all():
        cells = pa.chunked_array([pa.array(values.map(labels), pa.string(), from_pandas=True)])
    return as_numbers_or_text(cells)
