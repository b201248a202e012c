"""Clusters, skew, the two rivals and the line's chart, against independent references."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from stableqda import ClassShape, Cluster, Scenario, Spec
from stableqda.core.posteriors import posterior
from stableqda.live import Settings, build_scene
from stableqda.live.line import line_chart
from stableqda.live.picture import compose
from stableqda.live.plane.section import Cutoffs, Section
from stableqda.live.presets import PRESETS
from stableqda.live.settings import STARTING_CLASSES

RAGGED = (
    ClassShape(600, -2, 0, 1, 3, 30, skew=4, towards=60, others=(Cluster(3, 2, 0.6, 2, -70),)),
    ClassShape(300, 1, -1, 1.5, 1.5, 0, others=(Cluster(-1, 3), Cluster(0, -4, 0.5))),
)
BY_NAME = {preset.name: preset.settings for preset in PRESETS}
# At these tail indices the stable law is one that SciPy has.
LAWS = {
    2: stats.multivariate_normal,
    1: lambda centre, scatter: stats.multivariate_t(centre, scatter / 2, df=1),
}


@pytest.mark.parametrize("tail", LAWS)
def test_the_bayes_rule_has_the_exact_density_of_clusters_and_skew(tail):
    scenario = Scenario(tail, RAGGED)
    X = scenario.training().X[::7]
    logs = scenario.true_model(scenario.bayes_spec).log_prob(X)
    for shape, log_density in zip(RAGGED, logs, strict=True):
        parts = []
        for cluster in shape.clusters:
            centre = np.array(cluster[:2])
            lean = (X - centre) @ np.linalg.inv(cluster.axes()) @ shape.slant()
            tilt = 2 * stats.t(2).cdf(lean * 2**0.5)
            parts.append(LAWS[tail](centre, cluster.scatter()).pdf(X) * tilt)
        np.testing.assert_allclose(log_density, np.log(np.mean(parts, axis=0)), atol=1e-4)


@pytest.mark.parametrize("tail", [0.8, 1.5, 2])
def test_the_rows_follow_the_bayes_rules_density(tail):
    scenario = Scenario(tail, RAGGED)
    (X, codes), model = scenario.held_out(), scenario.true_model(scenario.bayes_spec)
    steps = np.arange(-6 + 0.025, 6, 0.05)
    grid = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=2).reshape(-1, 2)
    for k, logs in enumerate(model.log_prob(grid)):
        mass = np.exp(logs).reshape(6, 40, 6, 40).sum(axis=(1, 3)) * 0.05**2
        counts = np.histogram2d(*X[codes == k].T, bins=np.arange(-6, 7, 2))[0]
        expected = mass * np.sum(codes == k)
        assert (abs(counts - expected) < 4 * np.sqrt(expected) + 3).all()


def test_one_true_ellipse_has_the_mean_and_covariance_of_the_whole_class():
    scenario = Scenario(2, RAGGED)
    (X, codes), model = scenario.held_out(), scenario.true_model(Spec())
    for k in range(2):
        np.testing.assert_allclose(model.locations[k], X[codes == k].mean(axis=0), atol=0.1)
        np.testing.assert_allclose(model.scatters[k], np.cov(X[codes == k].T), atol=0.35)


@pytest.mark.parametrize("name", ["XOR", "A class in two places", "A skewed class"])
@pytest.mark.parametrize("seed", range(3))
def test_a_preset_shows_why_one_ellipse_is_not_enough(name, seed):
    settings = replace(BY_NAME[name], seed=seed)
    flexible = build_scene(settings).bayes_gap("stable")
    plain = build_scene(replace(settings, components="1", model_skew=False)).bayes_gap("stable")
    assert flexible < 0.01 and plain > flexible + 0.01


@pytest.mark.parametrize(("count", "tail", "size"), [(2, 2, 5), (2, 0.7, 300), (5, 1.3, 80)])
def test_the_rivals_are_scikit_learns(count, tail, size):
    classes = tuple(each._replace(size=size + k) for k, each in enumerate(STARTING_CLASSES[:count]))
    scene = build_scene(Settings(tail=tail, classes=classes, models=("logistic", "naive")))
    regression = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    references = {
        "logistic": make_pipeline(StandardScaler(), regression),
        "naive": make_pipeline(StandardScaler(), GaussianNB()),
    }
    X = scene.trial.held_out.X[::10]
    for key, reference in references.items():
        expected = reference.fit(*scene.trial.training).predict_proba(X)
        ours = posterior(scene.outcomes[key].fit.model.scores(X))
        np.testing.assert_allclose(ours, expected, atol=1e-6)


def test_priors_move_only_the_intercept_of_logistic_regression():
    settings = replace(BY_NAME["Rare class"], models=("logistic",))
    usual, equal = (
        np.diff(build_scene(each).outcomes["logistic"].fit.model.scores([[0, 0], [3, 1]]))
        for each in (settings, replace(settings, priors="equal"))
    )
    np.testing.assert_allclose(equal - usual, np.log(50))


def test_a_sections_cut_off_and_error_areas_match_the_closed_form():
    x = np.linspace(-9, 9, 1201)
    section = Section(x, np.log([[0.7], [0.3]]) + stats.norm([[-1], [1]]).logpdf(x))
    best, cut = section.best(), np.log(0.7 / 0.3) / 2
    assert best.cutoffs == pytest.approx([cut]) and best.classes == [0, 1]
    for at in (cut, -0.4):
        areas = [0.7 * stats.norm.sf(at + 1), 0.3 * stats.norm.cdf(at - 1)]
        np.testing.assert_allclose(section.errors(Cutoffs([at], [0, 1])), areas, rtol=1e-3)


def test_the_lines_chart_shows_prior_times_density():
    classes = (ClassShape(100, -1, 0), ClassShape(300, 2, 0))
    settings = Settings(tail=2, classes=classes, line=(-4, 1, 4, 1), line_model="bayes")
    (plot,) = line_chart(build_scene(settings)).parts
    named = {mark.name: mark for mark in plot.marks}
    x = -4 + 8 * named["B"].x
    expected = 0.75 * stats.norm.pdf(x - 2) * stats.norm.pdf(1)
    np.testing.assert_allclose(named["B"].y, expected, rtol=1e-6)
    assert -4 + 8 * named["cut-off"].x == pytest.approx(0.5 - np.log(3) / 3)


def test_each_boundary_of_an_overlay_is_labelled_on_itself():
    scene = build_scene(Settings(layout="overlay"))
    labels = dict(compose(scene).panels[0].labels)
    assert list(labels) == [*scene.models, "Bayes rule"]
    for outcome, spot in zip(scene.outcomes.values(), labels.values(), strict=True):
        assert np.nanmin(np.hypot(*(outcome.map.boundary() - spot).T)) == 0
