"""Text for a CSV cell, with an apostrophe in front where a spreadsheet would not leave it alone."""

import re

# Spreadsheets skip leading blanks. A bare signed number, such as the class -1, is harmless.
_FORMULA = re.compile(r"(?![-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r])")
# Leading zeros, more digits than a float holds, and what passes for a date or a power of ten.
_REWRITTEN = re.compile(r"0\d+|\d{16,}|\d+([-/:]\d+){1,2}|\d+[eE]\d+")


def without_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def as_typed(text: str) -> str:
    """Neither run as a formula nor turned into a number: the student 007 stays 007."""
    return f"'{text}" if _REWRITTEN.fullmatch(text) else without_formula(text)
