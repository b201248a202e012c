"""The analyst's file: how soon the diagnosis and the first rows come, and the memory they take.

python -m benchmarks.your_data [--rows N] [--repeats N]
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict

from benchmarks.timing import print_table, seconds
from stableqda import sample_stable
from stableqda.analysis import Settings, Study
from stableqda.analysis.alerts import AlertRule, count_alerts
from stableqda.tables import read_table
from stableqda.tables.dataset import suggest
from stableqda.threads import serial_blas

FEATURES, FRAUD = 30, 0.0017


def write_file(path: Path, rows: int) -> None:
    """Heavy-tailed rows with a rare, wider class, to 15 digits as in the public fraud data."""
    rng = np.random.default_rng(0)
    fraud = rng.random(rows) < FRAUD
    X = sample_stable(rows, 1.7, np.zeros(FEATURES), np.eye(FEATURES), rng)
    X[fraud] = 2 * X[fraud] + 1
    frame = pd.DataFrame(X).add_prefix("V").assign(label=fraud.astype(int))
    frame.to_csv(path, index=False, float_format="%.15g")


def opened(path: Path) -> Study:
    table = read_table(path)
    choice = suggest(table, "label")
    return Study(table, Settings(choice.label, tuple(choice.features)))


def one_round(path: Path) -> dict[str, float]:
    times = {"read_csv": seconds(lambda: pd.read_csv(path))}
    with serial_blas:
        start = time.perf_counter()
        study = opened(path)
        ready = time.perf_counter()
        study.diagnosed()
        times["diagnosis"] = time.perf_counter() - start
        next(step for step in study.steps() if study.comparison.results)
        times["first"] = time.perf_counter() - ready
    X, y = study.data.X, study.data.codes
    times["sklearn"] = sum(
        seconds(lambda model=model: cross_val_predict(model(), X, y, cv=5, method="predict_proba"))
        for model in (LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis)
    )
    truth, odds = study.comparison.marker().truth, study.comparison.predictions("QDA").odds
    times["threshold"] = seconds(lambda: count_alerts(truth, odds, AlertRule(budget=500)))
    return times


def whole_study(path: Path) -> tuple[float, int, int]:
    """Seconds, and the process's peak bytes before and after."""

    def peak() -> int:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    before = peak()
    return seconds(lambda: opened(path).run()), before, peak()


def in_fresh_process(work: Callable, *arguments: object) -> tuple:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=285_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "transactions.csv"
        # A child starts with its parent's peak, so the parent stays small until that is measured.
        in_fresh_process(write_file, path, options.rows)
        size = path.stat().st_size
        whole, idle, peak = in_fresh_process(whole_study, path)
        rounds = [one_round(path) for _ in range(options.repeats)]

    def line(what: str, ours: str, against: str, theirs: str) -> tuple[str, ...]:
        mine, other = (statistics.median(each[key] for each in rounds) for key in (ours, theirs))
        ratio = statistics.median(each[ours] / each[theirs] for each in rounds)
        return what, f"{mine:.3g} s", f"{against}, {other:.3g} s", f"{ratio:.3g}x"

    sklearn = "scikit-learn's five-fold LDA and QDA"
    memory = {"with the libraries": peak, "above the libraries": peak - idle}
    lines = [
        line("Reading and diagnosis", "diagnosis", "`pandas.read_csv`", "read_csv"),
        line("Diagnosis and the first nine models", "first", sklearn, "sklearn"),
        line("A new alert budget", "threshold", sklearn, "sklearn"),
        ("Every model, reading included", f"{whole:.3g} s", "", ""),
        *(
            (f"Peak memory, {what}", f"{used / 1e6:.0f} MB", "the file", f"{used / size:.2g}x")
            for what, used in memory.items()
        ),
    ]
    print(f"{options.rows:,} rows x {FEATURES} features, {size / 1e6:.0f} MB.\n")
    print_table(("What", "Measured", "Against", "Ratio"), lines)


if __name__ == "__main__":
    main()
