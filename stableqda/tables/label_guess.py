"""Guess which column is the label, and say when the guess is a toss-up."""

import re

from stableqda.tables.limits import MAX_CLASSES
from stableqda.tables.names import LABEL_NAME, Hint, hint_of, words_of
from stableqda.tables.roles import FEATURES, SPLIT, Column, checked_overrides
from stableqda.tables.survey import surveyed
from stableqda.tables.table import Table

_OUTCOME = re.compile(
    r"(class|label|target|outcome|response|result|status|decision|diagnos[ie]s|prognosis|species"
    r"|default|attrition|churn|exit|left|leave|fraud|surviv|death|dead|died|deceased|mortality"
    r"|approv|accept|admit|admission|reject|purchas|bought|buy|subscrib|convert|conversion|click"
    r"|cancel|readmit|disease|cancer|malignant|stroke|diabet|chd|sick|fail|fault|defect|spam"
    r"|anomaly|attack|success|pass|won|win|risk|quality|satisf|bankrupt|delinquent|occupancy"
    r"|recurrence|relapse|potab|hired|promot|placed|tomorrow|direction|cultivar|variet|variété)"
    r"(e?d|e?s|e|al|ion|action|ied|ure|ive|ic|y|cy|ility|ted|led|ing|ulent)?"
)
# What describes a case is seldom what is to be predicted, even in the last column.
_ATTRIBUTE = re.compile(
    r"gender|sexe?|sexo|geschlecht|male|female|race|ethnicity|marital|married|education|religion"
    r"|nationality|age|region|country|city|state|geography|weekday|day|month|year|season"
    r"|remarks?|comments?|notes?|batch|site"
)
_TOSS_UP = 2  # a lead in merit smaller than this settles nothing


def label_candidates(table: Table) -> list[str]:
    """The columns that can be a label, the likeliest first."""
    return list(_merits(table))


def label_rivals(table: Table, among: list[str]) -> list[str]:
    """Those of these candidates that are about as likely as the first; none if it stands alone."""
    merits = _merits(table)
    close = [name for name in among if merits[name] > merits[among[0]] - _TOSS_UP]
    return close[:5] if len(close) > 1 else []


def _merits(table: Table) -> dict[str, float]:
    columns = surveyed(table, checked_overrides(table, None))
    rows = len(table.frame)
    usable = [name for name, column in columns.items() if column.distinct > 1]
    merits = {}
    for name, column in reversed(columns.items()):
        # A label is read as typed, so that NA and -9 can be classes.
        classes = len(table.typed[name].categories) if name in table.typed else column.distinct
        if classes == 1 and not column.numeric:
            classes = table.frame[name].nunique()
        if 2 <= classes <= min(MAX_CLASSES, max(10, rows / 2)):
            place = 3 * (name in usable[-1:] and classes <= 30) + 0.5 * (name in usable[:2])
            merits[name] = place + _merit_of_name(name) + _merit_of_values(column, classes, rows)
    return dict(sorted(merits.items(), key=lambda item: -item[1]))


def _merit_of_name(name: str) -> float:
    words = words_of(name)
    if LABEL_NAME.fullmatch(name):
        return 3 if words in (["group"], ["category"]) else 6
    if any(map(_ATTRIBUTE.fullmatch, words)) and not {"class", "label", "target"} & set(words):
        # Unless an outcome is named first, as in "default next month".
        return 3.5 if _OUTCOME.fullmatch(words[0]) else 0 if "next" in words else -5
    if any(map(_OUTCOME.fullmatch, words)):
        return 3.5
    return -4 if hint_of(name) in (Hint.SUBJECT, Hint.IDENTIFIER, Hint.POSTAL) else 0


def _merit_of_values(column: Column, classes: int, rows: int) -> float:
    fractions = column.numeric and not column.whole
    if classes > (rows - column.gaps) / 2 or (fractions and classes > 10) or column.role == SPLIT:
        return -20
    if not column.numeric:
        kind = 1.5 + (classes == 2)
    else:
        kind = -3 if fractions else 1.5 if classes == 2 else 0 if classes <= 5 else -1.5
    doubts = 2 * (classes > 20) + 2 * (column.role not in FEATURES) + 5 * column.gaps / rows
    return kind - doubts
