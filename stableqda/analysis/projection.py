"""Two dimensions to look at: a good pair of columns, or a discriminant projection."""

from itertools import combinations

import numpy as np

from stableqda.analysis.labelled import Labelled
from stableqda.core.arrays import Floats
from stableqda.core.holdout.folds import thin
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.errors import InputError
from stableqda.threads import serial_blas

SAMPLE_ROWS = 3000
SHORTLIST = 8


def suggested_pair(data: Labelled) -> tuple[int, int]:
    """Of the columns that best part the classes alone, the two that do best together."""
    rows = thin(data.codes, SAMPLE_ROWS)
    X, codes = data.filled()[rows], data.codes[rows]
    equal = (1 / len(data.classes),) * len(data.classes)
    judge = Spec("surrogate", estimator="standard", pooling=0.1, priors=equal)

    def merit(*columns: int) -> float:
        """Balanced accuracy on the sample."""
        try:
            predicted = (
                TrainingSet(LabelledRows.of(X[:, columns], codes)).fit(judge).predict(X[:, columns])
            )
        except InputError:
            return 0.0
        return float(np.mean(np.bincount(codes, predicted == codes) / np.bincount(codes)))

    columns = sorted(range(X.shape[1]), key=merit, reverse=True)
    # A column with few values draws as stripes, so it is taken only for want of others.
    smooth = [j for j in columns if len(np.unique(X[:, j])) > min(20, len(X) / 4)]
    shortlist = (smooth if len(smooth) > 1 else columns)[:SHORTLIST]
    return max(combinations(shortlist, 2), key=lambda pair: merit(*pair))


@serial_blas
def discriminant_projection(data: Labelled) -> tuple[Floats, tuple[str, str]]:
    """(n, 2) coordinates and their names: Fisher's directions, in which the centres differ most.

    Two classes have only one. The second is then the direction in which their spreads differ most.
    """
    X = data.filled()
    training = TrainingSet(LabelledRows.of(X, data.codes))
    pooled = training.fit(Spec(estimator="standard", pooling=1.0)).elliptical.ellipsoids
    if len(pooled.columns.kept) < 2:
        raise InputError("The features vary in only one direction, so there is no plane to show.")
    whiten = np.linalg.inv(np.linalg.cholesky(pooled.scatters[0]))
    middle = pooled.locations.mean(axis=0)
    directions = np.linalg.svd((pooled.locations - middle) @ whiten.T)[2]
    names = ("Discriminant 1", "Discriminant 2")
    if len(data.classes) == 2:
        own = training.fit(Spec(estimator="standard", pooling=0.1)).elliptical.ellipsoids.scatters
        across = directions[1:] @ whiten
        contrasts, axes = np.linalg.eigh(across @ (own[0] - own[1]) @ across.T)
        directions[1] = axes[:, abs(contrasts).argmax()] @ directions[1:]
        names = ("Discriminant", "Direction in which the spreads differ most")
    weights = np.zeros((X.shape[1], 2))
    weights[pooled.columns.kept] = (directions[:2] @ whiten).T
    return X @ weights - middle @ weights[pooled.columns.kept], names
