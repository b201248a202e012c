"""Which columns matter, why a row was flagged, and where to cut."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from stableqda import Spec, read_table
from stableqda.analysis import (
    Contender,
    Decision,
    Entry,
    Importance,
    Study,
    compare,
    decide,
    explain_row,
    suggest_settings,
)
from stableqda.analysis.axes import ColumnAxis
from stableqda.analysis.coefficients import PER_UNIT, lda_coefficients
from stableqda.analysis.decision import cut_curve
from stableqda.analysis.distributions import column_distribution
from stableqda.analysis.explanation import posterior_along
from stableqda.analysis.picture import class_picture, with_row
from stableqda.analysis.regularization import RegularizationCurve
from stableqda.analysis.rows import find_row, listed_rows
from stableqda.analysis.shapley import background_rows
from stableqda.analysis.strangeness import strangeness
from stableqda.charts.study.columns import distribution_chart, posterior_chart
from stableqda.charts.study.models import picture_chart
from stableqda.errors import InputError
from stableqda.tables.phrases import shown

MODELS = ["LDA", "Stable-QDA", "Recommended", "Logistic regression", "Gradient boosting"]


def study_of(X, y):
    """With the closed-form models finished."""
    table = read_table(pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(index=False).encode())
    study = Study(table, suggest_settings(table, "y"))
    next(step for step in study.steps() if study.diagnosis)
    return study


@pytest.mark.parametrize("name", MODELS)
def test_importance_finds_the_signal_and_not_the_noise(churn, name, no_fitting):
    table = Importance(churn, churn.model(name)).run().table.set_index("column")
    assert table.index[0] == "calls" and table.loc["calls", "low"] > 0
    assert table.loc["noise", "low"] <= 0.002


def test_importance_of_the_only_useful_column_is_the_way_back_to_guessing():
    rng = np.random.default_rng(0)
    y = rng.random(30_000) < 0.2  # long enough to be sampled, with the rare class favoured
    study = study_of(rng.normal(size=(30_000, 2)) + np.outer(y, [3, 0]), y)
    model = study.model("LDA")
    flagged, error = (
        (model.predictions.predicted == 1).mean(),
        study.comparison.interval("LDA").value,
    )
    guessing = flagged * (1 - y.mean()) + (1 - flagged) * y.mean()
    found = Importance(study, model).run().table.iloc[0]
    assert found["low"] < guessing - error < found["high"] < found["low"] + 0.04


def test_importance_of_a_wide_table_shortlists_inside_the_folds():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 300)), np.arange(80) % 2
    X[:, 250] += 8 * y
    study = study_of(X, y)
    importance = Importance(study, study.model("LDA")).run()
    assert importance.table["column"][0] == "x250" and "only the 25" in importance.sentence


@pytest.mark.parametrize("name", MODELS)
def test_a_rows_contributions_add_up_to_its_held_out_log_odds(churn, name, no_fitting):
    model = churn.model(name)
    for row in (0, 5, 421):  # the second has a gap
        found = explain_row(churn, model, row)
        assert found.base + found.contributions.sum() == pytest.approx(found.log_odds)
        assert found.log_odds == pytest.approx(model.predictions.odds[row])


def test_ldas_coefficients_and_contributions_are_scikit_learns(classes):
    X, y = classes((150, 90), 4, 1.9)
    study, reference = study_of(X, y), LinearDiscriminantAnalysis().fit(X, y)
    found, names = lda_coefficients(study), study.data.features
    np.testing.assert_allclose(found.weights[PER_UNIT][names], reference.coef_[0], rtol=0.01)
    centred = X - reference.means_[y]
    loadings = np.corrcoef(centred.T, centred @ reference.coef_[0])[-1, :-1]
    np.testing.assert_allclose(found.loadings.loc[names, "Discriminant 1"], loadings, atol=1e-6)
    training = study.comparison.folds.training(study.comparison.folds.number[7])
    slopes = LinearDiscriminantAnalysis().fit(X[training], y[training]).coef_[0]
    background = background_rows(study.data).mean(axis=0)
    parts = explain_row(study, study.model("LDA"), 7).contributions[names]
    np.testing.assert_allclose(parts, slopes * (X[7] - background), rtol=0.02)
    assert (abs(background - X.mean(axis=0)) < 0.15 * X.std(axis=0)).all()


def test_the_commonest_category_counts_too(churn):
    assert (
        explain_row(churn, churn.model("LDA"), 0, {"contract": "monthly"}).contributions["contract"]
        > 0.5
    )


def test_a_changed_row_follows_its_curve_and_can_be_unlike_every_class(churn, no_fitting):
    model = churn.model("Recommended")
    curve = posterior_along(churn, model, 3, "contract")
    changed = explain_row(churn, model, 3, {"contract": "yearly"})
    assert changed.posterior["yes"] == pytest.approx(curve.loc["yearly", "yes"])
    assert not changed.unlike and explain_row(churn, model, 3, {"noise": 450}).unlike
    with pytest.raises(InputError, match="takes a number"):
        explain_row(churn, model, 3, {"noise": "many"})


@pytest.mark.parametrize("shape", [(300, 3), (60, 400)])
def test_few_rows_are_unlike_every_class_however_heavy_or_wide_the_table(shape):
    study = study_of(np.random.default_rng(0).standard_t(1.5, shape), np.arange(shape[0]) % 2)
    unlike = [strangeness(study, row, x)[0] for row, x in enumerate(study.data.X)]
    assert 0 < np.mean(unlike) <= 0.02


def test_rows_are_found_by_their_identifier(churn):
    errors = listed_rows(churn, churn.model("LDA"), kind="errors")
    assert len(errors) == round(600 * churn.comparison.interval("LDA").value)
    assert find_row(churn, errors["identifier"].iloc[0].lower()) == errors.index[0]
    with pytest.raises(InputError, match="No row"):
        find_row(churn, "nobody")


def test_the_fitted_density_is_the_models_marginal_on_a_stretched_axis(classes):
    X, y = classes((900, 900), 2, 1.0)
    study = study_of(X, y)
    found, axis = column_distribution(study, study.model("QDA"), "x1"), ColumnAxis.around(X[:, 1])
    training = study.comparison.folds.training(4)
    own = X[training, 1][y[training] == 0]
    expected = stats.norm(own.mean(), own.std()).pdf(axis.value(found.grid)) * axis.stretch(
        found.grid
    )
    np.testing.assert_allclose(found.fitted[0], expected, rtol=0.02, atol=1e-6)
    areas = found.observed * np.diff(found.edges)
    assert axis.scale and areas.max() < 0.4 and areas.sum(axis=1).min() > 0.99


def test_a_category_shows_its_shares(churn):
    found = column_distribution(churn, churn.model("Gradient boosting"), "contract")
    shares = pd.crosstab(
        churn.table.frame["churn"], churn.table.frame["contract"], normalize="index"
    )
    np.testing.assert_allclose(found.observed, shares[list(found.levels)])
    assert "no density of its own" in found.caption


def test_one_feature_gets_its_picture():
    y = np.arange(400) % 2
    study = study_of(np.random.default_rng(0).normal(size=(400, 1)) + 4 * y[:, None], y)
    picture = class_picture(study, study.model("LDA"))
    assert picture.flat and picture.xs[picture.regions[0].argmax()] == pytest.approx(2, abs=0.2)
    moved = class_picture(study, study.model("LDA"), Decision("threshold", 4.0))
    assert moved.xs[moved.regions[0].argmax()] == pytest.approx(3, abs=0.25)  # the slope is 4


def test_a_threshold_reaches_the_confusion_matrix_and_the_curve(churn, no_fitting):
    model = churn.model()
    point = cut_curve(model, Decision(), 50).iloc[20]
    outcome = decide(model, Decision("threshold", point["cut"]))
    expected = sk.confusion_matrix(churn.data.codes, model.predictions.odds >= point["cut"])
    np.testing.assert_array_equal(outcome.confusion, expected)
    assert outcome.alerts[:3] == (point["alerts"], point["caught"], point["missed"])


def test_a_cut_from_costs_is_not_scored_on_the_rows_that_chose_it():
    """On noise every cut costs half the rows, but the best on the same rows looks cheaper."""
    decision, honest, flattered = Decision("costs"), [], []
    for seed in range(30):
        X = np.random.default_rng(seed).normal(size=(100, 1))
        model = Contender(compare(X, np.arange(100) % 2, [Entry("LDA", Spec(pooling=1.0))]), "LDA")
        honest.append(decide(model, decision).cost)
        flattered.append(cut_curve(model, decision)["cost"].min())
    assert np.mean(flattered) < 47 and np.mean(honest) > 48


def test_a_threshold_dragged_to_the_cheapest_cut_is_given_its_fair_cost():
    X = np.random.default_rng(0).normal(size=(100, 1))
    model = Contender(compare(X, np.arange(100) % 2, [Entry("LDA", Spec(pooling=1.0))]), "LDA")
    curve, fair = cut_curve(model, Decision()), decide(model, Decision("costs")).cost
    cheapest, dearest = (
        decide(model, Decision("threshold", cut))
        for cut in curve["cut"][[curve["cost"].argmin(), curve["cost"].argmax()]]
    )
    assert cheapest.cost == curve["cost"].min() < fair
    assert f"expect nearer {fair:g}:" in cheapest.caveat
    assert "expect nearer" not in dearest.caveat


def test_of_several_classes_a_row_without_an_alert_gets_the_likeliest_other(classes):
    model = Contender(compare(*classes((60, 50, 40)), [Entry("QDA", Spec())]), "QDA")
    usual, strict = (decide(model, each).predicted for each in (Decision(), Decision("budget")))
    assert 2 not in strict and (strict == usual)[usual != 2].all()


def test_of_many_classes_the_charts_keep_the_rare_one_and_the_rows_own():
    y = np.repeat(np.arange(15), [*range(40, 26, -1), 12])
    study = study_of(np.random.default_rng(0).normal(size=(len(y), 2)) + 3 * y[:, None], 100 + y)
    model, data, positive = study.model("LDA"), study.data, study.comparison.positive
    row = int(np.argmax(data.codes == 13))

    def keys(chart):
        return {getattr(mark, "name", "") for mark in chart.parts[0].marks} & set(map(str, 100 + y))

    largest = {str(100 + k) for k in range(10)}
    picture = picture_chart(class_picture(study), data, positive, row)
    assert keys(picture) == largest | {"113", "114"} and "12 of 15" in picture.title
    found = column_distribution(study, model, "x0")
    assert keys(distribution_chart(found, data, positive)) == largest | {"110", "114"}
    chances = posterior_along(study, model, row, "x0")
    assert "113" in keys(posterior_chart(chances, float(data.X[row, 0]), data))


@pytest.mark.parametrize("p", [1, 2, 4])
def test_a_row_that_the_picture_left_out_gets_its_place(classes, p):
    study = study_of(*classes((60, 60), p))
    whole = class_picture(study)
    rest = whole._replace(points=whole.points[1:], codes=whole.codes[1:], rows=whole.rows[1:])
    again = with_row(study, rest, int(whole.rows[0]))
    assert (again.rows[-1], again.codes[-1]) == (whole.rows[0], whole.codes[0])
    axes = slice(1 if whole.flat else 2)
    np.testing.assert_allclose(again.points[-1, axes], whole.points[0, axes])
    assert with_row(study, whole, int(whole.rows[0])) is whole


def test_a_measurement_that_varies_in_one_row_alone_leaves_every_row_explained():
    y = np.arange(60) % 2
    kind = np.where(np.arange(60) % 5 < 2 + y, "near", "far")
    frame = pd.DataFrame({"refund": np.r_[12.5, np.zeros(59)], "kind": kind, "y": y})
    table = read_table(frame.to_csv(index=False).encode())
    study = Study(table, suggest_settings(table, "y"))
    next(step for step in study.steps() if study.diagnosis)
    assert study.data.features == ["refund", "kind"]
    assert not any(strangeness(study, row, study.data.X[row])[0] for row in range(1, 60))


def test_the_curve_runs_from_qda_to_lda(study):
    table = RegularizationCurve(study, study.model("Recommended")).run().table
    ends = table.set_index(["pooling", "shrinkage"])["value"]
    assert [ends[0, 0], ends[1, 0]] == [study.comparison.interval(n).value for n in ("QDA", "LDA")]


def test_a_name_cannot_reverse_or_swamp_its_sentence(classes):
    X, y = classes((60, 60), 1)
    name = "a\u202e" + "b" * 300
    table = read_table(
        pd.DataFrame({name: X[:, 0], "y": np.array([name, "c"])[y]}).to_csv(index=False).encode()
    )
    study = Study(table, suggest_settings(table, "y")).run()
    model = study.model()
    texts = [explain_row(study, model, 0).sentence, decide(model, Decision("costs")).sentence]
    texts += [Importance(study, model).run().sentence, *class_picture(study).names, shown(name)]
    assert not any("\u202e" in text or "b" * 41 in text for text in texts)
