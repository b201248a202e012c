"""CPU time of the two tuned classifiers beside gradient boosting's, on large tables of each shape.

python -m benchmarks.tuned_speed [blend]

With "blend", `DiscriminantCV` is left out.
"""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.timing import print_table
from stableqda import DiscriminantBlend, DiscriminantCV
from stableqda.core.arrays import Floats, Ints

# rows, columns, classes
SHAPES = ((300, 2000, 3), (5000, 10, 10), (5000, 10, 100), (20_000, 20, 2), (285_000, 30, 2))
TEST_ROWS = 2000


def table(n: int, p: int, n_classes: int) -> tuple[Floats, Ints]:
    """Correlated Student classes of two clusters each, which differ in ten of the columns."""
    rng = np.random.default_rng(0)
    cluster = rng.integers(2 * n_classes, size=n)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 3)) @ rng.normal(0, 0.4, (3, p))
    X /= np.sqrt(rng.chisquare(6, (n, 1)) / 6)
    X[:, :10] += rng.normal(0, 1.2, (2 * n_classes, 10))[cluster]
    return X, cluster % n_classes


def timed(model: Any, X: Floats, y: Ints) -> tuple[float, float]:
    """CPU seconds to fit, and the error on further rows."""
    start = time.process_time()
    model.fit(X[TEST_ROWS:], y[TEST_ROWS:])
    return time.process_time() - start, 1 - model.score(X[:TEST_ROWS], y[:TEST_ROWS])


def rows(kinds: Sequence[type]) -> Iterator[list[str]]:
    for n, p, n_classes in SHAPES:
        X, y = table(n + TEST_ROWS, p, n_classes)
        results = [timed(kind(random_state=0), X, y) for kind in kinds]
        cells = [f"{seconds:.1f} s, {error:.1%}" for seconds, error in results]
        yield [f"{n:,} x {p:,}, {n_classes} classes", *cells]


def main() -> None:
    warnings.simplefilter("ignore")
    kinds = [HistGradientBoostingClassifier, DiscriminantBlend, DiscriminantCV]
    kinds = kinds[:2] if "blend" in sys.argv else kinds
    print_table(["fit, and error", *(kind.__name__ for kind in kinds)], rows(kinds))
    X, y = table(*SHAPES[0])
    tracemalloc.start()
    DiscriminantBlend().fit(X, y)
    print(f"The blend's peak on the first table: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
