"""The log-odds between two Gaussian classes as a polynomial, and the curve on which it is zero."""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.model import Model

_FLAT = 1e-9  # curvature below this share of the classes' precisions is rounding


class LogOdds(NamedTuple):
    """log P(first | x) / P(second | x) = constant + linear' x + x' quadratic x."""

    constant: float
    linear: Floats
    quadratic: Floats

    @property
    def conic(self) -> str:
        """What the boundary is in the plane: line, ellipse, parabola, hyperbola, or none."""
        if not self.quadratic.any():
            return "line" if self.linear.any() else "none"
        low, high = np.linalg.eigvalsh(self.quadratic)
        if min(abs(low), abs(high)) < _FLAT * max(abs(low), abs(high)):
            return "parabola"
        if low * high < 0:
            return "hyperbola"
        peak = self.constant - self.linear @ np.linalg.solve(self.quadratic, self.linear) / 4
        return "ellipse" if peak * high < 0 else "none"


def gaussian_log_odds(model: Model, first: int = 0, second: int = 1) -> LogOdds:
    pair, signs = [first, second], np.array([1, -1])
    centres, scatters = model.locations[pair], model.scatters[pair]
    precisions = np.linalg.inv(scatters)
    pulls = np.einsum("kij,kj->ki", precisions, centres)
    offsets = np.linalg.slogdet(scatters)[1] + np.einsum("ki,ki->k", pulls, centres)
    quadratic = (precisions[1] - precisions[0]) / 2
    if abs(quadratic).max() < _FLAT * abs(precisions).max():
        quadratic = np.zeros_like(quadratic)
    constant = signs @ (np.log(model.priors[pair]) - offsets / 2)
    return LogOdds(float(constant), signs @ pulls, quadratic)
