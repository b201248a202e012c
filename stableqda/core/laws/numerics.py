"""The little numerical analysis that the laws need, so that they run wherever NumPy does."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stableqda.core.arrays import Floats, Ints

CELLS_PER_PIECE = 4
_SHIFT = 8  # from here on, the terms below give Stirling's series to rounding error
_STIRLING = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def log_gamma(z: NDArray) -> NDArray:
    """A logarithm of Gamma(z), for real or complex z with a positive real part."""
    shifted = z + _SHIFT
    # z (z + 1) ... (z + 7), with the factors paired from both ends.
    pair = z * (z + 7)
    rising = pair * (pair + 6) * (pair + 10) * (pair + 12)
    inverse = 1 / shifted
    square, series = inverse * inverse, _STIRLING[0]
    for term in _STIRLING[1:]:
        series = series * square + term
    leading = (shifted - 0.5) * np.log(shifted) - shifted + np.log(2 * np.pi) / 2
    return leading + series * inverse - np.log(rising)


def falling_root(f: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """Where f, positive at `low` and negative at `high`, is 0: secants, kept inside by halving."""
    x, previous, at_previous, last_step = (low + high) / 2, None, 0.0, high - low
    while high - low > 2 * tolerance:
        value = f(x)
        low, high = (x, high) if value > 0 else (low, x)
        step = 1.0
        if previous is not None:
            step = abs(value * (x - previous) / ((at_previous - value) or 1e-300))
        # A step of at least the tolerance crosses the root, and so closes the bracket.
        step = max(step, tolerance)
        if step >= high - low or step > 0.9 * last_step:
            step = (high - low) / 2
        previous, at_previous, last_step = x, value, step
        x += step if value > 0 else -step
    return float(low + high) / 2


class CubicSpline:
    """Through points from x = 0, with a given slope there, and one cubic across the last three.

    Pieces are looked up in a table over the root of x, which is faster than a search. Very near a
    knot that may give the next piece, whose cubic differs far less than the spline errs.
    """

    def __init__(self, x: Floats, y: Floats, first_slope: float) -> None:
        widths = np.diff(x)
        chords = np.diff(y) / widths
        slopes = _knot_slopes(widths, chords, first_slope)
        bend = (slopes[:-1] + slopes[1:] - 2 * chords) / widths
        roots = np.sqrt(x)
        self._x, self._cells = x, CELLS_PER_PIECE / np.diff(roots).min()
        middles = (np.arange(int(roots[-1] * self._cells) + 1) + 0.5) / self._cells
        self._pieces = roots[1:-1].searchsorted(middles)
        self._terms = (y, slopes, (chords - slopes[:-1]) / widths - bend, bend / widths)

    def __call__(self, x: Floats) -> Floats:
        piece = self._piece(x)
        offset = x - self._x.take(piece)
        value = self._terms[3].take(piece)
        for terms in self._terms[2::-1]:
            value *= offset
            value += terms.take(piece)
        return value

    def slope(self, x: Floats) -> Floats:
        piece = self._piece(x)
        offset = x - self._x.take(piece)
        linear, square, cube = (terms.take(piece) for terms in self._terms[1:])
        return linear + offset * (2 * square + 3 * offset * cube)

    def _piece(self, x: Floats) -> Ints:
        return self._pieces.take((np.sqrt(x) * self._cells).astype(np.intp), mode="clip")


def _knot_slopes(widths: Floats, chords: Floats, first_slope: float) -> Floats:
    """Solve the tridiagonal equations that make the curvature continuous."""
    before, last = widths[-2:].tolist()
    span = before + last
    closing = (last**2 * chords[-2] + (2 * span + last) * before * chords[-1]) / span
    rows = zip(
        [*widths[1:].tolist(), span],
        [*(2 * (widths[:-1] + widths[1:])).tolist(), before],
        [*widths[:-1].tolist(), 0.0],
        [*(3 * (widths[1:] * chords[:-1] + widths[:-1] * chords[1:])).tolist(), float(closing)],
        strict=True,
    )
    links, slopes = [0.0], [first_slope]
    for below, diagonal, above, target in rows:
        pivot = diagonal - below * links[-1]
        links.append(above / pivot)
        slopes.append((target - below * slopes[-1]) / pivot)
    for knot in range(len(slopes) - 2, 0, -1):
        slopes[knot] -= links[knot] * slopes[knot + 1]
    return np.array(slopes)
