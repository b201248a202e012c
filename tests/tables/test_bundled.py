"""The bundled sets as `load_dataset` gives them, and their licences."""

from pathlib import Path

import pytest
from sklearn import datasets

from stableqda import load_dataset
from stableqda.bundled import BUNDLED
from stableqda.errors import InputError

FOLDER = Path(__file__).parents[2] / "datasets"


def test_iris_is_scikit_learns():
    X, y = load_dataset("iris")
    bunch = datasets.load_iris()
    assert (X.to_numpy() == bunch.data).all()
    assert y.tolist() == bunch.target_names[bunch.target].tolist()


@pytest.mark.parametrize(("name", "column"), [("weekly", "Today"), ("vowel", "speaker")])
def test_columns_that_are_no_features_are_left_out(name, column):
    X, y = load_dataset(name)
    assert column not in X and y.name not in X and len(X) == len(y)


def test_default_has_the_books_counts():
    assert load_dataset("default")[1].value_counts().to_dict() == {"No": 9667, "Yes": 333}


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="magic, weekly"):
        load_dataset("titanic")


def test_every_stored_set_has_a_licence():
    assert all(BUNDLED[path.stem].licence for path in FOLDER.glob("*.csv"))
    assert "Redistributions in binary form" in (FOLDER / "ISLP-LICENSE.txt").read_text()
