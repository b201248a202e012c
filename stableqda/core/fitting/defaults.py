"""What a spec's open settings mean on a table of a given shape."""

from dataclasses import replace

from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import PLAIN_ESTIMATORS, USUAL_ALPHA, Spec

MOST_SCATTER_VALUES = 50_000_000  # in the full scatters of all classes
MOST_COLUMNS_FOR_A_RIDGE = 500
FEW_ROWS_PER_COLUMN = 4


def is_wide(rows: LabelledRows) -> bool:
    """Whether full scatters would all be singular, or too large to hold."""
    n, p = rows.X.shape
    if p < n <= FEW_ROWS_PER_COLUMN * p:
        n = len({row.tobytes() for row in rows.X})  # copies of a row add nothing to the rank
    return p >= n or len(rows.classes) * p * p > MOST_SCATTER_VALUES


def settled(spec: Spec, numbers: LabelledRows, has_numbers: bool) -> Spec:
    """The spec with its scatter chosen, and the other settings as this kind of model uses them."""
    scatter, estimator, components, skew = spec.scatter, spec.estimator, spec.components, spec.skew
    if scatter == "auto":
        scatter = "factor" if is_wide(numbers) and not _has_own_remedy(spec, numbers) else "full"
    by_em = has_numbers and scatter == "full" and spec.is_flexible
    plain = spec.is_gaussian or estimator in PLAIN_ESTIMATORS
    if not has_numbers:
        estimator, skew = "sample", False
    elif scatter != "full":
        # There are too few rows to tell a slant, or the number of clusters, from chance.
        components, skew = 1 if components == "auto" else components, False
        if estimator in ("auto", "rule"):
            estimator = "sample" if plain else "mle"
    elif by_em and (plain or estimator != "auto"):
        estimator = "sample" if plain else "mle"
    alpha = USUAL_ALPHA if spec.alpha == "auto" and not by_em else spec.alpha
    return replace(
        spec, alpha=alpha, estimator=estimator, components=components, skew=skew, scatter=scatter
    )


def _has_own_remedy(spec: Spec, numbers: LabelledRows) -> bool:
    """Whether the spec asks for a shrunken or ridged full scatter, and the table can afford one."""
    shrunken = spec.estimator not in ("sample", "auto") or spec.pooling * spec.shrinkage > 0
    return shrunken and numbers.X.shape[1] <= MOST_COLUMNS_FOR_A_RIDGE
