"""fit + predict_proba against scikit-learn, from 500 to 1,000,000 rows."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import gmean
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from benchmarks.timing import best_times, print_table
from stableqda import LDA, QDA, StableQDA
from stableqda.core.arrays import Floats, Ints

SHAPES = [
    (500, 2, 2), (500, 10, 3), (2000, 30, 10), (2000, 200, 2), (10_000, 5, 5), (10_000, 100, 3),
    (20_000, 200, 10), (100_000, 2, 10), (100_000, 50, 4), (100_000, 200, 2), (285_000, 30, 2),
    (1_000_000, 2, 2), (1_000_000, 10, 10),
]  # fmt: skip


def gaussian_classes(n: int, p: int, n_classes: int) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(0)
    y = rng.integers(n_classes, size=n)
    return rng.normal(size=(n, p)) * (1 + y[:, None] / 5) + y[:, None] / 2, y


def fit_and_predict(model: Any, X: Floats, y: Ints) -> Floats:
    return model.fit(X, y).predict_proba(X)


def rows() -> Iterator[list[str]]:
    models = [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")]
    models += [LinearDiscriminantAnalysis(solver=solver) for solver in ("svd", "lsqr")]
    models += [QDA(), StableQDA(estimator="standard"), LDA()]
    ratios = []
    for shape in SHAPES:
        X, y = gaussian_classes(*shape)
        calls = [partial(fit_and_predict, model, X, y) for model in models]
        svd, eigen, lda_svd, lda_lsqr, qda, stable, lda = best_times(*calls)
        rival = min(svd, eigen)
        ratios.append([rival / qda, rival / stable, lda_svd / lda, min(lda_svd, lda_lsqr) / lda])
        name = "{:,} x {}, {} classes".format(*shape)
        yield [name, f"{qda * 1000:.1f}", *(f"{ratio:.1f}x" for ratio in ratios[-1])]
    yield ["geometric mean", "", *(f"**{ratio:.1f}x**" for ratio in gmean(ratios))]


def main() -> None:
    header = ["shape", "QDA, ms", "QDA", "Stable-QDA, standard", "LDA", "LDA against lsqr"]
    print_table(header, rows())


if __name__ == "__main__":
    main()
