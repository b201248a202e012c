"""Parquet files, whose columns already have names and types."""

from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.cells import tidy
from stableqda.tables.decimal_mark import guess_decimal_mark
from stableqda.tables.grid import Grid
from stableqda.tables.names import ROW_NAMES
from stableqda.tables.phrases import named


def read_parquet(data: bytes, decimal: str | None) -> Grid:
    try:
        table, skipped = _read_within_limits(data)
        columns = [as_numbers_or_text(column) for column in table.columns]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("The Parquet file is damaged or cut short. Save it again.") from error
    names = [
        ROW_NAMES if name.startswith("__index_level_") else tidy(name)
        for name in table.column_names
    ]
    notes = [f"Dropped {named(skipped)}: lists and records cannot be used."] if skipped else []
    lines = np.arange(1, table.num_rows + 1)
    return Grid(names, columns, lines, guess_decimal_mark(columns, None, decimal), notes)


def _read_within_limits(data: bytes) -> tuple[pa.Table, list[str]]:
    metadata = pq.read_metadata(pa.BufferReader(data))
    limits.check_rows(metadata.num_rows)
    schema = metadata.schema.to_arrow_schema()
    limits.check_columns(len(schema))
    stored = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    limits.check_size(stored, unpacked=True)
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    skipped = [name for name in schema.names if name not in flat]
    if not flat:
        raise InputError("The Parquet file has only nested columns. Save it with plain ones.")
    # Repeated values are stored once, so the stored size says little about the size in memory.
    size = 8 * metadata.num_rows * len(flat)
    limits.check_size(size, unpacked=True)
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=flat)
    table = file.read(columns=list(dict.fromkeys(flat)))
    for column in table.columns:
        for chunk in column.chunks if pa.types.is_dictionary(column.type) else ():
            lengths = pc.binary_length(chunk.dictionary.cast(pa.large_binary()))
            size += pc.sum(lengths.take(chunk.indices)).as_py() or 0
            limits.check_size(size, unpacked=True)
    return table, skipped


def as_numbers_or_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A typed column as a grid holds it."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return as_numbers_or_text(column.cast(kind.value_type))
    if isinstance(kind, pa.BaseExtensionType):
        return as_numbers_or_text(column.cast(kind.storage_type))
    has_fractions = pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and kind.scale)
    if pa.types.is_integer(kind) or has_fractions:
        return column
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "True", "False")
    try:
        return column.cast(pa.string())
    except pa.ArrowInvalid:  # bytes that are no text
        cells = [cell and _spell_bytes(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())


def _spell_bytes(cell: bytes) -> str:
    return str(UUID(bytes=cell)) if len(cell) == 16 else f"0x{cell.hex()}"
