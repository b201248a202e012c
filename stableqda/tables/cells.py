"""What one cell can hold: the spellings of numbers and of missing values.

The patterns are in the syntax that Python and Arrow share, so that the layout guess, which
looks at single cells, and the conversion of whole columns agree.
"""

import re
import unicodedata
from collections import Counter

SHEET_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
    | {"#nv", "#wert!", "#zahl!", "#valeur!", "#n/d", "#¡valor!", "#error!"}
)
# Nobody names a class like this, whereas None, NA and - can be classes.
NO_LABEL = SHEET_ERRORS | {"", "?"}
MISSING = NO_LABEL.union(
    ("na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "null", "(null)", "none", "nil", "\\n"),
    (
        "missing",
        "unknown",
        "k.a.",
        "nd",
        "n.d.",
        "n/d",
        "(blank)",
        "??",
        "*",
        ".",
        "..",
        "...",
        "…",
    ),
    ("-", "--", "---", "–", "—"),
)

BLANKS = " \t\r\n\0\u00a0\u2009\u202f\u3000\u200b\ufeff"
GROUP_MARKS = " \u00a0\u2009\u202f'’"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪¢]|EUR|USD|GBP|CHF|JPY|INR|kr\.?|zł|Kč)"
UNIT = f"(?:{_CURRENCY}|[%‰])"
MINUS = "[-−–]"
_GAP = "[ \u00a0\u2009\u202f]*"
EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
PLAIN = rf"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+){EXPONENT}|(?i:inf|infinity))"


def _digits(decimal: str, thousands: str) -> str:
    grouped = (
        rf"[1-9][0-9]{{0,2}}(?:(?:[{thousands}{GROUP_MARKS}][0-9]{{3}})+"
        rf"|(?:[{thousands}][0-9]{{2}})+[{thousands}][0-9]{{3}})"  # as in India: 12,34,567
    )
    return rf"(?:(?:{grouped}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){EXPONENT}"


def _dressed(digits: str) -> str:
    """Digits with at most one sign (-5, 5- or (5)) and a currency or percent sign."""
    before, after = f"(?:{UNIT}{_GAP})?", f"(?:{_GAP}{UNIT})?"
    sign = rf"(?:{MINUS}|\+){_GAP}"
    return (
        rf"(?:(?:{sign}{before}|{before}(?:{sign})?){digits}{after}"
        rf"|{before}\({before}{digits}{after}\){after}|{before}{digits}-{after})"
    )


# By decimal mark. 1.234 and 1,234 match both, with different values.
SPELLING = {".": _dressed(_digits(".", ",")), ",": _dressed(_digits(",", "."))}

# As a spreadsheet's accounting format shows it.
MONEY_ZERO = rf"{_CURRENCY}{_GAP}-|-{_GAP}{_CURRENCY}"

COMMENT = r"#|//|%|```|@(?i:relation|attribute|inputs?|outputs?|data)\b"

_NUMBER = re.compile(f"{PLAIN}|{SPELLING['.']}|{SPELLING[',']}|{MONEY_ZERO}")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Neither a number nor a mark for a missing one."""
    return not is_number(cell) and cell.lower() not in MISSING


def starts_like_comment(cell: str) -> bool:
    return re.match(COMMENT, cell) is not None and cell.lower() not in SHEET_ERRORS


def is_comment(row: list[str]) -> bool:
    """A row such as #12,3.5,4.1 is data that starts with a tag."""
    if not row or not starts_like_comment(row[0]):
        return False
    numbers = sum(map(is_number, row[1:50]))
    if re.match(r"#\S", row[0]):
        return not numbers
    return not (row[0].startswith("#") and numbers > 1 and numbers >= len(row[1:50]) / 2)


def usual_width(rows: list[list[str]]) -> int:
    """The width of the rows that hold most of the cells."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width] * min(width, 8), width))


def tidy(name: str) -> str:
    """A column name on one line, with accents in their usual composed form."""
    return unicodedata.normalize("NFC", " ".join(name.strip(BLANKS).split()))
