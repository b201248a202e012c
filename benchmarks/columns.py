"""Time the way from a table to held-out labelled rows: `python benchmarks/columns.py`."""

import time

import numpy as np
import pandas as pd

from stableqda.tables import Table
from stableqda.tables.dataset import prepare, suggest
from stableqda.tables.holding_out import ways_to_hold_out

SHAPES = [(1_000, 10), (20_000, 20), (285_000, 30), (300, 2_000), (300, 25_000)]


def seconds(values: np.ndarray, labels: np.ndarray) -> list[float]:
    """CPU time of the roles, the rows and the ways to hold them out."""
    table = Table(pd.DataFrame(values).add_prefix("x").assign(label=labels))
    clock = [time.process_time()]
    choice = suggest(table)
    clock.append(time.process_time())
    data = prepare(table, choice.label, choice.features)
    clock.append(time.process_time())
    ways_to_hold_out(table, choice, data)
    return np.diff([*clock, time.process_time()]).tolist()


def main() -> None:
    rng = np.random.default_rng(0)
    print(f"{'':28}suggest prepare hold out")
    for shape in SHAPES:
        labels = rng.choice(["a", "b"], shape[0])
        for kind, values in (
            ("fractions", rng.normal(size=shape)),
            ("counts", rng.poisson(9, shape)),
        ):
            times = "".join(f"{each:8.3f}" for each in seconds(values, labels))
            print(f"{shape[0]:>7,} x {shape[1]:<7,} {kind:9}{times}")


if __name__ == "__main__":
    main()
