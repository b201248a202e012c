"""Minimize a smooth function by limited-memory BFGS, in NumPy alone."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from stableqda.core.arrays import Floats
from stableqda.core.stopping import stop_if_unwanted

MEMORY = 10


def minimized(
    loss_and_gradient: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    most_steps: int = 60,
    tolerance: float = 1e-6,
) -> Floats:
    """The point where a step gains less than `tolerance` of the loss.

    The first step is the plain gradient's, so the curvature should be scaled to about 1.
    """
    point, (loss, gradient) = start, loss_and_gradient(start)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    for _ in range(most_steps):
        stop_if_unwanted()
        step = -_newton_like(gradient, history)
        for _ in range(12):
            new_loss, new_gradient = loss_and_gradient(point + step)
            if new_loss <= loss + 1e-4 * np.vdot(gradient, step):
                break
            step *= 0.3
        else:
            break
        if np.vdot(step, new_gradient - gradient) > 1e-12:
            history.append((step, new_gradient - gradient))
        gain = loss - new_loss
        point, loss, gradient = point + step, new_loss, new_gradient
        if gain <= tolerance * max(abs(loss), 1):
            break
    return point


def _newton_like(gradient: Floats, history: Sequence[tuple[Floats, Floats]]) -> Floats:
    """The gradient over the curvature that past (step, change of gradient) pairs imply."""
    direction, amounts = gradient.copy(), []
    for step, change in reversed(history):
        amounts.append(np.vdot(step, direction) / np.vdot(step, change))
        direction -= amounts[-1] * change
    if history:
        step, change = history[-1]
        direction *= np.vdot(step, change) / np.vdot(change, change)
    for (step, change), amount in zip(history, reversed(amounts), strict=True):
        direction += (amount - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction
