"""What one column holds, whatever the label: a measurement, a category, an identifier, a date.

The values decide. A name only settles what the values leave open, such as whether five-digit
numbers are postal codes.
"""

import re

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats
from stableqda.tables.categories import MAX_LEVELS
from stableqda.tables.cells import is_number, is_word
from stableqda.tables.names import ROW_NAMES, Hint, hint_of, words_of
from stableqda.tables.phrases import quoted
from stableqda.tables.roles import CATEGORY, IDENTIFIER, LEFT_OUT, MEASUREMENT, SPLIT
from stableqda.tables.table import Table

Kind = tuple[str, str]  # a role and its reason

TRAINING_WORDS = re.compile(r"(?i)(train(ing)?|learn(ing)?|trn)([ _-]?(set|data))?")
TEST_WORDS = re.compile(r"(?i)(test(ing)?|tst|hold[ _-]?out|held[ _-]?out)([ _-]?(set|data))?")
VALIDATION_WORDS = re.compile(r"(?i)(val(id(ation|ate)?)?|dev|eval(uation)?)([ _-]?(set|data))?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?i)(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(?:19|20)\d\d-\d\d|\d\d?:\d\d(?::[\d.]+)?"
    rf"|(?:\d\d?[- ])?{_MONTH}[-., ]+\d[\d, ]*)(?:[T ].*)?"
)
_DATE_PARTS = {
    (1800, 2200): {"year", "yr", "année", "annee", "jahr", "año"},
    (1, 12): {"month", "mnth", "mois", "monat", "mes"},
    (1, 31): {"day", "jour", "tag", "día", "dia"},
}
A_DATE = "date or time"
MIXED = "numbers mixed with text"
_LONG_NUMBER = 100_000
_A_SPLIT = SPLIT, "marks training and test rows"
_FOLDS = LEFT_OUT, "marks a split into folds"


def kind_of_text(name: str, counts: pd.Series, declared: bool) -> Kind:
    """For a column of text, from the number of rows that hold each value, commonest first."""
    distinct, cells = len(counts), int(counts.sum())
    sample = [str(value) for value in counts.index[:: max(1, distinct // 200)]]
    held_out = [v for v in sample if TEST_WORDS.fullmatch(v) or VALIDATION_WORDS.fullmatch(v)]
    training = [value for value in sample if TRAINING_WORDS.fullmatch(value)]
    if held_out and training and len(held_out) + len(training) == distinct:
        return _A_SPLIT
    if hint_of(name) is Hint.SPLIT and distinct <= 10:
        flags = {value.lower() for value in sample} <= {"yes", "no", "y", "n", "t", "f"}
        return _A_SPLIT if flags else _FOLDS
    if not declared and sum(bool(_DATE.fullmatch(v)) for v in sample) > 0.8 * len(sample):
        return LEFT_OUT, A_DATE
    words = [value for value in sample if is_word(value)]
    coded = declared or hint_of(name) in (Hint.IDENTIFIER, Hint.SUBJECT, Hint.POSTAL, Hint.CODE)
    if words and not coded and sum(map(is_number, sample)) > max(len(words), 10):
        return LEFT_OUT, f"{MIXED}, such as {quoted(words[0])}"
    if distinct > 0.9 * cells and cells > 2:
        return IDENTIFIER, "identifier or free text: nearly every row has its own value"
    if distinct > max(cells / 2, 5) or counts.iloc[:MAX_LEVELS].sum() < cells / 2:
        return LEFT_OUT, f"text with {distinct:,} different values, too many for categories"
    return CATEGORY, f"text with {distinct:,} different values"


def kind_of_numbers(
    table: Table, name: str, values: Floats, ordered: Floats, distinct: int, whole: bool
) -> Kind:
    """For a column of numbers. `ordered` has its finite values in ascending order."""
    hint = hint_of(name)
    if _is_date(name, hint, values, ordered, whole):
        return LEFT_OUT, f"{A_DATE}, or a part of one"
    if name in table.nominal:
        return _codes(distinct, len(ordered), "the file declares its values to be categories")
    if not whole:
        return MEASUREMENT, "numbers"
    if hint is Hint.SPLIT and distinct <= 10:
        return _A_SPLIT if distinct == 2 and "fold" not in name.lower() else _FOLDS
    if _is_index(table, name):
        return IDENTIFIER, "identifier: the rows' numbers"
    if ordered[0] < 0:
        return MEASUREMENT, "numbers"
    if distinct >= 0.9 * len(ordered) and hint is not Hint.POSTAL:
        if reason := _why_identifier(name, hint, values, ordered, distinct):
            return IDENTIFIER, f"identifier: {reason}"
    elif reason := _why_codes(hint, ordered, distinct):
        return _codes(distinct, len(ordered), reason)
    return MEASUREMENT, "numbers"


def _codes(distinct: int, rows: int, reason: str) -> Kind:
    if distinct <= min(MAX_LEVELS, max(rows / 2, 5)):
        return CATEGORY, reason
    return LEFT_OUT, f"{reason}, with too many values for categories"


def _is_date(name: str, hint: Hint, values: Floats, ordered: Floats, whole: bool) -> bool:
    low, high = ordered[0], ordered[-1]
    if whole and low > 19_000_000 and high < 21_000_000:
        months, days = ordered // 100 % 100, ordered % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return True
    if hint is not Hint.DATE:
        return False
    words = words_of(name)
    for (first, last), names in _DATE_PARTS.items():
        if words[-1] in names:
            return bool(whole and len(words) == 1 and first <= low and high <= last)
    # A duration or an amount is a measurement; a clock only runs forward.
    runs_forward = len(values) >= 20 and bool((np.diff(values) >= 0).all())
    if words == ["time"] or words[-2:] == ["to", "date"]:
        return runs_forward and words == ["time"]
    # Years, a spreadsheet's day numbers and seconds since 1970 are all far from zero.
    return bool(runs_forward or (low >= 1800 and high < 5 * low))


def _is_index(table: Table, name: str) -> bool:
    """Row names from R or pandas, in any order, or the case numbers of a file with no header."""
    if name == ROW_NAMES or name.startswith("Unnamed: 0"):
        return True
    if name != "column 0":
        return False
    if "column 1" not in table.frame:
        return True  # the one column that the header leaves unnamed
    first, *others = (table.numbers(each)[:1000] for each in table.numeric_columns[:100])
    largest = np.fmax.reduce(abs(np.array(others)), axis=None, initial=0)
    long = np.median(first) > max(_LONG_NUMBER, 100 * largest)
    return bool(long and len(np.unique(first)) >= 0.9 * len(first))


def _digits(number: float) -> int:
    return len(f"{number:.0f}")


def _why_identifier(
    name: str, hint: Hint, values: Floats, ordered: Floats, distinct: int
) -> str | None:
    """For whole numbers that are nearly all different."""
    rows, low, high = len(ordered), ordered[0], ordered[-1]
    if hint in (Hint.IDENTIFIER, Hint.SUBJECT, Hint.SERIAL):
        return "a different whole number in each row, under such a name"
    length = _digits(low) if _digits(low) == _digits(high) else 0
    long_enough = {Hint.FUSED: 4, Hint.CODE: 4, Hint.PHONE: 6, Hint.NONE: 8}.get(hint, np.inf)
    if length >= long_enough and rows >= 10 and (ordered % 10 == 0).mean() < 0.5:
        return f"a different {length}-digit number in each row"
    if hint in (Hint.FUSED, Hint.PHONE) and low > _LONG_NUMBER:
        return "a different long number in each row, under such a name"
    if distinct < rows:
        return None
    # Measurements that are all different leave gaps, and do not count up row by row.
    counts_up = (np.diff(values) == 1).mean() >= 0.8
    gapless = high - low == rows - 1
    unnamed = name == "column 0" and high < 3 * rows
    numbered = counts_up or gapless or unnamed if rows >= 20 else gapless and counts_up and low <= 1
    return "it numbers the rows" if numbered else None


def _why_codes(hint: Hint, ordered: Floats, distinct: int) -> str | None:
    """For whole numbers that repeat."""
    shortest, longest = _digits(ordered[0]), _digits(ordered[-1])
    few = 3 <= distinct <= min(50, len(ordered) / 4)
    if hint is Hint.POSTAL and shortest >= 3:
        return "postal codes"
    if hint is Hint.IDENTIFIER and distinct > 2:
        return "whole numbers under the name of an identifier"
    if hint in (Hint.CODE, Hint.SUBJECT, Hint.POSTAL) and few:
        return "a few whole numbers under the name of a code"
    if hint in (Hint.NONE, Hint.QUANTITY, Hint.DATE):
        if hint is not Hint.NONE or shortest != longest or longest < 5:
            return None
        # Amounts of this size are round, or else seldom repeat.
        unround = (np.unique(ordered) % 5 > 0).mean() > 0.5
        return f"repeated {longest}-digit codes" if (few or longest >= 8) and unround else None
    return f"{longest}-digit codes" if shortest == longest >= 4 else None
