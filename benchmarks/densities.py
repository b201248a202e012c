"""What each kind of class density costs to fit and to score, beside plain Stable-QDA."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import best_times, print_table
from stableqda import StableQDA
from stableqda.core.arrays import Ints

SHAPES = [(1000, 2), (20_000, 20)]
WIDE_SHAPES = [(300, 2000), (300, 25_000)]
SETTINGS = {
    "plain": {},
    "3 components": {"components": 3},
    "16 components": {"components": 16},
    "components by BIC": {"components": "auto"},
    "skew": {"skew": True},
    "normal scores": {"symmetrize": "normal-scores"},
}


def heavy_classes(n: int, p: int) -> tuple[pd.DataFrame, Ints]:
    y = np.arange(n) % 3
    rng = np.random.default_rng(0)
    mixing = 1 / np.sqrt(rng.chisquare(3, (n, 1)) / 3)
    return pd.DataFrame(mixing * rng.normal(size=(n, p)) + y[:, None]), y


def timed(name: str, X: pd.DataFrame, y: Ints, **settings: object) -> list[str]:
    model = StableQDA().set_params(**settings)
    times = best_times(partial(model.fit, X, y), partial(model.predict_proba, X))
    return ["{:,} x {:,}".format(*X.shape), name, *(f"{1000 * each:.1f}" for each in times)]


def rows() -> Iterator[list[str]]:
    for shape in SHAPES:
        X, y = heavy_classes(*shape)
        for name, settings in SETTINGS.items():
            yield timed(name, X, y, **settings)
        yield timed("10% gaps", X.mask(np.random.default_rng(1).random(shape) < 0.1), y)
        text = {column: np.where(X[column] > 1, "high", "low") for column in X.columns[::2]}
        yield timed("half the columns text", pd.DataFrame({**dict(X.items()), **text}), y)
    for shape in WIDE_SHAPES:
        yield timed("factors", *heavy_classes(*shape))


def main() -> None:
    print_table(["shape", "model", "fit, ms", "predict_proba, ms"], rows())


if __name__ == "__main__":
    main()
