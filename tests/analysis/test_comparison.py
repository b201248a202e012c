from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as sk
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, TimeSeriesSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from stableqda import DiscriminantBlend, StableQDA, tail_recall
from stableqda.analysis import Entry, Plan, Study, compare, diagnose, judge, standard_entries
from stableqda.core.spec import ESTIMATORS, LIKELIHOODS, Spec
from stableqda.errors import InputError

LDA, QDA = Entry("LDA", Spec(pooling=1.0)), Entry("QDA", Spec())
QUICK = [entry for entry in standard_entries(grid=True) if entry.stage == 0]
ROBUST = Spec("surrogate", estimator="robust", symmetrize=True, calibrate=True)


def held_out_probabilities(model, X, y, comparison):
    split = PredefinedSplit(comparison.folds.number)
    return cross_val_predict(model, X, y, cv=split, method="predict_proba")


@pytest.mark.parametrize("p", [3, 12])
@pytest.mark.parametrize(
    ("model", "reference"),
    [
        (Spec(pooling=1.0), LinearDiscriminantAnalysis()),
        (Spec(), QuadraticDiscriminantAnalysis()),
        (ROBUST, StableQDA(**asdict(ROBUST))),
        ("logistic", make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=9999))),
        ("boosting", HistGradientBoostingClassifier()),
        (KNeighborsClassifier(), KNeighborsClassifier()),
    ],
)
def test_every_figure_equals_scikit_learns(classes, p, model, reference):
    X, y = classes((120, 90, 60), p, alpha=1.9)
    comparison = compare(X, y, [Entry("model", model)])
    probabilities = held_out_probabilities(reference, X, y, comparison)
    predicted = probabilities.argmax(axis=1)
    expected = {
        "error": 1 - sk.accuracy_score(y, predicted),
        "balanced_accuracy": sk.balanced_accuracy_score(y, predicted),
        "pr_auc": sk.average_precision_score(y == 2, probabilities[:, 2]),
        "roc_auc": sk.roc_auc_score(y == 2, probabilities[:, 2]),
        "log_loss": sk.log_loss(y, probabilities),
        "tail_recall": tail_recall(X, y, predicted)["recall"].mean(),
    }
    assert comparison.table().loc["model", list(expected)].to_dict() == pytest.approx(
        expected, 2e-3
    )
    np.testing.assert_array_equal(
        comparison.results["model"].confusion, sk.confusion_matrix(y, predicted)
    )


@pytest.mark.parametrize("n_classes", [2, 14])  # by Newton's method, and by L-BFGS
@pytest.mark.parametrize("model", ["logistic", KNeighborsClassifier()])
def test_a_model_that_takes_no_gaps_gets_each_folds_medians(classes, model, n_classes):
    X, y = classes((30,) * n_classes, alpha=1.9)
    X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    comparison = compare(X, y, [Entry("model", model)], positive=0)
    steps = [StandardScaler(), LogisticRegression(tol=1e-10, max_iter=9999)]
    reference = make_pipeline(
        SimpleImputer(strategy="median"), *(steps if model == "logistic" else [model])
    )
    expected = held_out_probabilities(reference, X, y, comparison)[:, 0]
    np.testing.assert_allclose(expit(comparison.predictions("model").odds), expected, atol=2e-3)


def test_any_classifier_can_be_compared_on_a_table_with_text(customers):
    frame = pd.read_csv(customers).drop(columns="customer_id")
    y = frame.pop("churn")
    table = compare(frame, y, [LinearSVC(), StableQDA(), ("mine", Spec())]).table()
    assert set(table.index) == {"LinearSVC", "StableQDA", "mine"} and table["error"].max() < 0.25
    assert np.isnan(table.loc["LinearSVC", "log_loss"])
    with pytest.raises(InputError, match="not a Spec, a scikit-learn classifier"):
        compare(frame, y, [StandardScaler()])


def test_the_usual_rows_are_seven(study):
    assert study.comparison.listed == [
        "LDA", "QDA", "Regularized QDA", "Stable-QDA", "Recommended", "Logistic regression",
        "Gradient boosting",
    ]  # fmt: skip
    assert len(study.comparison.table()) == 7
    assert "still being" not in judge(study.comparison, study.diagnosis).rule


def test_the_sentence_says_by_how_much_boosting_wins():
    X = np.random.default_rng(0).uniform(0, 4, (900, 2))
    comparison = compare(
        X, X.astype(int).sum(axis=1) % 2, [LDA, QDA, Entry("Gradient boosting", "boosting")]
    )
    errors, verdict = comparison.table()["error"], judge(comparison)
    lead = 100 * (errors.iloc[1] - errors.iloc[0])
    assert verdict.sentence.startswith("Gradient boosting wins")
    assert f"{errors.index[1]}, by {lead:.2f} points" in verdict.sentence


def test_every_likelihood_and_estimator_is_compared():
    specs = [entry.model for entry in standard_entries(grid=True) if isinstance(entry.model, Spec)]
    assert {spec.likelihood for spec in specs} == set(LIKELIHOODS)
    assert {spec.estimator for spec in specs} == set(ESTIMATORS)


def test_ranking_survives_saturated_probabilities():
    rng = np.random.default_rng(0)
    X = np.r_[rng.normal(0, 1, 300), rng.normal(60, 1, 300)][:, None]
    odds = compare(X, np.arange(600) >= 300, [LDA]).predictions("LDA").odds
    assert abs(odds).min() > 800 and len(np.unique(odds)) == 600


def test_categories_keep_their_order(classes):
    X, y = classes((60, 50, 40))
    named = compare(
        X, pd.Categorical.from_codes(y, ["9", "10", "1"]), [QDA, Entry("L", "logistic")]
    )
    plain = compare(X, y, list(named.entries.values()))
    for name in named.entries:
        np.testing.assert_array_equal(named.results[name].confusion, plain.results[name].confusion)


@pytest.mark.parametrize("in_time", [False, True])
def test_recommended_is_chosen_without_the_rows_that_score_it(classes, in_time):
    X, y = classes((70, 50), 2)
    comparison = compare(X, y, [Entry("R", "recommended")], Plan(2, in_time))
    train, held = comparison.folds.training(1), comparison.folds.held_out(1)
    chooser = DiscriminantBlend(cv=TimeSeriesSplit(5) if in_time else 5).fit(X[train], y[train])
    odds = comparison.predictions("R").odds[np.isin(comparison.folds.rows, held)]
    np.testing.assert_allclose(odds, chooser.decision_function(X[held]), atol=1e-8)


def test_time_ordered_folds_are_scikit_learns(classes):
    X, y = classes((101, 90))
    folds = compare(X, y, [LDA], Plan(4, True)).folds
    for fold, (train, held) in enumerate(TimeSeriesSplit(4).split(X)):
        assert folds.training(fold).tolist() == train.tolist()
        assert folds.held_out(fold).tolist() == held.tolist()


def test_a_class_that_the_past_lacks_counts_as_errors(classes):
    X, y = classes((60, 60))
    y[-10:] = 2
    comparison = compare(X, y, [*QUICK, Entry("L", "logistic")], Plan(time_ordered=True))
    assert comparison.results["QDA"].confusion[2].tolist()[2] == 0
    assert comparison.results["QDA"].confusion[2].sum() == 10
    assert "10 held-out rows" in comparison.folds.notes[0]
    assert np.isfinite(comparison.table().drop(columns="remark")).all(axis=None)
    assert judge(comparison).best in comparison.results


def test_rows_sorted_by_label_are_refused_in_time_order(classes):
    X, _ = classes((110, 10))
    with pytest.raises(InputError, match="sorted by label"):
        compare(X, np.arange(120) >= 110, [LDA], Plan(time_ordered=True))


def test_small_classes_get_a_note_and_a_model_that_fails_its_reason(classes):
    X, y = classes((60, 60, 4, 2))
    comparison = compare(X, y, QUICK)
    assert comparison.results["LDA"].confusion.sum(axis=1).tolist() == [60, 60, 4, 0]
    assert len(comparison.folds.notes) == 2 and comparison.metric == "error"
    assert "Class '3' has 2 rows" in comparison.table().loc["QDA", "remark"]
    assert "Stable-QDA (standard)" in comparison.results and not comparison.pending


def test_768_features_and_few_rows():
    rng = np.random.default_rng(0)
    y = np.arange(40) % 2
    X = rng.normal(size=(40, 768)) + 0.6 * y[:, None]
    entries = [
        QDA,
        Entry("shrunk", Spec(estimator="standard", pooling=1.0)),
        Entry("L", "logistic"),
    ]
    table = compare(X, y, entries, Plan(2)).table()
    assert table["error"].max() == 0


def test_priors_and_class_of_interest_refit_nothing(study, no_fitting):
    trial = study.what_if(Entry("new", Spec(), (0.9, 0.1)), study.settings.plan).run()
    reference = StableQDA(likelihood="gaussian", estimator="sample", priors=[0.9, 0.1])
    expected = held_out_probabilities(reference, study.data.X, study.data.codes, trial)
    np.testing.assert_array_equal(trial.predictions("new").predicted, expected.argmax(axis=1))
    other = replace(study.settings, positive=study.data.classes[0], metric="pr_auc")
    assert len(Study(study.table, other, study).run().comparison.ranking()) == 7


def test_logs_and_left_out_features_equal_a_changed_table(classes):
    X, y = classes()
    changed = np.c_[X[:, 1], np.sign(X[:, 2]) * np.log1p(abs(X[:, 2]))]
    before = X.copy()
    planned = compare(X, y, [QDA], Plan(logged=("x3",), left_out=("x1",)))
    np.testing.assert_allclose(
        planned.predictions("QDA").odds, compare(changed, y, [QDA]).predictions("QDA").odds
    )
    np.testing.assert_array_equal(X, before)


def test_verdict_names_a_clear_winner_and_overlooks_its_twin():
    rng = np.random.default_rng(0)
    y = np.arange(800) % 2
    X = rng.normal(size=(800, 2)) * (1 + 3 * y[:, None])
    verdict = judge(compare(X, y, [LDA, QDA, Entry("twin", Spec())]))
    assert verdict.headline.startswith("QDA wins") and not verdict.tied
    assert [verdict.standing(name) for name in ("twin", "LDA")] == ["same as best", "behind"]


def test_of_equal_scores_none_wins():
    y = np.arange(200) % 2
    X = np.random.default_rng(0).normal(size=(200, 2)) + 100 * y[:, None]
    verdict = judge(compare(X, y, [LDA, QDA]))
    assert verdict.sentence.endswith("and so has QDA.") and verdict.tied == ["QDA"]


def test_noise_is_rarely_said_to_tell_the_classes_apart():
    claims = 0
    for seed in range(100):
        X = np.random.default_rng(seed).normal(size=(8 + seed, 3))
        comparison = compare(X, np.arange(len(X)) % 2, [LDA, QDA, Entry("half", Spec(pooling=0.5))])
        claims += not judge(comparison).sentence.startswith("No model clearly")
    assert claims <= 7


def test_an_area_that_rests_on_few_rows_says_so(classes):
    assert "only 6 held-out rows" in judge(compare(*classes((200, 6)), [LDA, QDA])).sentence


def test_verdict_on_noise_claims_nothing():
    rng = np.random.default_rng(0)
    verdict = judge(compare(rng.normal(size=(400, 3)), np.arange(400) % 2, QUICK))
    assert (
        verdict.headline.startswith("No clear winner") and "no model is clearly" in verdict.advice
    )


def test_verdict_says_whether_the_rule_was_right(classes):
    X, y = classes((500, 500), alpha=0.9)
    entries = [
        e
        for e in standard_entries(grid=True)
        if e.name in ("Stable-QDA (standard)", "Stable-QDA (robust)")
    ]
    comparison, diagnosis = compare(X, y, entries), diagnose(X, y)
    assert diagnosis.rule.estimator == "robust" and judge(comparison, diagnosis).rule_agrees
    wrong = judge(
        comparison, replace(diagnosis, rule=diagnosis.rule._replace(estimator="standard"))
    )
    assert wrong.rule_agrees is False and "differs from its pick" in wrong.rule


@pytest.mark.parametrize("seed", range(25))
def test_odd_tables_give_finite_figures_or_a_clear_message(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 60), rng.integers(1, 6)
    X = rng.standard_cauchy((n, p)).round(rng.integers(-1, 3)) * 10.0 ** rng.integers(-6, 9, p)
    X[rng.random(X.shape) < rng.choice([0, 0.3])] = np.nan
    y = rng.choice(4, n, p=rng.dirichlet(np.ones(4)))
    entries = [entry for entry in standard_entries() if entry.stage in (0, 2) or seed % 12 == 0]
    try:
        comparison = compare(X, y, entries, Plan(int(rng.integers(2, 5)), bool(seed % 2)))
        verdict = judge(comparison, diagnose(X, y))
    except InputError as error:
        assert any(
            cause in str(error) for cause in ("one class", "3 rows each", "constant", "too few for")
        )
        return
    figures = comparison.table().loc[
        comparison.ranking(), ["error", "balanced_accuracy", "log_loss"]
    ]
    assert np.isfinite(figures).all(axis=None)
    assert "nan" not in verdict.headline + verdict.certainty + verdict.advice + verdict.rule
    assert "nan" not in verdict.sentence
