"""CSV that a spreadsheet opens as data: no name or label can run as a formula."""

import pandas as pd

from stableqda.core.cell_text import without_formula


def _as_text(value: object) -> object:
    return without_formula(value) if isinstance(value, str) else value


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame without its index, with an apostrophe before text that would be a formula."""
    safe = frame.copy(deep=False)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind == "O":
            risky = {v: _as_text(v) for v in column.unique() if _as_text(v) is not v}
            if risky:
                safe.isetitem(position, column.astype(object).replace(risky))
    header = [_as_text(str(name)) for name in frame.columns]
    text = safe.to_csv(index=False, header=header, lineterminator="\r\n")
    # Excel reads accents as UTF-8 only after a byte-order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
