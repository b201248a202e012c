"""The iterative estimators, the exact density, DiscriminantCV, and growth with the rows."""

import shutil
import subprocess
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import levy_stable
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV

from benchmarks.timing import best_times, print_table
from stableqda import QDA, DiscriminantCV, StableQDA, sample_stable, stable_logpdf
from stableqda.core.arrays import Floats, Ints
from stableqda.core.laws.stable_density import stable_density

MASS_SCRIPT = """
table <- matrix(readBin(commandArgs(TRUE)[1], "double", 1e8), ncol = 31, byrow = TRUE)
X <- table[, 1:30]; y <- factor(table[, 31]); library(MASS)
cat(system.time(qda(X, y, method = "t"))[["elapsed"]])
"""


def stable_classes(n: int, p: int, rare_share: float = 0.5) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(0)
    y = (rng.random(n) < rare_share).astype(int)
    X = sample_stable(n, 1.6, np.zeros(p), np.eye(p) + 0.3, rng)
    return X * (1 + y[:, None]) + y[:, None], y


def mass_seconds(X: Floats, y: Ints) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        np.c_[X, y].tofile(path)
        return float(subprocess.check_output(["Rscript", "-e", MASS_SCRIPT, path]))


def estimator_rows() -> Iterator[list[object]]:
    X, y = stable_classes(285_000, 30, 0.0017)
    rivals = [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")]
    models = {name: StableQDA(estimator=name) for name in ("auto", "standard", "robust", "mle")}
    models["exact, mle, alpha fitted"] = StableQDA("fit", "exact", "mle")
    svd, eigen, *times = best_times(*(partial(m.fit, X, y) for m in [*rivals, *models.values()]))
    rows = [(name, m.iterations_, t) for (name, m), t in zip(models.items(), times, strict=True)]
    if shutil.which("Rscript"):
        rows.append(('MASS `qda(method="t")`', "", mass_seconds(X, y)))
    for name, iterations, time in rows:
        yield [name, iterations, f"{time:.2f}", f"{time / svd:.1f}x", f"{time / eigen:.1f}x"]


def rival_rows() -> Iterator[list[str]]:
    x = sample_stable(100_000, 1.5, [0], [[1]], 0)

    def density_with_its_table() -> None:
        stable_density.cache_clear()
        stable_logpdf(x, 1.5, [0], [[1]])

    ours, scipys = best_times(density_with_its_table, lambda: levy_stable.logpdf(x[:200], 1.5, 0))
    ratio = scipys / 200 / (ours / len(x))
    yield ["`stable_logpdf`, 100,000 points", f"{ours:.3f}", "`levy_stable`", f"{ratio:,.0f}x"]
    for n, p in [(500, 5), (5000, 20)]:
        X, y = stable_classes(n, p)
        chooser = DiscriminantCV("accuracy").fit(X, y)
        grid = [{k: [v] for k, v in params.items()} for params in chooser.cv_results_["params"]]
        search = GridSearchCV(StableQDA(), grid)
        ours, theirs = best_times(partial(chooser.fit, X, y), partial(search.fit, X, y), fewest=1)
        name = f"`DiscriminantCV`, {n:,} x {p}"
        yield [name, f"{ours:.1f}", "`GridSearchCV`", f"{theirs / ours:.1f}x"]


def peak_megabytes(call: Callable[[], object]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth_rows() -> Iterator[list[str]]:
    for n in (285_000, 2_850_000):
        X, y = stable_classes(n, 30, 0.0017)
        for model in (QDA(), StableQDA()):
            fit, predict = partial(model.fit, X, y), partial(model.predict_proba, X)
            times = [f"{time:.2f}" for time in best_times(fit, predict)]
            sizes = [X.nbytes / 1e6, peak_megabytes(fit), n * 16 / 1e6, peak_megabytes(predict)]
            yield [f"`{model}`, {n:,} x 30", *times, *(f"{size:.0f}" for size in sizes)]


def main() -> None:
    header = ["fit on 285,000 x 30", "iterations", "seconds", "scikit-learn QDA fits", "with eigen"]
    print_table(header, estimator_rows())
    print_table(["task", "seconds", "rival", "faster by"], rival_rows())
    header = ["model", "fit, s", "predict, s", "X, MB", "fit, MB", "result, MB", "predict, MB"]
    print_table(header, growth_rows())


if __name__ == "__main__":
    main()
