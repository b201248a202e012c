from dataclasses import replace

import numpy as np
import pytest

from stableqda.errors import InputError
from stableqda.live import Settings, build_scene, from_link, to_link
from stableqda.live.edits import edited, with_value
from stableqda.live.plane.shapes import ClassShape
from stableqda.live.reshaping import HANDLE_RADIUS

START = Settings(classes=(ClassShape(20, -2, 0, 1, 4, 0), ClassShape(30, 2, 0)), tail=2)
VIEWPORT = build_scene(START).viewport


def gesture(settings, action, point, k=0):
    change = {"do": action, "at": VIEWPORT.to_view(point).tolist(), "k": k}
    return edited(settings, change, VIEWPORT, None)


def test_a_centre_follows_the_pointer():
    assert gesture(START, "centre", (1.5, -1), k=1).classes[1] == ClassShape(30, 1.5, -1)


def test_a_dragged_axis_follows_the_pointer_and_the_other_keeps_its_length():
    long, short = gesture(START, "long", (-0.5, 1.5)).classes[0].axes()
    np.testing.assert_allclose(HANDLE_RADIUS * long, (1.5, 1.5), atol=0.05)
    assert np.linalg.norm(short) == pytest.approx(0.5, abs=0.02)
    long, short = gesture(START, "short", (-2, -1.5)).classes[0].axes()
    np.testing.assert_allclose([long, short], [(2, 0), (0, 1)], atol=0.03)


@pytest.mark.parametrize("row", [0, 19, 20, 33])
def test_removing_takes_the_point_under_the_pointer(row):
    settings = replace(START, removed=((1, 2),), added=((0, 0.0, 0.0),))
    X = settings.scenario.training().X
    after = gesture(settings, "remove", X[row]).scenario.training().X
    np.testing.assert_array_equal(after, np.delete(X, row, axis=0))


def test_a_point_is_added_moved_and_removed():
    added = gesture(START, "add", (0.25, 1), k=1)
    assert added.added == ((1, 0.25, 1),)
    moved = gesture(gesture(added, "lift", (0.25, 1)), "carry", (-1, 2))
    assert (moved.added, moved.removed) == (((1, -1, 2),), ())
    assert gesture(moved, "remove", (-1, 2)) == START


def test_a_moved_draw_keeps_its_class():
    moved = gesture(gesture(START, "lift", START.scenario.training().X[25]), "carry", (0, 2))
    assert (moved.added, moved.removed) == (((1, 0, 2),), ((1, 5),))


def test_the_last_row_of_a_class_stays():
    with pytest.raises(InputError, match="at least one training row"):
        with_value(replace(START, removed=((0, 0), (0, 1), (0, 2))), "size", 3)


def test_a_refused_change_loses_nothing(visitor):
    full = replace(START, added=((0, 1, 1),) * 100)
    state, send = visitor(full)
    frame = send({"do": "add", "at": [0.5, 0.5]})
    assert "at most 100" in frame["problems"][0] and state.settings == full


def test_a_refused_lift_moves_no_other_point(visitor):
    full = replace(START, added=((0, 1, 1),) * 100)
    state, send = visitor(full)
    send({"do": "lift", "at": VIEWPORT.to_view(START.scenario.training().X[0]).tolist()})
    send({"do": "carry", "at": [0.1, 0.1]})
    assert state.settings == full


def test_one_prior_moves_and_the_others_keep_their_ratio():
    classes = (ClassShape(100, 0, 0), ClassShape(100, 1, 0), ClassShape(300, 0, 1))
    settings = with_value(Settings(classes=classes), "prior", 0.6)
    priors = build_scene(settings).outcomes["lda"].fit.model.priors
    np.testing.assert_allclose(priors, [0.6, 0.1, 0.3])


def test_a_dropped_class_comes_back_as_it_was_with_its_edits():
    five = with_value(with_value(START, "count", 5), "scale", 2, k=4)
    five = replace(five, added=((3, 0, 0), (0, 1, 1)), removed=((2, 1),))
    two = from_link(to_link(with_value(five, "count", 2)))
    assert two.scenario == replace(START, added=((0, 1, 1),)).scenario
    assert gesture(two, "remove", (1, 1)).added == ((3, 0, 0),)
    assert with_value(with_value(two, "count", 3), "count", 5) == five
    assert with_value(with_value(START, "count", 5), "count", 2) == START


def test_a_new_sample_keeps_the_added_points():
    settings = replace(START, added=((1, 40, 3),), removed=((0, 2),))
    after = edited(settings, {"do": "resample"}, VIEWPORT, None)
    assert after == replace(START, added=((1, 40, 3),), seed=1)


@pytest.mark.parametrize("seed", range(5))
def test_a_typed_spread_is_the_class_s_covariance(visitor, seed):
    rng = np.random.default_rng(seed)
    (sd_x, sd_y), rho = rng.uniform(0.6, 2, 2).round(2), round(rng.uniform(-0.8, 0.8), 2)
    typed = {"sd_x": sd_x, "sd_y": sd_y, "correlation": rho}
    state, send = visitor(START)
    frame = send(*({"do": "set", "name": name, "value": v, "k": 1} for name, v in typed.items()))
    covariance = [[sd_x**2, rho * sd_x * sd_y], [rho * sd_x * sd_y, sd_y**2]]
    np.testing.assert_allclose(state.settings.classes[1].scatter(), covariance, atol=1e-3)
    assert typed.items() <= frame["clusters"][1][0].items()


def test_a_spread_out_of_range_is_refused_with_its_cause():
    with pytest.raises(InputError, match="10 times as long"):
        with_value(START, "correlation", 0.99)


def test_clusters_are_dragged_separately():
    three = with_value(START, "cluster_count", 3)
    change = {"do": "centre", "at": VIEWPORT.to_view((1, -1)).tolist(), "k": 0, "cluster": 2}
    before, after = three.classes[0].clusters, edited(three, change, VIEWPORT, None).classes[0]
    assert len({cluster[:2] for cluster in before}) == 3
    assert after.clusters == (*before[:2], before[2]._replace(x=1, y=-1))
    assert with_value(three, "cluster_count", 1) == START
