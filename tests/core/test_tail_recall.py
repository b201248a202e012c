import numpy as np
import pytest

from stableqda import tail_recall
from stableqda.core.metrics.tails import tail_rows
from stableqda.errors import InputError


def test_counts_by_hand():
    x = np.r_[np.linspace(-1, 1, 18), 50, -60, 100 + np.linspace(-1, 1, 9), 130]
    truth = np.array(["a"] * 20 + ["b"] * 10)
    predicted = np.where(x > 40, "b", "a")
    table = tail_recall(x[:, None], truth, predicted)
    assert table.to_dict("index") == {
        "a": {"recall": 0.5, "correct": 1, "total": 2},
        "b": {"recall": 1.0, "correct": 1, "total": 1},
    }


def test_the_tail_follows_the_shape_of_the_class_and_not_its_units():
    rng = np.random.default_rng(0)
    white = rng.normal(size=(5000, 2))
    X, codes = white @ [[1, 0.95], [0, 0.1]], np.zeros(5000, int)
    rows = tail_rows(X, codes)
    radii = (white**2).sum(axis=1)
    assert rows.sum() == 500
    assert (radii[rows] > np.quantile(radii, 0.9)).mean() > 0.93
    assert (tail_rows(X * [1e6, -1e-3] + 4, codes) == rows).all()


def test_tied_and_tiny_classes_still_have_a_tail():
    X = np.r_[np.zeros((30, 2)), [[1, 1]], np.eye(2)]
    y = np.r_[np.zeros(30), 1, 2, 2]
    assert tail_recall(X, y, y).total.tolist() == [3, 1, 1]


def test_bad_arguments_are_named():
    X, y = np.eye(4), [0, 0, 1, 1]
    with pytest.raises(InputError, match="tail"):
        tail_recall(X, y, y, tail=10)
    with pytest.raises(InputError, match="3 predictions"):
        tail_recall(X, y, y[:3])
