"""What Weka's and Orange's files declare about their columns, above the data."""

import re
from itertools import pairwise

from stableqda.errors import InputError
from stableqda.tables.cells import tidy
from stableqda.tables.dialect import Row

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{?)""")
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|time|text|(\S+ )+\S+")
_ORANGE_NOT_NOMINAL = {"", "c", "s", "t", "continuous", "string", "time", "text"}
_ORANGE_FLAG = re.compile(r"(class|meta|ignore|weight|[cmiw]|\S+=\S+| )*")


def weka_declarations(rows: list[Row]) -> tuple[Row, frozenset[str]]:
    """The names in the @attribute lines of ARFF and KEEL files, and those that are nominal."""
    found = filter(None, (_ATTRIBUTE.match(" ".join(row)) for row in rows))
    declared = [(tidy(match[1].strip("'\"")), match[2]) for match in found]
    return [name for name, _ in declared], frozenset(name for name, brace in declared if brace)


def refuse_sparse_arff(rows: list[Row]) -> None:
    data = (row for above, row in pairwise(rows) if above[0].lower() == "@data")
    if next(data, [""])[0].startswith("{"):
        raise InputError(
            "The file is sparse ARFF, which leaves out its zeros. Save it as CSV, or as plain "
            "ARFF with Weka's SparseToNonSparse filter."
        )


def orange_declarations(rows: list[Row]) -> tuple[int, frozenset[str]]:
    """How many rows Orange's header of names, types and flags takes, and the nominal columns."""
    if len(rows) < 4:
        return 0, frozenset()
    names, types, flags = rows[:3]
    declared = all(map(_ORANGE_TYPE.fullmatch, types)) and all(map(_ORANGE_FLAG.fullmatch, flags))
    spelled = {"class", "meta"} & set(flags) or {"continuous", "discrete"} & set(types)
    if not (declared and spelled):
        return 0, frozenset()
    kinds = zip(names, types, strict=False)
    return 3, frozenset(tidy(name) for name, kind in kinds if kind not in _ORANGE_NOT_NOMINAL)
