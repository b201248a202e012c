"""The analyst's wait, beside five-fold cross-validation of scikit-learn's default boosting.

python -m benchmarks.your_data [--size ROWS COLUMNS]... [--cpu]
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict

from benchmarks.timing import print_table
from stableqda import read_table, sample_stable
from stableqda.analysis import Decision, Importance, Study, decide, explain_row, suggest_settings
from stableqda.analysis.picture import class_picture
from stableqda.threads import serial_blas

SIZES = ((1000, 10), (20_000, 20), (285_000, 30))
RARE_ROWS = 500  # as in the public fraud data, for the largest table


def write_file(path: Path, rows: int, columns: int) -> None:
    """Heavy-tailed rows with a smaller, wider class, to 15 digits."""
    rng = np.random.default_rng(0)
    flagged = rng.random(rows) < (RARE_ROWS / rows if rows > 100_000 else 0.3)
    X = sample_stable(rows, 1.7, np.zeros(columns), np.eye(columns), rng)
    X[flagged] = 2 * X[flagged] + 1
    frame = pd.DataFrame(X).add_prefix("V").assign(label=flagged.astype(int))
    frame.to_csv(path, index=False, float_format="%.15g")


def measure(path: Path, cpu: bool) -> tuple[dict[str, float], float, int]:
    """Each wait and the boosting's, in seconds, and the process's peak bytes."""
    clock = time.process_time if cpu else time.perf_counter

    def seconds(work: Callable[[], object]) -> float:
        start = clock()
        work()
        return clock() - start

    start = clock()
    table = read_table(path)
    read = clock()
    with serial_blas:
        study = Study(table, suggest_settings(table, "label"))
        class_picture(study)
        next(step for step in study.steps() if "Regularized QDA" in study.comparison.results)
        times = {"Reading": read - start, "First picture and closed-form rows": clock() - read}
        study.run()
        times["Whole default answer"] = clock() - read
        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        model = study.model("Recommended")
        times["Importance"] = seconds(Importance(study, model).run)
        times["A new cut, by costs"] = seconds(lambda: decide(model, Decision("costs", miss=20)))
        times["Opening a row"] = seconds(lambda: explain_row(study, model, 0))
    X, y, boosting = study.data.X, study.data.codes, HistGradientBoostingClassifier(random_state=0)
    return times, seconds(lambda: cross_val_predict(boosting, X, y, method="predict_proba")), peak


def in_fresh_process(work: Callable, *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, action="append")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    for rows, columns in options.size or SIZES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "transactions.csv"
            # A child starts with its parent's peak, so the parent stays small.
            in_fresh_process(write_file, path, rows, columns)
            times, boosting, peak = in_fresh_process(measure, path, options.cpu)
        print(f"{rows:,} x {columns}: boosting {boosting:.3g} s, our peak {peak / 1e6:.0f} MB.\n")
        lines = [(what, f"{own:.3g} s", f"{own / boosting:.2g}x") for what, own in times.items()]
        print_table(("What", "Measured", "Against boosting"), lines)


if __name__ == "__main__":
    main()
