from dataclasses import replace

import numpy as np
import pytest

from stableqda.errors import InputError
from stableqda.live import Settings, build_scene
from stableqda.live.edits import HANDLE_RADIUS, edited, with_value
from stableqda.live.plane.scenario import ClassShape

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


def test_dropping_a_class_drops_its_edits():
    three = replace(with_value(START, "count", 3), added=((2, 0, 0),), removed=((2, 1),))
    assert with_value(three, "count", 2) == START
