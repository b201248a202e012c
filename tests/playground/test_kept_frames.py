"""Frames that were drawn before, or ahead of a key press, are the frames that would be computed."""

import numpy as np
import pytest

from stableqda.lessons.course import STEPS
from stableqda.lessons.state import LessonState
from stableqda.live import Settings, build_scene, from_link, state
from stableqda.live.controls import SLIDERS
from stableqda.live.plane.trial import TableTrial
from stableqda.live.wire import frame_payload


@pytest.fixture
def built(monkeypatch):
    """The settings of each scene that is computed, starting from a server that has kept none."""
    seen = []

    def counted(settings, *arguments, **options):
        seen.append(settings)
        return build_scene(settings, *arguments, **options)

    state._shared_place.cache_clear()
    monkeypatch.setattr(state, "build_scene", counted)
    return seen


def setting(name, value, k=0):
    return {"do": "set", "name": name, "value": value, "k": k}


def assert_as_computed(frame, aspect=1.25, request=None):
    fresh = frame_payload(build_scene(from_link(frame["link"]), aspect=aspect), request=request)
    assert {name: frame[name] for name in fresh} == fresh


@pytest.mark.parametrize(
    ("name", "value", "beside"),
    [("tail", 1.2, (1.22, 1.18)), ("tail", 2, (1.98,)), ("pooling", 0.07, (0.06, 0.08))],
)
def test_the_next_key_press_is_ready_and_nothing_moves_meanwhile(
    visitor, built, name, value, beside
):
    view, send = visitor()
    frame = send(setting(name, value))
    assert send(link=frame["link"], lookAround=frame["lookAround"]) == {}
    assert getattr(view.settings, name) == value
    built.clear()
    for near in beside:
        assert_as_computed(send(setting(name, near)))
        assert getattr(view.settings, name) == near
    assert built == []


def test_the_stops_beside_a_value_are_those_of_the_arrow_keys():
    first, second, third = SLIDERS["size"].stops[:3]
    assert SLIDERS["size"].beside(second) == [third, first]
    assert SLIDERS["size"].beside(first) == [second]
    assert SLIDERS["tail"].beside(0.6) == [0.62]


def test_only_a_slider_that_is_stepped_is_looked_around(visitor):
    _, send = visitor()
    assert send(setting("tail", 1.1), hold=True)["lookAround"] is None
    assert send(setting("seed", 4))["lookAround"] is None
    assert send(setting("likelihood", "exact"))["lookAround"] is None


def test_a_drag_back_computes_nothing_and_keeps_its_axes(visitor, built):
    _, send = visitor()
    ticks, stops = send()["ticks"], (1.2, 0.9, 0.6)
    there = [send(setting("tail", tail), hold=True) for tail in stops]
    built.clear()
    assert [send(setting("tail", tail), hold=True) for tail in stops[::-1]] == there[::-1]
    assert built == []
    assert there[-1]["ticks"] == ticks != send(setting("tail", 0.6))["ticks"]


def test_another_screen_gets_its_own_frame(visitor):
    settings = Settings(line=(-5, -2, 5, 0))
    for aspect, room in [(1.25, [500, 150, 13]), (1.25, [300, 150, 13]), (2, [300, 150, 13])]:
        frame = visitor(settings)[1](aspect=aspect, lineSize=room)
        assert_as_computed(frame, aspect, {"lineSize": room})


def test_no_frame_of_a_table_or_a_lesson_is_shared(visitor, built):
    X = np.random.default_rng(0).normal(size=(40, 2))
    _, send = visitor(table=TableTrial.of(X, np.arange(40) % 2, ["a", "b"]))
    assert send(setting("pooling", 0.3))["lookAround"] is None
    request = {"link": "", "changes": [], "aspect": 1, "hold": False, "step": next(iter(STEPS))}
    LessonState().answer(request)
    assert len(built) >= 2
    assert state._shared_place.cache_info().currsize == 0
