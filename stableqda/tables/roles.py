"""Why a column is no feature: an identifier, a date, text, a constant, or mostly missing."""

import re

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.tables.cells import is_number, is_word
from stableqda.tables.names import ROW_NAMES, words_of
from stableqda.tables.phrases import quoted
from stableqda.tables.table import Table

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?i)(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}-\d\d|\d\d?:\d\d(?::[\d.]+)?"
    rf"|(?:\d\d?[- ])?{_MONTH}[-., ]+\d[\d, ]*)(?:[T ].*)?"
)
_DATE_PARTS = {
    (1800, 2200): {"year", "yr", "année", "annee", "jahr", "año"},
    (1, 12): {"month", "mnth", "mois", "monat", "mes"},
    (1, 31): {"day", "jour", "tag", "día", "dia"},
}
_LONG_NUMBER = 100_000
_ALWAYS_IDENTIFIER = {"id", "uid", "uuid", "zip", "zipcode", "postcode", "phone"}
_OFTEN_IDENTIFIER = {"index", "idx", "obs", "no", "nr", "number", "key", "code", "serial"}
_COUNTED_THING = {"row", "rownames", "case", "record", "sample", "subject", "patient", "account"}


def reason_to_set_aside(table: Table, name: str, numeric: bool) -> str | None:
    """None for a column that makes a sound feature."""
    if not numeric:
        return _text_reason(table, name)
    values = table.numbers(name)
    present = values[np.isfinite(values)]
    if not len(present):
        return "empty"
    if present.min() == present.max():
        return "constant"
    words = words_of(name)
    whole = bool((present == np.floor(present)).all())
    if _is_date(words, present, whole):
        return "date or time, or a part of one"
    if whole and (_is_index(table, name) or _is_identifier(name, words, present)):
        return "identifier"
    if words in (["split"], ["fold"], ["train"], ["is", "train"]) and len(set(present)) <= 10:
        return "marks a split into training and test rows"
    if len(present) < len(values) / 2:
        return f"{1 - len(present) / len(values):.0%} of its values are missing"
    return None


def _text_reason(table: Table, name: str) -> str:
    cells = table.frame[name].dropna()
    distinct = cells.nunique()
    if distinct <= 1:
        return "constant" if distinct else "empty"
    sample = [str(cell) for cell in cells.iloc[:: max(1, len(cells) // 200)]]
    if sum(bool(_DATE.fullmatch(cell)) for cell in sample) > 0.8 * len(sample):
        return "date or time"
    words = [cell for cell in sample if is_word(cell)]
    if words and sum(map(is_number, sample)) > len(words):
        return f"numbers mixed with text, such as {quoted(words[0])}"
    if distinct > 0.9 * len(cells):
        return "identifier or free text: nearly every row has its own value"
    return f"text, with {distinct:,} different values"


def _is_date(words: list[str], values: Floats, whole: bool) -> bool:
    low, high = values.min(), values.max()
    if whole and len(words) == 1:
        for (first, last), names in _DATE_PARTS.items():
            if words[0] in names and first <= low and high <= last:
                return True
    if {"timestamp", "datetime"} & set(words) or words[-1:] == ["date"]:
        return True
    # A duration is a measurement; a clock only runs forward.
    return words == ["time"] and len(values) >= 20 and bool((np.diff(values) >= 0).all())


def _is_index(table: Table, name: str) -> bool:
    """Row names from R or pandas, in any order, or the case numbers of a file with no header."""
    if name == ROW_NAMES or re.fullmatch(r"Unnamed: 0(\.\d+)*", name):
        return True
    if name != "column 0":
        return False
    if "column 1" not in table.frame:
        return True  # the one column that the header leaves unnamed
    first, *others = (table.numbers(each)[:1000] for each in table.numeric_columns)
    largest = np.fmax.reduce(abs(np.array(others)), axis=None, initial=0)
    long = np.median(first) > max(_LONG_NUMBER, 100 * largest)
    return bool(long and len(np.unique(first)) >= 0.9 * len(first))


def _is_identifier(name: str, words: list[str], values: Floats) -> bool:
    if words and {words[0], words[-1]} & _ALWAYS_IDENTIFIER:
        return True
    if len(np.unique(values[:1000])) < 0.9 * len(values[:1000]):
        return False
    distinct = np.unique(values)
    if len(distinct) < 0.9 * len(values):
        return False
    if name == "#" or " ".join(words) in _COUNTED_THING | _OFTEN_IDENTIFIER:
        return True
    if len(words) > 1 and words[-1] in _OFTEN_IDENTIFIER - {"index"}:
        return True
    if len(distinct) < len(values):
        return False
    # Measurements that are all different leave gaps, and do not count up row by row.
    counts_up = (np.diff(values) == 1).mean() >= 0.8
    gapless = distinct[-1] - distinct[0] == len(values) - 1
    unnamed = name == "column 0" and distinct[0] >= 0 and distinct[-1] < 3 * len(values)
    if len(values) < 20:
        return bool(gapless and counts_up and distinct[0] in (0, 1))
    return bool(counts_up or gapless or unnamed)
