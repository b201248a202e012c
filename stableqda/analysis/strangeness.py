"""Whether a row is unlike every class, however sure a model is of it."""

import numpy as np

from stableqda.analysis.study import Study
from stableqda.core.arrays import Floats, Ints
from stableqda.core.memo import memo

GAUSSIAN_SHARE = 0.001  # of a Gaussian class's draws, that would lie as far out
OBSERVED_SHARE = 0.01  # of the held-out rows, that do
SAMPLE_ROWS = 2000
_JUDGES = ("Regularized QDA", "LDA")


def strangeness(study: Study, row: int, values: Floats) -> tuple[bool, str]:
    """The answer for this row of the study with these values, and a sentence for it.

    A Gaussian alone would call much of a heavy-tailed or wide table strange, so the row must
    also be farther out than nearly all the other rows.
    """
    name = next((name for name in _JUDGES if name in study.comparison.results), None)
    if name is None or not study.data.numeric.size:
        return False, ""
    # In a fold whose measurements are all constant, there is no distance to compare with.
    if any(fitted.anatomy.elliptical is None for fitted in study.comparison.fitted(name)):
        return False, ""
    model = study.model(name).for_row(row).predictor
    x = model.treated(values[None])
    rows, distances = _usual_distances(study, name)
    beyond = np.mean(distances[rows != row] >= model.fitted.distances(x).min())
    if beyond > OBSERVED_SHARE or model.fitted.typicality(x)[0] > GAUSSIAN_SHARE:
        return False, "The row is no farther from the classes than other rows are."
    others = f"{1 - OBSERVED_SHARE:.0%} of the other rows" if beyond else "any other row tried"
    return True, (
        f"This row is unlike every class: it lies farther from them than {others}. "
        "Do not trust its probabilities."
    )


@memo
def _usual_distances(study: Study, name: str) -> tuple[Ints, Floats]:
    """A sample of the held-out rows, and how far each is from its nearest class."""
    folds = study.comparison.folds
    rows = np.random.default_rng(0).permutation(folds.rows)[:SAMPLE_ROWS]
    distances = np.empty(len(rows))
    for fold in np.unique(folds.number[rows]):
        model, own = study.model(name).in_fold(fold).predictor, folds.number[rows] == fold
        distances[own] = model.fitted.distances(model.treated(study.data.X[rows[own]])).min(axis=1)
    return rows, distances
