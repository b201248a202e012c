"""Anderson-accelerated iteration to a fixed point, shared by the iterative estimators."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.stopping import stop_if_unwanted

TOLERANCE = 2e-5  # the length of a step, in standard deviations; the result is nearer still
MEMORY = 5

# From a state to the next one and the change in units that make it comparable with TOLERANCE,
# or None for a state that is not valid.
Step = Callable[[Floats], tuple[Floats, Floats] | None]


class Solution(NamedTuple):
    state: Floats
    iterations: int
    converged: bool


def fixed_point(step: Step, start: Floats, max_iterations: int) -> Solution:
    state = plain = start
    images: list[Floats] = []
    changes: list[Floats] = []
    last_size = np.inf
    for iteration in range(1, max_iterations + 1):
        stop_if_unwanted()
        result = step(state)
        size = np.inf if result is None else float(result[1] @ result[1])
        if state is not plain and not size < last_size:
            # The extrapolation did harm: go on from the last plain step, which never does.
            state, images, changes = plain, [], []
            continue
        if result is None:
            return Solution(state, iteration, False)
        state = plain = result[0]
        if size < TOLERANCE**2:
            return Solution(state, iteration, True)
        last_size = size
        images, changes = [*images[-MEMORY:], state], [*changes[-MEMORY:], result[1]]
        if len(images) > 1 and size < 0.1 * len(state):
            state = _extrapolate(np.array(images), np.array(changes))
    return Solution(plain, max_iterations, False)


def _extrapolate(images: Floats, changes: Floats) -> Floats:
    """The affine mix of recent steps whose changes cancel best."""
    differences = changes[:-1] - changes[-1]
    gram = differences @ differences.T
    gram.flat[:: len(gram) + 1] *= 1 + 1e-6
    try:
        mix = np.linalg.solve(gram, differences @ changes[-1])
    except np.linalg.LinAlgError:
        return images[-1]
    return images[-1] - mix @ (images[:-1] - images[-1])
