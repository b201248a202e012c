import gc
import json
import tracemalloc
from base64 import b64decode
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import kstest, levy_stable, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from stableqda.live import Line, Settings, build_scene, from_link
from stableqda.live.notes import explain
from stableqda.live.picture import compose
from stableqda.live.plane.boundaries import ellipses
from stableqda.live.plane.scenario import Scenario
from stableqda.live.plane.shapes import ClassShape
from stableqda.live.plane.trial import TableTrial
from stableqda.live.presets import PRESETS
from stableqda.live.state import _shared_place
from stableqda.live.wire import frame_payload

TWINS = (ClassShape(500, -1, 0), ClassShape(500, 1, 0))
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def inside(polygons, points):
    """The even-odd rule."""
    start, end = polygons[:-1, None], polygons[1:, None]
    x, y = points.T
    with np.errstate(invalid="ignore", divide="ignore"):
        share = (y - start[..., 1]) / (end[..., 1] - start[..., 1])
        right = start[..., 0] + share * (end[..., 0] - start[..., 0]) > x
    return ((share >= 0) & (share < 1) & right).sum(axis=0) % 2 == 1


def assert_sound(frame):
    json.dumps(frame, allow_nan=False)
    for card in frame["cards"]:
        assert "failure" in card or 0 <= float(card["accuracy"].rstrip("%")) <= 100
        assert "nan" not in json.dumps(card.get("terms"))


def test_generated_classes_follow_the_stable_law():
    shape = ClassShape(1000, 3, -1, 2, 4, 90)  # the long axis, of length 4, points up
    X, codes = Scenario(1.3, (shape, shape)).held_out()
    standard = (X[codes == 0][:500] - (3, -1)) / (1, 4) * np.sqrt(2)
    assert kstest(standard[:, 0], levy_stable(1.3, 0).cdf).pvalue > 0.01
    assert kstest(standard[:, 1], levy_stable(1.3, 0).cdf).pvalue > 0.01


def test_draws_stay_fixed_until_a_new_sample():
    scenario = Scenario(1.5, TWINS)
    X = scenario.training().X
    assert np.median(abs(replace(scenario, tail=1.52).training().X - X)) < 0.02
    assert np.median(abs(replace(scenario, seed=1).training().X - X)) > 0.5
    fewer = replace(scenario, classes=(TWINS[0]._replace(size=100), TWINS[1])).training().X
    np.testing.assert_array_equal(fewer, np.delete(X, np.s_[100:500], axis=0))


def test_contamination_touches_its_share_of_the_training_rows_only():
    clean, dirty = Scenario(1.8, TWINS), Scenario(1.8, TWINS, contamination=0.2)
    assert (clean.training().X != dirty.training().X).any(axis=1).mean() == 0.2
    np.testing.assert_array_equal(clean.held_out().X, dirty.held_out().X)


def test_accuracy_matches_scikit_learn():
    scene = build_scene(Settings(tail=1.7))
    for key, model in {
        "lda": LinearDiscriminantAnalysis,
        "qda": QuadraticDiscriminantAnalysis,
    }.items():
        expected = model().fit(*scene.trial.training).score(*scene.trial.held_out)
        assert scene.outcomes[key].score.accuracy == pytest.approx(expected, abs=3e-4)


@pytest.mark.parametrize(("tail", "rate"), [(2, norm.cdf(1)), (1, 0.5 + np.arctan(2**0.5) / np.pi)])
def test_the_bayes_rule_matches_its_closed_form(tail, rate):
    scene = build_scene(Settings(tail=tail, classes=TWINS))
    bayes = scene.outcomes["bayes"]
    assert bayes.score.accuracy == pytest.approx(rate, abs=0.02)
    assert np.nanmax(abs(scene.viewport.to_data(bayes.map.boundary())[:, 0])) < 1e-3


@pytest.mark.parametrize("compressed", [False, True])
def test_painted_regions_and_boundaries_agree_with_the_predictions(compressed):
    scene = build_scene(Settings(tail=1.7, compressed=compressed, against="qda"))
    spots = np.random.default_rng(0).random((1500, 2))
    predicted = {
        k: o.fit.model.predict(scene.viewport.to_data(spots)) for k, o in scene.shown.items()
    }
    for panel, (key, outcome) in zip(compose(scene).panels, scene.shown.items(), strict=True):
        painted = np.full(len(spots), 2)
        for k, polygons in panel.regions:
            painted[inside(polygons, spots)] = k
        assert np.mean(painted == predicted[key]) > 0.99
        if key != "qda":
            differ = predicted[key] != predicted["qda"]
            assert np.mean(inside(panel.hatched, spots) == differ) > 0.97
        line = outcome.map.boundary()
        line = line[~np.isnan(line[:, 0])]
        around = [line + 0.012 * np.array([np.cos(t), np.sin(t)]) for t in np.arange(8) * np.pi / 4]
        sides = [outcome.fit.model.predict(scene.viewport.to_data(near)) for near in around]
        assert np.mean(np.ptp(sides, axis=0) > 0) > 0.99


def test_ellipses_hold_their_probability_mass():
    scene = build_scene(Settings(tail=1.1))
    X, codes = scene.trial.held_out
    for k, ring in enumerate(ellipses(scene.outcomes["bayes"].fit.model, 0.8)):
        assert inside(ring, X[codes == k]).mean() == pytest.approx(0.8, abs=0.04)


def test_the_first_screen_has_four_different_boundaries():
    def least_difference(seed):
        pairs = combinations(build_scene(replace(PRESETS[0].settings, seed=seed)).shown.values(), 2)
        return min(np.mean(a.map.winners() != b.map.winners()) for a, b in pairs)

    differences = [least_difference(seed) for seed in range(15)]
    assert differences[0] > 0.05 and np.median(differences) > 0.05 and min(differences) > 0.01


def test_far_points_sit_on_the_edge_until_the_view_is_compressed(visitor):
    settings = Settings(tail=0.6, added=((0, 1e12, 0),))
    scene = build_scene(settings)
    picture = compose(scene)
    assert max(scene.viewport.unit) < 50 and picture.outside[-1] and picture.points[-1, 0] == 1
    assert f"{picture.outside.sum()} off the frame" in visitor(settings)[1]()["legend"][1]["text"]
    assert not compose(build_scene(replace(settings, compressed=True))).outside.any()


def test_the_frame_stays_put_during_a_drag(visitor):
    _, send = visitor()
    before = send()["ticks"]
    assert send({"do": "set", "name": "scale", "value": 5}, hold=True)["ticks"] == before
    assert send()["ticks"] != before


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        (
            Settings(pooling=0),
            "QDA and Regularized QDA coincide: both are Gaussian with no pooling",
        ),
        (Settings(pooling=1), "LDA and Regularized QDA coincide: full pooling"),
        (
            Settings(likelihood="exact", model_tail=2, estimator="sample"),
            "QDA and Stable-QDA coincide: at a tail index of 2",
        ),
        (
            Settings(classes=TWINS, estimator="true", gaussian_estimator="true"),
            "Stable-QDA coincide: with equal priors and volumes",
        ),
        (
            Settings(classes=(ClassShape(2000, 0, 0), ClassShape(10, 2, 0)), estimator="true"),
            "Stable-QDA: even at its centre it cannot make up for its smaller prior",
        ),
    ],
)
def test_what_looks_like_a_fault_is_explained(settings, sentence):
    assert sentence in " ".join(explain(build_scene(settings)))


def test_a_model_that_cannot_be_fitted_leaves_the_others(visitor):
    settings = Settings(classes=(ClassShape(3, -2, 0), TWINS[1]), removed=((0, 0),))
    cards = {card["key"]: card for card in visitor(settings)[1]()["cards"]}
    assert "Class 'A' has 2 rows" in cards.pop("qda")["failure"]
    assert all("accuracy" in card for card in cards.values())


def test_the_terms_at_a_point_match_the_formula(visitor):
    classes = (ClassShape(100, 0, 0, 2), ClassShape(300, 3, 0))
    settings = Settings(classes=classes, gaussian_estimator="true", probe=(1, 2))
    wide, narrow = visitor(settings)[1]()["cards"][1]["terms"]
    assert wide == {"cells": ["−1.4", "−1.4", "−0.6", "71%"], "wins": True}
    assert narrow == {"cells": ["−0.3", "0.0", "−4.0", "29%"], "wins": False}


def test_every_control_at_its_extremes(visitor, extremes):
    _, send = visitor(Settings(probe=(1, 1)))
    start = send()["link"]
    for name, value in extremes:
        frame = send({"do": "set", "name": name, "value": value}, link=start)
        assert_sound(frame)
        shown = frame["values"][name]
        assert not frame["problems"] and not any("failure" in card for card in frame["cards"])
        assert np.ravel(shown)[0] == pytest.approx(np.ravel(value)[0])


@pytest.mark.parametrize("seed", range(30))
def test_any_settings_and_gestures_give_a_sound_frame(visitor, random_settings, seed):
    rng = np.random.default_rng(seed)
    state, send = visitor(random_settings(seed))
    for action in ["probe", *rng.choice(["centre", "long", "short", "add", "remove", "lift"], 2)]:
        at = rng.choice([0, 1, rng.random(), rng.random()], 2).tolist()
        frame = send({"do": action, "at": at, "k": 1})
        assert_sound(frame)
        assert from_link(frame["link"]) == state.settings


@pytest.mark.parametrize(("reach", "kind"), [(1, "s"), (500, "f")])
def test_a_curve_reaches_the_browser_within_a_tenth_of_a_pixel(reach, kind):
    scene = build_scene(Settings(bayes=False))
    curve = reach * np.array([[0.1, -2], [np.nan, np.nan], [3.3, 1]])
    text = frame_payload(scene, [Line(curve)])["lines"][0]["points"]
    numbers = np.frombuffer(b64decode(text[1:]), {"s": "<i2", "f": "<f4"}[text[0]]).reshape(-1, 2)
    arrived = np.where(numbers == -32768, np.nan, numbers / 8192) if kind == "s" else numbers
    np.testing.assert_allclose(arrived, scene.viewport.to_view(curve), atol=1e-4)


def test_extra_lines_are_drawn_in_their_own_panel():
    scene = build_scene(Settings(models=("lda", "qda"), bayes=False))
    frame = frame_payload(scene, [Line(np.array([[0.0, 0], [1, 1]]), k=1, model="qda")])
    assert [len(panel["lines"]) for panel in frame["panels"]] == [1, 2]


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("kind", ["offset", "tiny", "tied", "constant", "copy", "far", "lone"])
def test_awkward_tables_give_a_sound_frame(visitor, kind, compressed):
    X = np.random.default_rng(0).normal(size=(90, 2)) + np.arange(90)[:, None] // 30
    labels = np.repeat(["a", "b", "c"], 30)
    X = {"offset": X + 1e9, "tiny": X * 1e-12, "tied": X > 2, "constant": X * (1, 0)}.get(kind, X)
    if kind == "copy":
        X[:, 1] = X[:, 0]
    elif kind == "far":
        X[0] = 1e100
    elif kind == "lone":
        labels[0] = "d"
    settings = Settings(estimator="auto", mass=0.5, tails=True, errors=True, compressed=compressed)
    frame = visitor(settings, TableTrial.of(X, labels, ["u", "v"]))[1](
        {"do": "probe", "at": [0.4, 0.6]}
    )
    assert_sound(frame)
    assert "accuracy" in frame["cards"][0]
    for ticks in frame["ticks"]:
        assert len({text for _, text in ticks}) == len(ticks) >= 2


def test_a_large_table_is_drawn_as_a_sample_with_its_rare_class_and_tails():
    X = np.random.default_rng(0).normal(size=(40_000, 2))
    X[20_000] = 500
    table = TableTrial.of(X, np.arange(40_000) < 30, ["u", "v"])
    _, codes, rows = build_scene(Settings(), table).points()
    assert len(rows) < 5200 and codes.sum() == 30 and 20_000 in rows
    assert len(table.held_out.codes) == 40_000


def test_memory_is_flat_over_frames(visitor, monkeypatch):
    soon_full = lru_cache(maxsize=4)(_shared_place.__wrapped__)
    monkeypatch.setattr("stableqda.live.state._shared_place", soon_full)
    _, send = visitor(Settings(models=("stable",), classes=TWINS))

    def used_after(seeds):
        for seed in seeds:
            send({"do": "set", "name": "x", "value": seed / 100})
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = used_after(range(5)), used_after(range(5, 45))
    finally:
        tracemalloc.stop()
    assert late - early < 200_000  # one scene's arrays take several times this
