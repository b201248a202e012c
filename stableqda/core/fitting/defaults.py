"""What a spec's open settings mean on a table of a given shape."""

from dataclasses import replace

from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec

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
    """The spec with its scatter chosen, and with the estimator that this kind of model uses."""
    scatter = spec.scatter
    if scatter == "auto":
        scatter = "factor" if is_wide(numbers) and not _has_own_remedy(spec, numbers) else "full"
    if not has_numbers:
        return replace(spec, scatter=scatter, estimator="sample", skew=False)
    by_likelihood = "sample" if spec.likelihood == "gaussian" else "mle"
    if scatter != "full":
        # Too few rows to tell a slant, or the number of clusters, from chance.
        components = 1 if spec.components == "auto" else spec.components
        estimator = by_likelihood if spec.estimator in ("auto", "rule") else spec.estimator
        return replace(
            spec, scatter=scatter, estimator=estimator, components=components, skew=False
        )
    if spec.components != 1 or spec.skew:
        return replace(spec, scatter=scatter, estimator="mle")
    return spec if spec.scatter == scatter else replace(spec, scatter=scatter)


def _has_own_remedy(spec: Spec, numbers: LabelledRows) -> bool:
    """Whether the spec asks for a shrunken or ridged full scatter, and the table can afford one."""
    shrunken = spec.estimator not in ("sample", "auto") or spec.pooling * spec.shrinkage > 0
    return shrunken and numbers.X.shape[1] <= MOST_COLUMNS_FOR_A_RIDGE
