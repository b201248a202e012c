"""Axes that survive heavy tails: linear in the bulk, and logarithmic far from it."""

from typing import NamedTuple, Self

import numpy as np

from stableqda.core.arrays import Floats

SHOWN_TAIL = 0.002
WIDEST_LINEAR = 8  # the range, in widths of the middle half
TICKS = 7


class ColumnAxis(NamedTuple):
    """From `low` to `high`, in data units. With a `scale` it draws asinh((x - centre) / scale)."""

    low: float
    high: float
    centre: float = 0.0
    scale: float | None = None

    @classmethod
    def around(cls, values: Floats) -> Self:
        known = values[~np.isnan(values)]
        if not known.size:
            return cls(0.0, 1.0)
        levels = [SHOWN_TAIL, 0.5, 1 - SHOWN_TAIL]
        low, centre, high = np.quantile(known, levels, method="nearest").tolist()
        if low == high:
            low, high = float(known.min()), float(known.max())
        if low == high:
            return cls(low - max(abs(low), 1) / 2, high + max(abs(high), 1) / 2)
        middle_half = 2 * float(np.median(abs(known[known != centre] - centre)))
        if high - low <= WIDEST_LINEAR * middle_half:
            return cls(low, high)
        return cls(low, high, centre, middle_half)

    def position(self, values: Floats) -> Floats:
        return values if self.scale is None else np.arcsinh((values - self.centre) / self.scale)

    def value(self, positions: Floats) -> Floats:
        return positions if self.scale is None else self.centre + self.scale * np.sinh(positions)

    def stretch(self, positions: Floats) -> Floats:
        """The data's units in one unit of the axis, by which a density is to be multiplied."""
        return np.ones_like(positions) if self.scale is None else self.scale * np.cosh(positions)

    def even_positions(self, count: int) -> Floats:
        start, end = self.position(np.array([self.low, self.high]))
        return np.linspace(start, end, count)

    def ticks(self) -> tuple[Floats, list[str]]:
        """The positions of round values, and their labels."""
        positions = self.even_positions(TICKS)
        steps = self.stretch(positions) * (positions[1] - positions[0])
        if self.scale is None:
            unit = _round_step(1.5 * steps[0])
            values = np.arange(np.ceil(self.low / unit), np.floor(self.high / unit) + 1) * unit
        else:
            units = np.array(list(map(_round_step, steps)))
            values = np.unique(np.round(self.value(positions) / units) * units)
            values = values[(values >= self.low) & (values <= self.high)]
        return self.position(values), [f"{value + 0:,.12g}" for value in values]


def _round_step(step: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten within it."""
    power = 10.0 ** np.floor(np.log10(step))
    return float(power * max(each for each in (1, 2, 5) if each * power <= step * (1 + 1e-9)))
