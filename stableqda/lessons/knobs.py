"""Controls that belong to one step, such as a cut-off, and are no part of a Playground link."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.live.setting_table import Buttons, Control, Slider, Switch


class Knob(NamedTuple):
    control: Control
    start: Any


def slider(
    name: str, label: str, low: float, high: float, step: float, start: float, unit: str = ""
) -> Knob:
    """A chart's `Handle` can set it too."""
    return Knob(Slider(name, None, label, "", low, high, step, unit), start)


def stops(knob: Knob) -> Floats:
    """Every value of a slider, for a `Handle`."""
    control = knob.control
    assert isinstance(control, Slider)
    return np.arange(control.low, control.high + control.step / 2, control.step).round(4) + 0.0


def switch(name: str, label: str, start: bool = False) -> Knob:
    return Knob(Switch(name, None, label, ""), start)


def buttons(name: str, label: str, options: Mapping[str, str], start: str) -> Knob:
    return Knob(Buttons(name, None, label, "", options), start)


def knob_values(knobs: Iterable[Knob], given: Mapping[str, Any]) -> dict[str, Any]:
    """Each knob's value by name: the one given, at its slider's nearest stop, or else its start."""
    values = {}
    for control, start in knobs:
        allowed = control.nearest if isinstance(control, Slider) else control.checked
        values[control.name] = allowed(given[control.name]) if control.name in given else start
    return values
