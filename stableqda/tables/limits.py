"""The largest table that is accepted, and the refusals past it."""

from stableqda.errors import InputError

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 25_000
MAX_CLASSES = 100
_BYTES_A_CELL = 8
MAX_CELLS = MAX_BYTES // _BYTES_A_CELL


def check_size(n_bytes: int, unpacked: bool = False) -> None:
    if n_bytes > MAX_BYTES:
        raise InputError(
            f"The file {'expands to' if unpacked else 'is'} more than the limit of "
            f"{MAX_BYTES // 2**20} MB. Save a sample of its rows, or fewer columns."
        )


def check_rows(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(
            f"The table has more than the limit of {MAX_ROWS:,} rows. Save a sample of its rows."
        )


def check_columns(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise InputError(
            f"The table has more than the limit of {MAX_COLUMNS:,} columns. Save fewer columns, "
            "with one row for each case."
        )


def check_extent(n_rows: int, n_columns: int) -> None:
    """Refuse a stored table that is small as a file, and too large once it is loaded."""
    check_rows(n_rows)
    check_columns(n_columns)
    check_size(n_rows * n_columns * _BYTES_A_CELL, unpacked=True)
