"""The chosen columns as the live view takes them, with the lines that read them in a script."""

from stableqda.core.labelled import LabelledRows
from stableqda.hosts.streamlit.playground.source import Columns
from stableqda.live.plane.trial import TableSource, TableTrial
from stableqda.tables.two_columns import two_columns


def table_trial(columns: Columns) -> TableTrial:
    loaded, data = columns
    X, y, groups, splits = two_columns(loaded.table, data.label, data.features)
    rows = LabelledRows.of(X, y, data.features, groups=groups)
    return TableTrial(rows, splits, source=_source(columns))


def _source(columns: Columns) -> TableSource:
    loaded, data = columns
    if loaded.bundled:
        reader, lines = "load_bundled", f"table = load_bundled({loaded.bundled!r})\n"
    else:
        given = "".join(f", {k}={v!r}" for k, v in loaded.table.reading.overrides.items())
        reader, lines = "read_table", "# Run this beside your file, or give its path here.\n"
        lines += f"table = read_table({loaded.name!r}{given})\n"
    lines += f"X, y, groups, splits = two_columns(table, {data.label!r}, {data.features!r})"
    return TableSource(data.label, (reader, "two_columns"), lines)
