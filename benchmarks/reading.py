"""`read_table` beside `pandas.read_csv`, which is told the format that `read_table` must guess."""

import gzip
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import best_times, print_table
from stableqda.tables import read_table

ROWS = 285_000
# Run in a process of its own, so that earlier reads do not count.
PEAK_MEMORY = """
import sys, threading, psutil
from stableqda.tables import read_table
process = psutil.Process()
before = peak = process.memory_info().rss
reader = threading.Thread(target=read_table, args=[sys.argv[1]])
reader.start()
while reader.is_alive():
    peak = max(peak, process.memory_info().rss)
    reader.join(0.002)
print(peak - before)
"""


def generated(n_rows: int, n_features: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_t(3, (n_rows, n_features))).add_prefix("V")
    return frame.assign(label=(rng.random(n_rows) < 0.0017).astype(int))


def cases() -> Iterator[tuple[str, str, pd.DataFrame, dict]]:
    """A title, a file name, the table, and the options with which pandas writes and reads it."""
    full = generated(ROWS, 30)
    short = full.round(4)
    stray = short.astype({"V7": object})
    stray.loc[ROWS // 2, "V7"] = "3*"
    yield "285,000 x 30, full precision", "full.csv", full, {}
    yield "285,000 x 30, four decimals", "short.csv", short, {}
    yield "the same, gzip", "short.csv.gz", short, {}
    yield "the same, decimal commas", "commas.csv", short, {"sep": ";", "decimal": ","}
    yield "the same, one stray value", "stray.csv", stray, {}
    yield "2,000 x 1,999", "wide.csv", generated(2_000, 1_999).round(4), {}
    yield "200 x 10", "small.csv", generated(200, 10).round(4), {}


def measure(folder: Path) -> Iterator[list[str]]:
    for title, name, frame, options in cases():
        path = folder / name
        text = frame.to_csv(index=False, **options).encode()
        path.write_bytes(gzip.compress(text, 1) if path.suffix == ".gz" else text)
        ours, theirs = best_times(partial(read_table, path), partial(pd.read_csv, path, **options))
        peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path]))
        yield [
            title,
            f"{path.stat().st_size / 2**20:.2f}",
            f"{ours * 1000:,.0f}",
            f"{theirs * 1000:,.0f}",
            f"{ours / theirs:.2f}",
            f"{peak / len(text):.1f}" if len(text) > 2**20 else "-",
        ]


def main() -> None:
    warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # about the stray value
    header = ["file", "MB", "read_table, ms", "pandas, ms", "ratio", "peak memory / size as text"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, measure(Path(folder)))


if __name__ == "__main__":
    main()
