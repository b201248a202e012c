from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stableqda import sample_stable


@pytest.fixture
def reference():
    return lambda name: pd.read_csv(Path(__file__).parent / "reference" / name)


@pytest.fixture
def classes():
    """Draw stable classes that differ in centre, scale and shape."""

    def draw(alpha=1.5, p=3, n=200, n_classes=3, seed=0):
        rng = np.random.default_rng(seed)
        parts = []
        for k in range(n_classes):
            scatter = (1 + k) * (np.eye(p) + 0.5 * (k % 2))
            parts.append(sample_stable(n, alpha, np.full(p, 2.5 * k), scatter, rng))
        return np.concatenate(parts), np.repeat(np.arange(n_classes), n)

    return draw
