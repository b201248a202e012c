import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from stableqda import LDA, QDA, DiscriminantBlend, DiscriminantCV, RegularizedQDA, StableQDA
from stableqda.classifiers import selection


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        LDA(),
        QDA(),
        RegularizedQDA(),
        StableQDA(),
        StableQDA("fit", "exact"),
        DiscriminantCV(),
        DiscriminantBlend(),
    ],
    ids=repr,
)
def test_check_estimator(model, monkeypatch):
    # The checks are of the interface, so a sample of the candidates will do.
    monkeypatch.setattr(selection, "CANDIDATES", selection.CANDIDATES[::23])
    results = check_estimator(model, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


def test_search_over_a_pipeline_with_frames_and_text_labels():
    iris = load_iris(as_frame=True)
    X, y = iris.data, iris.target.map(dict(enumerate(iris.target_names)))
    pipeline = make_pipeline(StandardScaler(), RegularizedQDA()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"regularizedqda__pooling": [0, 1]}).fit(X, y)
    assert search.best_score_ > 0.95
    assert search.predict(X[:1]).tolist() == ["setosa"]


def test_a_pickle_holds_the_model_but_not_the_rows(classes):
    X, y = classes(n=3000)
    fitted = StableQDA(likelihood="exact", symmetrize=True, calibrate=True).fit(X, y)
    stored = pickle.dumps(fitted)
    assert len(stored) < 10_000
    assert_allclose(pickle.loads(stored).predict_proba(X), fitted.predict_proba(X))


def test_fitting_leaves_the_rows_untouched(classes):
    X, y = classes()
    X.setflags(write=False)
    assert np.isfinite(StableQDA(symmetrize=True).fit(X, y).scatters_).all()
