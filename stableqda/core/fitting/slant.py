"""The step of EM that moves a skewed component's centre and slant together.

In units where the weighted rows z have mean 0 and scatter I, the best centre for a slant s lies
along s. With c = -s'm, what is left to maximize over (s, c) is

    sum r log G(s'z + c) - N/2 log(1 + kappa c^2 / |s|^2) - RIDGE/2 |s|^2

where r are the rows' memberships, N is their sum, and kappa is the mean weight of a row.
"""

from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.densities.skewed import log_twice_keep

RIDGE = 0.01  # without it, a class with a sharp edge gets an infinite slant
FIRST_SLANT, FIRST_LEAN = 3.0, 2.5


class SkewedComponent(NamedTuple):
    location: Floats
    scatter: Floats
    slant: Floats


def skewed_step(
    values: Floats, members: Floats, pulls: Floats, mean: Floats, scatter: Floats,
    previous: SkewedComponent | None,
) -> SkewedComponent:  # fmt: skip
    """From the symmetric step's `mean` and `scatter` of the values, weighted by `pulls`."""
    factor = np.linalg.cholesky(scatter)
    whiten = np.linalg.inv(factor)
    z = whiten @ (values - mean[:, None])
    kappa = pulls.sum() / members.sum()
    if previous is None:
        lengths = np.minimum(kappa * np.square(z).sum(axis=0), 4 * len(z) + 4)
        long_side = z @ (pulls * lengths) + 1e-9
        start = long_side / np.linalg.norm(long_side) * FIRST_SLANT * np.sqrt(kappa)
        theta = np.append(start, FIRST_LEAN)
    else:
        theta = np.append(previous.slant @ factor, previous.slant @ (mean - previous.location))
    theta = _climb(theta, np.vstack([z, np.ones(len(members))]), members, kappa)
    slant, lean = theta[:-1], theta[-1]
    move = factor @ slant * (-lean / (slant @ slant))
    return SkewedComponent(mean + move, scatter + kappa * np.outer(move, move), slant @ whiten)


def _climb(theta: Floats, design: Floats, members: Floats, kappa: float) -> Floats:
    """One step of Newton's method, shortened until it gains."""
    size = members.sum()
    of_slant = np.append(np.ones(len(theta) - 1), 0)
    of_both = np.append(np.ones(len(theta) - 1), kappa)

    def gain(at: Floats) -> float:
        steepness = of_slant @ at**2
        volume = size * np.log(of_both @ at**2 / steepness)
        return members @ log_twice_keep(at @ design) - (volume + RIDGE * steepness) / 2

    leans = theta @ design
    inverse = 1 / (1 + leans**2)
    root = np.sqrt(inverse)
    gradient = design @ (members * (root - leans * inverse)) - RIDGE * of_slant * theta
    bends = leans * inverse * root + (2 * inverse - 1) * inverse
    curvature = design * (members * bends) @ design.T + RIDGE * np.diag(of_slant)
    for sign, scales in ((1, of_both), (-1, of_slant)):
        total = scales @ theta**2
        slope = scales * theta / total
        gradient -= sign * size * slope
        curvature += sign * size * (np.diag(scales) / total - 2 * np.outer(slope, slope))
    strengths, axes = np.linalg.eigh(curvature)
    step = axes @ (gradient @ axes / (abs(strengths) + 1e-9 * abs(strengths).max()))
    before = gain(theta)
    for length in (1, 0.3, 0.1, 0.02, 0.002):
        if gain(theta + length * step) > before:
            return theta + length * step
    return theta
