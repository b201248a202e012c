"""Which part of the plane a picture shows, as a map between the data and the unit square."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stableqda.core.arrays import Floats, Ints

Pair = tuple[float, float]
_LINEAR_CORE = 0.35  # the share of the usual half-width that the compressed view leaves near-linear


@dataclass(frozen=True)
class Viewport:
    """Offsets from `centre`, in `unit`s, through asinh if `compressed`, span -reach to reach."""

    centre: Pair
    unit: Pair
    reach: Pair = (1.0, 1.0)
    compressed: bool = False

    def to_view(self, X: ArrayLike) -> Floats:
        offsets = (np.asarray(X, dtype=float) - self.centre) / self.unit
        return 0.5 + 0.5 * (np.arcsinh(offsets) if self.compressed else offsets) / self.reach

    def to_data(self, U: ArrayLike) -> Floats:
        offsets = (2 * np.asarray(U, dtype=float) - 1) * self.reach
        return self.centre + (np.sinh(offsets) if self.compressed else offsets) * self.unit

    def showing(self, X: Floats) -> "Viewport":
        """The compressed view with the same centre that holds every row of X."""
        unit = _LINEAR_CORE * np.array(self.unit)
        farthest = np.maximum(abs(X - self.centre).max(axis=0), self.unit)
        reach = np.ceil(2 * np.arcsinh(farthest / unit) + 0.2) / 2
        return Viewport(self.centre, _pair(unit), _pair(reach), compressed=True)

    def ticks(self, axis: int) -> list[tuple[float, str]]:
        """Round values along one axis, as (position in the unit square, label)."""
        low, high = self.to_data([[0.04, 0.04], [0.96, 0.96]])[:, axis]
        if self.compressed:
            spaced = self.to_data(np.linspace([0.1, 0.1], [0.9, 0.9], 5))[:, axis]
            steps = _power_of_ten(np.maximum(abs(spaced - self.centre[axis]), self.unit[axis]))
            values = np.unique(np.round(spaced / steps) * steps)
        else:
            steps = _power_of_ten((high - low) / 5) * np.array([1, 2, 5, 10])
            step = steps[np.argmax((high - low) / steps <= 6)]
            values = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
        values = values[(low <= values) & (values <= high)] + 0.0
        digits = next((d for d in range(4, 17) if _distinct(values, d)), 17)
        positions = self.to_view(np.column_stack([values, values]))[:, axis]
        return [(float(u), number_text(v, digits)) for u, v in zip(positions, values, strict=True)]


def frame_classes(
    X: Floats, codes: Ints, aspect: float | None = None, also: Iterable[Floats] = ()
) -> Viewport:
    """A view of the bulk of every class, which no far point can stretch, and of `also`.

    With `aspect`, the picture's width over its height, both axes get the same scale.
    """
    lows = list(also)
    highs = list(lows)
    for k in np.flatnonzero(np.bincount(codes)):
        ordered = np.sort(X[codes == k], axis=0)
        ranks = np.rint(np.array([0, 0.1, 0.25, 0.75, 0.9, 1]) * (len(ordered) - 1)).astype(int)
        least, tenth, lower, upper, ninth, most = ordered[ranks]
        whisker = 1.5 * (upper - lower)
        lows.append(np.clip(lower - whisker, least, tenth))
        highs.append(np.clip(upper + whisker, ninth, most))
    low, high = np.min(lows, axis=0), np.max(highs, axis=0)
    tied = low == high
    low, high = np.where(tied, X.min(axis=0), low), np.where(tied, X.max(axis=0), high)
    span = np.where(low < high, high - low, np.maximum(abs(low), 1))
    # Rounded outwards to a coarse step, the frame holds still under small changes.
    step = 2 ** np.floor(np.log2(span / 10))
    low, high = np.floor(low / step - 0.3) * step, np.ceil(high / step + 0.3) * step
    half = (high - low) / 2
    if aspect is not None:
        half = max(half[0] / aspect, half[1]) * np.array([aspect, 1])
    return Viewport(_pair((low + high) / 2), _pair(half))


def number_text(value: float, digits: int) -> str:
    """To so many significant digits, and as people write it: 20,000, not 2e+04."""
    rounded = float(f"{value:.{digits}g}") + 0.0
    if rounded and not 1e-5 <= abs(rounded) < 1e12:
        text = np.format_float_scientific(rounded, trim="-", exp_digits=1).replace("+", "")
    elif abs(rounded) >= 10_000:
        text = f"{rounded:,}".removesuffix(".0")
    else:
        text = np.format_float_positional(rounded, trim="-")
    return text.replace("-", "−")


def point_text(point: Iterable[float], digits: int) -> str:
    """As "(1.5, −2)", or with a semicolon between numbers that have commas of their own."""
    x, y = (number_text(value, digits) for value in point)
    return f"({x}; {y})" if "," in x + y else f"({x}, {y})"


def _pair(values: Floats) -> Pair:
    return float(values[0]), float(values[1])


def _power_of_ten(values: Floats) -> Floats:
    return 10.0 ** np.floor(np.log10(values))


def _distinct(values: Floats, digits: int) -> bool:
    slack = 1e-3 * np.diff(values).min() if len(values) > 1 else np.inf
    return all(abs(float(f"{value:.{digits}g}") - value) <= slack for value in values)
