"""Held-out error against the Bayes rate, and against scikit-learn on real tables.

    python -m benchmarks.accuracy [FOLDER]

FOLDER holds CSV files whose last column is the class. Without it, the bundled sets are used.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import gmean
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.feature_selection import VarianceThreshold
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import print_table
from stableqda import DiscriminantCV, StableQDA, read_table, sample_stable
from stableqda.bundled import BUNDLED, load_bundled
from stableqda.core.arrays import Floats, Ints
from stableqda.core.model import known_model
from stableqda.core.spec import Spec
from stableqda.tables.dataset import Dataset, prepare, suggest

SEEDS = 10


def two_classes(alpha: float, p: int, n: int, seed: int) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(seed)
    parts = [sample_stable(n, alpha, m, S, rng) for m, S in zip(*parameters(p), strict=True)]
    return np.concatenate(parts), np.repeat([0, 1], n)


def parameters(p: int) -> tuple[list[Floats], list[Floats]]:
    return [np.zeros(p), np.full(p, 2.5 / np.sqrt(p))], [np.eye(p), 3 * np.eye(p)]


def bayes_rows() -> Iterator[list[str]]:
    for p in (2, 10):
        for alpha in (1.0, 1.25, 1.5, 1.75, 1.9, 2.0):
            X, y = two_classes(alpha, p, 50_000, SEEDS)
            bayes = known_model(*parameters(p), [0.5, 0.5], Spec("exact", alpha))
            best = (bayes.predict(X) != y).mean()
            samples = [two_classes(alpha, p, 500, seed) for seed in range(SEEDS)]
            models = [
                StableQDA("fit", "exact", "mle"),
                StableQDA(),
                QuadraticDiscriminantAnalysis(),
            ]
            gaps = [np.mean([1 - m.fit(*s).score(X, y) - best for s in samples]) for m in models]
            yield [str(p), str(alpha), *(f"{100 * value:.2f}" for value in (best, *gaps))]


def tables(folder: Path | None) -> Iterator[tuple[str, Dataset]]:
    if folder is None:
        for key, entry in BUNDLED.items():
            table = load_bundled(key)
            yield key, prepare(table, entry.label, suggest(table, entry.label).features)
        return
    for path in sorted(folder.glob("*.csv")):
        table = read_table(path)
        *features, label = table.frame.columns
        yield path.stem, prepare(table, label, features)


def error(model: Any, data: Dataset) -> float:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return 1 - cross_val_score(model, data.X, data.codes, cv=folds, error_score="raise").mean()


def qda_error(data: Dataset) -> float:
    """On scaled columns; where a covariance is singular, with a shrinkage of 0.001."""
    steps = (VarianceThreshold(), StandardScaler())
    try:
        return error(make_pipeline(*steps, QuadraticDiscriminantAnalysis(tol=1e-10)), data)
    except (np.linalg.LinAlgError, ValueError):
        shrunk = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=1e-3, tol=1e-15)
        return error(make_pipeline(*steps, shrunk), data)


def real_rows(folder: Path | None) -> Iterator[list[str]]:
    ratios = []
    for name, data in tables(folder):
        lda, qda = error(LinearDiscriminantAnalysis(), data), qda_error(data)
        stable, chosen = error(StableQDA(), data), error(DiscriminantCV(), data)
        ratios.append([stable / qda, chosen / min(lda, qda)])
        yield [name, *(f"{100 * value:.2f}" for value in (lda, qda, stable, chosen))]
    stable, chosen = gmean(ratios) - 1
    yield ["geometric mean", "", "", f"{stable:+.0%} on QDA", f"{chosen:+.0%} on the better"]


def main() -> None:
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    if folder is None:
        header = ["p", "tail index", "Bayes rate", "exact, mle, fitted", "`StableQDA()`", "QDA"]
        print_table(header, bayes_rows())
    print_table(
        ["error, %", "LDA", "QDA", "`StableQDA()`", "`DiscriminantCV()`"], real_rows(folder)
    )


if __name__ == "__main__":
    main()
