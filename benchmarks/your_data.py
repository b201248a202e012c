"""The analyst's table: how soon its picture and answer come, beside boosting's cross-validation.

python -m benchmarks.your_data [--sizes 1000x10 20000x20 285000x30]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict

from benchmarks.timing import print_table, seconds
from stableqda import sample_stable
from stableqda.analysis import Decision, Study, decide, explain_row, judge, suggest_settings
from stableqda.analysis.picture import class_picture
from stableqda.charts.study.models import picture_chart
from stableqda.live.charts import Size, chart_payload
from stableqda.tables import read_table
from stableqda.threads import serial_blas

SIZES = ("1000x10", "20000x20", "285000x30")
FRAUD, LARGE = 0.0017, 100_000


def write_file(path: Path, rows: int, features: int = 30) -> None:
    """Heavy-tailed rows with a wider second class, which in a large table is as rare as fraud."""
    rng = np.random.default_rng(0)
    fraud = rng.random(rows) < (FRAUD if rows > LARGE else 0.2)
    X = sample_stable(rows, 1.7, np.zeros(features), np.eye(features), rng)
    X[fraud] = 2 * X[fraud] + 1
    frame = pd.DataFrame(X).add_prefix("V").assign(label=fraud.astype(int))
    frame.to_csv(path, index=False, float_format="%.15g")


def line(path: Path, size: str) -> list[str]:
    """The page's own steps, in its order, from the table as it has been read."""
    rows, features = map(int, size.split("x"))
    write_file(path, rows, features)
    table = read_table(path)
    with serial_blas:
        start = time.perf_counter()
        study = Study(table, suggest_settings(table))
        picture = picture_chart(class_picture(study), study.data, study.comparison.positive)
        chart_payload(picture, Size())
        steps = study.steps()
        next(step for step in steps if study.comparison.results)
        judge(study.comparison)
        first = time.perf_counter() - start
        for _ in steps:
            pass
        judge(study.comparison, study.diagnosis)
        whole = time.perf_counter() - start
    model, data = study.model(), study.data
    cut = seconds(lambda: decide(model, Decision("costs", miss=10)))
    row = seconds(lambda: explain_row(study, model, 0))
    theirs = seconds(
        lambda: cross_val_predict(HistGradientBoostingClassifier(), data.X, data.codes, cv=5)
    )
    ratios = [f"{ours:.2f} s ({ours / theirs:.2f}x)" for ours in (first, whole)]
    return [f"{rows:,} x {features}", f"{theirs:.2f} s", *ratios, f"{cut:.3f} s", f"{row:.3f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=SIZES)
    header = ["Table", "Boosting, five folds", "Picture and first rows (target 0.5x, or 1 s)"]
    header += ["Whole answer (target 5x)", "A new cut", "A row"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        print_table(header, (line(path, size) for size in parser.parse_args().sizes))


if __name__ == "__main__":
    main()
