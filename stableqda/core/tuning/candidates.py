"""The models among which `DiscriminantCV` chooses, and which of them a table is offered.

Of a full grid of the settings, these are the ones that won, or nearly, on some table.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from stableqda.core.fitting.components import affordable
from stableqda.core.fitting.defaults import MOST_COLUMNS_FOR_A_RIDGE
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.transforms.indicators import MOST_INDICATORS

# Beyond these, skew and a search for the number of clusters are slow, and gain little.
FEW_COLUMNS, FEW_ROWS = 6, 3000
MANY_COLUMNS = 30  # from so many, a structured scatter may
MOST_CLASSES_FOR_A_MATRIX = 20
FIRST_COMPONENTS = 6
NEARLY = 1.15  # a mixture whose loss is within this factor of the least earns a larger one a try

_NORMAL, _SURROGATE, _LIGHT = ("gaussian", 2.0), ("surrogate", 1.5), ("exact", 1.9)
_FITTED, _STUDENT = ("exact", "fit"), ("surrogate", "auto")


def _each(
    estimator: str,
    pooling: float,
    shrinkage: float,
    *laws: tuple[str, float | str],
    matrix: bool = False,
    **settings: Any,
) -> Iterator[Spec]:
    for law in laws:
        for calibrate in (False, True, "matrix") if matrix and law == _SURROGATE else (False, True):
            yield Spec(*law, estimator, pooling, shrinkage, calibrate=calibrate, **settings)


def _candidates() -> Iterator[Spec]:
    """Simplest first, since the first of equal scores wins."""
    yield from _each("sample", 1.0, 0.0, _NORMAL)
    yield from _each("sample", 1.0, 0.1, _NORMAL, _SURROGATE)
    yield from _each("sample", 0.85, 0.0, _NORMAL, _SURROGATE, matrix=True)
    yield from _each("sample", 0.5, 0.0, _NORMAL, _SURROGATE)
    yield from _each("sample", 0.1, 0.0, _SURROGATE, _LIGHT, matrix=True)
    yield from _each("sample", 0.0, 0.0, _NORMAL)
    yield from _each("standard", 1.0, 0.0, _NORMAL)
    yield from _each("mle", 1.0, 0.0, _FITTED)
    yield from _each("mle", 0.5, 0.3, _SURROGATE, _FITTED)
    yield from _each("mle", 0.0, 0.0, _SURROGATE, _FITTED)
    for scatter in ("diagonal", "factor"):
        yield from _each("sample", 1.0, 0.0, _NORMAL, scatter=scatter)
        yield from _each("mle", 0.5, 0.0, _SURROGATE, scatter=scatter)
    # A little pooling with full shrinkage is a ridge.
    yield from _each("sample", 0.15, 1.0, _LIGHT, symmetrize=True)
    yield from _each("sample", 0.02, 1.0, _SURROGATE, matrix=True, symmetrize=True)
    yield from _each("mle", 0.5, 0.3, _FITTED, symmetrize=True)
    yield from _each("mle", 0.0, 0.0, _SURROGATE, symmetrize=True)
    ranked = "normal-scores"
    yield from _each("standard", 1.0, 0.0, _NORMAL, _SURROGATE, symmetrize=ranked)
    yield from _each("sample", 1.0, 0.6, _NORMAL, symmetrize=ranked)
    yield from _each("standard", 0.5, 0.0, _NORMAL, _SURROGATE, symmetrize=ranked)
    yield from _each("sample", 0.5, 0.3, _NORMAL, _SURROGATE, symmetrize=ranked)
    yield from _each("sample", 0.02, 1.0, _SURROGATE, matrix=True, symmetrize=ranked)
    yield from _each("sample", 0.5, 0.3, _NORMAL, symmetrize=ranked, categories="shares")
    yield from _each("sample", 1.0, 0.0, _NORMAL, symmetrize=ranked, scatter="factor")
    yield from _each("mle", 0.0, 0.0, _STUDENT, skew=True)
    yield from _each("mle", 0.0, 0.0, _STUDENT, components="auto")
    yield from _each("mle", 0.1, 0.1, _STUDENT, components=FIRST_COMPONENTS)
    yield from _each(
        "sample", 0.1, 0.1, _STUDENT, components=FIRST_COMPONENTS, symmetrize=ranked,
        categories="shares",
    )  # fmt: skip
    for count in (FIRST_COMPONENTS, 16, 32):
        for symmetrize in (False, ranked):
            yield from _each("sample", 0.1, 0.1, _STUDENT, components=count, symmetrize=symmetrize)


def _with_indicators(spec: Spec) -> Spec:
    """Indicators let categories go together with other columns, and so beat independent shares."""
    return replace(spec, categories="indicators") if spec.categories == "auto" else spec


CANDIDATES = tuple(map(_with_indicators, _candidates()))


def suits(spec: Spec, rows: LabelledRows) -> bool:
    n, p = rows.sizes.sum(), len(rows.numeric)
    if spec.categories == "indicators":
        p += sum(min(len(names) - 1, MOST_INDICATORS) for names in rows.levels.values())
    # With two classes, two slopes already say all that four can.
    if spec.calibrate == "matrix" and not 2 < len(rows.classes) <= MOST_CLASSES_FOR_A_MATRIX:
        return False
    if spec.categories == "shares" and not rows.levels:
        return False
    # Many indicators are mostly ties, on which the iterative fits are slow and degenerate.
    by_iteration = spec.estimator == "mle" or spec.components != 1
    if by_iteration and p - len(rows.numeric) > MANY_COLUMNS:
        return False
    if spec.scatter != "auto":
        return p >= min(MANY_COLUMNS, n)
    if spec.skew or spec.components == "auto":
        return p <= FEW_COLUMNS and not rows.levels and p < n and len(rows) <= FEW_ROWS
    if p > MOST_COLUMNS_FOR_A_RIDGE:
        return False
    if spec.components != 1:
        wanted = max(FIRST_COMPONENTS, rung(spec))
        return affordable(wanted, int(rows.sizes.max()), p) > wanted / 2
    # With more columns than rows, the others are singular, or slow and no better.
    return n > p or spec.estimator == "standard" or spec.pooling * spec.shrinkage > 0


def rung(spec: Spec) -> int:
    """Candidates are tried rung by rung. The larger mixtures, which are slow, come after 0."""
    many = isinstance(spec.components, int) and spec.components > FIRST_COMPONENTS
    return int(spec.components) if many else 0


def is_promising(spec: Spec, losses: Mapping[Spec, float]) -> bool:
    """Whether, by the `losses` so far, the largest mixture of the same columns is near the best."""
    if not rung(spec):
        return True
    mixtures = [each for each in losses if each.components not in (1, "auto")]
    last = max(map(rung, mixtures), default=0)
    alike = [each for each in mixtures if (rung(each), each.symmetrize) == (last, spec.symmetrize)]
    limit = min(losses.values(), default=0) * (1 if last else NEARLY)
    return any(losses[each] <= limit for each in alike)
