"""How far each row lies from its own class, for the diagnosis and for tail recall."""

import numpy as np

from stableqda.analysis.measures import BANDS
from stableqda.core.arrays import Floats, Ints
from stableqda.core.labelled import LabelledRows
from stableqda.core.memo import memo
from stableqda.core.metrics.tails import distance_bands, remoteness


def measurements(data: LabelledRows) -> LabelledRows:
    """The columns of numbers alone, under their names."""
    X = data.X[:, data.numeric] if data.levels else data.X
    names = tuple(np.array(data.column_names, object)[data.numeric])
    return LabelledRows(X, data.codes, data.classes, names)


@memo
def robust_distances(data: LabelledRows) -> Floats:
    """Squared, and kept with `data`, so that every comparison on it shares them."""
    if not data.numeric.size:
        return np.zeros(len(data))
    return remoteness(measurements(data).X, data.codes)


@memo
def row_bands(data: LabelledRows) -> Ints:
    """Each row's position in BANDS. With no measurements no row is far."""
    if not data.numeric.size:
        return np.zeros(len(data), dtype=np.intp)
    return distance_bands(robust_distances(data), data.codes, list(BANDS.values()))
