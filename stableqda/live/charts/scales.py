"""From data units to pixels, and the round values to mark on the way."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats
from stableqda.live.charts.parts import Axis

_MARGIN = 0.05  # of the marks' span, on an axis without limits
_FAR = 1e4  # pixels; browsers draw nothing sensible beyond


class Scale(NamedTuple):
    """`low` and `high` are logarithms on a log axis, and are drawn at `start` and `end`."""

    axis: Axis
    low: float
    high: float
    start: float = 0.0
    end: float = 1.0

    def pixels(self, values: ArrayLike) -> Floats:
        shares = (_straightened(self.axis, values) - self.low) / (self.high - self.low)
        return np.clip(self.start + shares * (self.end - self.start), -_FAR, _FAR)

    @property
    def pixels_per_unit(self) -> float:
        return abs((self.end - self.start) / (self.high - self.low))

    def widened(self, pixels_per_unit: float) -> "Scale":
        middle, half = (self.low + self.high) / 2, abs(self.end - self.start) / pixels_per_unit / 2
        return self._replace(low=middle - half, high=middle + half)

    def ticks(self, most: int) -> Sequence[tuple[float, str]]:
        if self.axis.ticks is not None:
            return self.axis.ticks
        low, high = sorted((self.low, self.high))
        steps = 10 ** np.floor(np.log10((high - low) / most)) * np.array([1, 2, 5, 10])
        step = steps[np.argmax((high - low) / steps <= most)]
        if self.axis.log:
            step = max(step, 1)
        values = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
        return [
            (value, self._written(value)) for value in (10**values if self.axis.log else values)
        ]

    def _written(self, value: float) -> str:
        text = f"{100 * value + 0:,.6g}%" if self.axis.percent else f"{value + 0:,.7g}"
        return text.replace("e-0", "e-").replace("-", "−")


def scale_of(axis: Axis, values: Sequence[ArrayLike]) -> Scale:
    """A scale that spans the axis's limits, or else these values."""
    if axis.limits is not None and axis.limits[0] != axis.limits[1]:
        low, high = _straightened(axis, axis.limits)
        return Scale(axis, low, high)
    known = np.concatenate([np.empty(0), *(np.ravel(each) for each in values)])
    known = known[np.isfinite(known) & (known > 0 if axis.log else True)]
    if not known.size:
        return Scale(axis, 0, 1)
    low, high = _straightened(axis, [known.min(), known.max()])
    margin = _MARGIN * (high - low) or max(abs(low), 1) / 2
    from_zero = low == 0 < high and not axis.log
    return Scale(axis, 0 if from_zero else low - margin, high + margin)


def _straightened(axis: Axis, values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    return np.log10(np.maximum(array, 1e-300)) if axis.log else array
