import numpy as np
import pytest

from stableqda.live import LiveState, Settings
from stableqda.live.controls import CONTROLS
from stableqda.live.edits import with_value
from stableqda.live.setting_table import Menu, Several, Slider

# A typed spread is another way to set the scale, stretch and angle, and has tests of its own.
SETTABLE = {name: each for name, each in CONTROLS.items() if each.fold != "Type the spread"}


def _values(control):
    if isinstance(control, Slider):
        return [control.low, control.high]
    if isinstance(control, Several):
        return [list(control.options), *([option] for option in control.options)]
    return list(control.options) if isinstance(control, Menu) else [False, True]


@pytest.fixture
def extremes():
    """Every control with each end of its range, or each of its options."""
    return [(name, value) for name, control in SETTABLE.items() for value in _values(control)]


@pytest.fixture
def random_settings():
    """From a seed to settings with every control moved, more often than not to an extreme."""

    def draw(seed):
        rng, settings = np.random.default_rng(seed), Settings()
        for name, control in SETTABLE.items():
            for k in range(len(settings.classes) if control.per_class else 1):
                values = _values(control)
                if isinstance(control, Slider):
                    values.append(control.nearest(rng.uniform(control.low, control.high)))
                if name != "prior" or settings.priors == "chosen":
                    settings = with_value(settings, name, values[rng.integers(len(values))], k)
        return settings

    return draw


@pytest.fixture
def visitor():
    """From settings to a state, and a function that sends it changes as the browser does."""

    def open_view(settings=None, table=None):
        state = LiveState(settings, table)

        def send(*changes, hold=False, link="", **more):
            request = {"link": link, "changes": changes, "aspect": 1.25, "hold": hold}
            return state.answer(request | more)

        return state, send

    return open_view
