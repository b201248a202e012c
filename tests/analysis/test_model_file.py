import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import get_scorer

from stableqda import QDA, Spec, load_model, read_table
from stableqda.analysis import Contender, Decision, Entry, Plan, Study, suggest_settings
from stableqda.analysis.boosting import Boosting
from stableqda.analysis.labels import labelled_rows
from stableqda.analysis.saved_model import final_model
from stableqda.analysis.scoring import score_file
from stableqda.classifiers import model_file
from stableqda.errors import InputError

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize(
    "name", ["LDA", "Stable-QDA", "Recommended", "Logistic regression", "Gradient boosting"]
)
def test_the_file_the_page_and_python_agree(churn, customers, name):
    saved = final_model(churn, churn.model(name), Decision("costs", miss=4))
    loaded, frame = load_model(saved.to_bytes()), pd.read_csv(customers)
    scored = score_file(saved, customers).frame
    pd.testing.assert_frame_equal(score_file(loaded, customers).frame, scored)
    np.testing.assert_allclose(loaded.predict_proba(frame)[:, 1], scored["probability of yes"])
    assert loaded.predict(frame).tolist() == scored["predicted class"].tolist()
    assert (loaded.predict(frame) == "yes").sum() > (scored["probability of yes"] > 0.5).sum()
    assert get_scorer("roc_auc")(loaded, frame, frame["churn"]) > 0.85
    assert b"C00" not in saved.to_bytes()


@pytest.mark.parametrize(
    "spec",
    [
        Spec("exact", "fit", "mle", symmetrize=True, calibrate=True),
        Spec("surrogate", components=2, skew=True, symmetrize="normal-scores"),
        Spec(scatter="factor", categories="indicators"),
        Spec(scatter="diagonal"),
    ],
)
def test_every_kind_of_density_can_be_saved(churn, spec):
    changed = churn.what_if(Entry("mine", spec), Plan()).run()
    saved = final_model(churn, Contender(changed, "mine"))
    found = load_model(saved.to_bytes()).scores(churn.data.X)
    np.testing.assert_allclose(found, saved.scores(churn.data.X), rtol=1e-10)


@pytest.mark.parametrize("name", ["QDA", "Recommended", "Logistic regression", "Gradient boosting"])
def test_no_cell_costs_a_row_its_prediction(churn, name):
    lines = [
        "calls,spend,noise,contract",
        "1e308,-1e308,inf,weekly",
        ",,,",
        "1,2,3,MONTHLY",
        "x,2,3,",
    ]
    scored = score_file(final_model(churn, churn.model(name)), "\n".join(lines).encode())
    totals = scored.frame["probability of no"] + scored.frame["probability of yes"]
    np.testing.assert_allclose(totals, np.ones(4))
    assert scored.frame["values filled in"].tolist() == [2, 4, 0, 2]


def test_another_decision_refits_nothing(churn, request):
    final_model(churn, churn.model("LDA"))
    request.getfixturevalue("no_fitting")
    assert final_model(churn, churn.model("LDA"), Decision.at_probability(0.2)).cut < 0


def test_a_changed_model_keeps_its_logs_priors_and_columns(churn, customers):
    entry, plan = (
        Entry("mine", Spec(), (0.5, 0.5)),
        Plan(logged=("spend",), left_out=("noise", "contract")),
    )
    saved = final_model(churn, Contender(churn.what_if(entry, plan).run(), "mine"))
    frame = pd.read_csv(customers)
    by_hand = frame[["calls"]].assign(spend=np.log1p(frame["spend"]))
    expected = QDA(priors=[0.5, 0.5]).fit(by_hand, frame["churn"]).predict_proba(by_hand)
    np.testing.assert_allclose(
        load_model(saved.to_bytes()).predict_proba(frame[["spend", "calls"]]), expected
    )


def test_labels_and_categories_are_as_pandas_reads_them(classes, tmp_path):
    X, y = classes((100, 100), 1)
    frame = pd.DataFrame({"a": X[:, 0], "flag": X[:, 0] > 1, "zone": np.where(y, 30.0, 7), "y": y})
    frame.loc[:60, "zone"] = [np.nan, *[7, 30] * 30]
    frame.astype({"zone": "Int64"}).to_csv(path := tmp_path / "t.csv", index=False)
    table = read_table(path)
    study = Study(table, suggest_settings(table, "y", {"roles": {"zone": "category"}}))
    model = final_model(study, Contender(study.what_if(Entry("QDA", Spec()), Plan()).run(), "QDA"))
    expected = score_file(model, path).frame["probability of 1"]
    np.testing.assert_allclose(model.predict_proba(frame)[:, 1], expected)
    assert model.score(frame, frame["y"]) > 0.7


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_stored_trees_are_scikit_learns(n_classes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=900), "kind": rng.choice(list("pqrstuv"), 900)})
    y = (
        (frame["a"] > 0) + frame["kind"].isin(["q", "t", "u"]) + (rng.random(900) < 0.1)
    ) % n_classes
    y = (
        (y + frame["kind"].isin(["r"])) % n_classes
        if n_classes == 2
        else (y * 1 + (frame["kind"] == "r") * 2) % 3
    )
    rows = labelled_rows(frame.mask(rng.random(frame.shape) < 0.1), y)
    training = rows.subset(rows.X[:, 1] != 0)  # so that one category is unseen
    reference = HistGradientBoostingClassifier(categorical_features=[1]).fit(
        training.X, training.codes
    )
    found = softmax(Boosting(training, 0).as_trees().scores(rows.X), axis=1)
    np.testing.assert_allclose(found, reference.predict_proba(rows.X), atol=1e-12)


def test_the_file_does_not_grow_with_the_rows(classes):
    sizes = []
    for n in (100, 3000):
        X, y = classes((n, n), 5)
        table = read_table(pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(index=False).encode())
        study = Study(table, suggest_settings(table, "y"))
        model = Contender(study.what_if(Entry("QDA", Spec()), Plan()).run(), "QDA")
        sizes.append(len(final_model(study, model).to_bytes()))
    assert sizes[1] < 1.05 * sizes[0]


def test_damage_gets_a_clear_error(churn, tmp_path):
    whole = final_model(churn, churn.model("LDA")).to_bytes()
    rng = np.random.default_rng(0)
    for at in rng.integers(60, len(whole) - 1, 40):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            with pytest.raises(InputError, match="damaged"):
                load_model(damaged)
    for data, words in [
        (b"a,b\n1,2\n", "not a stableqda model"),
        (b"\x80\x04\x95", "not a stableqda model"),
        (b"[" * 100_000, "not a stableqda model"),
        (whole.replace(b'"version":1', b'"version":2', 1), "Upgrade"),
        (model_file.to_bytes({"name": "LDA"}), "damaged"),
        (tmp_path / "absent", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=words):
            load_model(data)


def test_only_known_classes_are_built(churn):
    stored = json.loads(final_model(churn, churn.model("LDA")).to_bytes())
    stored["contents"]["predictor"]["class"] = "Path"
    stored["sha256"] = model_file._checksum(stored["contents"])
    with pytest.raises(InputError, match="damaged"):
        load_model(json.dumps(stored).encode())


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("model_1_*.json")), ids=lambda path: path.stem)
def test_a_file_of_version_1_gives_the_predictions_that_it_gave(path):
    rows = pd.read_csv(SAMPLES / "model_1_rows.csv")
    expected = rows[path.stem.removeprefix("model_1_")]
    np.testing.assert_allclose(load_model(path).predict_proba(rows)[:, 1], expected, atol=1e-8)
