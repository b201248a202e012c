"""The vowel data, split as in The Elements of Statistical Learning: the test speakers are new."""

from functools import cache

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.fisher import LinearView, linear_view
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
from stableqda.lessons.results import result, table_columns

DATA_SET = "vowel"
FEATURES = tuple(f"x{j}" for j in range(1, 11))
POOLINGS = np.arange(21) / 20


@cache
def rows(part: str) -> LabelledRows:
    """The "train" or the "test" rows."""
    everything = LabelledRows.of(*table_columns(DATA_SET, *FEATURES))
    return everything.subset(np.array(result(f"{DATA_SET}-rows")["columns"]["split"]) == part)


@cache
def axes() -> LinearView:
    """Fisher's discriminant axes, learnt on the training rows."""
    return linear_view(TrainingSet(rows("train")).fit(Spec(pooling=1)))


def projected(part: str, count: int = len(FEATURES)) -> LabelledRows:
    """On the first so many discriminant axes."""
    X, codes, classes = rows(part).X, rows(part).codes, rows(part).classes
    return LabelledRows((X - axes().centre) @ axes().scalings[:, :count], codes, classes)


@cache
def errors_by_axes() -> Floats:
    """LDA's training and test errors, as two rows, on the first 1, 2, ... axes."""
    parts = [(projected("train", n), projected("test", n)) for n in range(1, len(FEATURES) + 1)]
    return np.transpose([_errors(TrainingSet(train), test, 1) for train, test in parts])


@cache
def errors_by_pooling() -> Floats:
    """The training and test errors, as two rows, at each of `POOLINGS`."""
    training = TrainingSet(rows("train"))
    return np.transpose([_errors(training, rows("test"), pooling) for pooling in POOLINGS])


def _errors(training: TrainingSet, test: LabelledRows, pooling: float) -> list[float]:
    model = training.fit(Spec(pooling=pooling))
    return [np.mean(model.predict(part.X) != part.codes) for part in (training.rows, test)]
