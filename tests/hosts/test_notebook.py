import json
import re

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from stableqda import LDA, InputError, explore, load_dataset
from stableqda.live import LiveState, Settings, to_link


def asked(view, monkeypatch, **request):
    """The widget's answer to a message from the browser."""
    sent = []
    monkeypatch.setattr(view, "send", sent.append)
    request = {"link": "", "changes": [], "aspect": 1.0, "hold": False} | request
    view._answer(view, {"id": 1, "request": request}, [])
    (message,) = sent
    return json.loads(message["reply"])["answer"]


def test_a_link_gives_the_dashboards_numbers(monkeypatch):
    settings = Settings(tail=1.1, seed=7)
    view = explore(link=f" http://localhost:8501/?{to_link(settings)}&embed=true#top")
    expected = LiveState(settings).answer({"link": "", "changes": [], "aspect": 1, "hold": False})
    assert view.settings == settings
    assert asked(view, monkeypatch)["cards"] == json.loads(json.dumps(expected["cards"]))


def test_python_follows_the_controls_and_the_view_follows_python(monkeypatch):
    view, seen = explore(), []
    view.observe(lambda change: seen.append(change.new), "link")
    asked(view, monkeypatch, changes=[{"do": "set", "name": "tail", "k": 0, "value": 1.2}])
    assert view.settings.tail == 1.2 and seen == [to_link(Settings(tail=1.2))]
    sent = []
    monkeypatch.setattr(view, "send", sent.append)
    view.set(pooling=0.2)
    assert sent == [{"open": to_link(Settings(tail=1.2, pooling=0.2))}]
    assert view.models["Regularized QDA"].pooling == 0.2


def test_the_models_are_classifiers_of_the_labels_as_given():
    rng = np.random.default_rng(0)
    y = rng.choice([1, 2, 10], 300)
    X = rng.normal(size=(300, 2)) + y[:, None] / 4
    view = explore(X, y)
    ours, theirs = view.models["LDA"], LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert isinstance(ours, LDA) and np.array_equal(view.y, y)
    assert np.array_equal(ours.predict(view.X), theirs.predict(X))
    np.testing.assert_allclose(ours.predict_proba(view.X), theirs.predict_proba(X), atol=0.01)


def test_a_wide_table_is_projected_and_alike_neighbours_are_held_out_together():
    view = explore(*load_dataset("vowel"))
    assert view.X.shape == (990, 2)
    assert "discriminant axes" in view._shown["layout"]["title"]
    assert "blocks" in view._shown["layout"]["title"]


def test_categories_and_gaps_are_taken():
    X, y = load_dataset("default")
    assert len(explore(X[:2000], y[:2000]).X) == 2000
    X = X[["balance", "income"]][:2000].copy()
    X.iloc[:3, 0] = np.nan
    assert "3 with a gap" in explore(X, y[:2000])._shown["layout"]["title"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: explore("v=2"), "link goes by name"),
        (lambda: explore(link="http://localhost:8501/"), "version"),
        (lambda: explore(np.ones((9, 1)), [0, 1, 2] * 3), "two columns"),
        (lambda: explore(np.eye(9), [0, 1]), "9"),
        (lambda: explore().set(alpha=1), "no setting 'alpha'"),
        (lambda: explore().set(tail=3), "Tail index"),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises(InputError, match=re.escape(words)):
        call()
