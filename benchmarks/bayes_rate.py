"""Error above the Bayes rate, on generated classes of 500 rows each.

python -m benchmarks.bayes_rate [SEEDS]
"""

import sys
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.timing import print_table
from stableqda import QDA, DiscriminantBlend, DiscriminantCV, Spec, StableQDA
from stableqda.core.arrays import Floats, Ints
from stableqda.core.known import known_model
from stableqda.core.model import Model

ROWS, TEST_ROWS = 500, 20_000


def stable(alpha: float, p: int) -> Model:
    locations = [np.zeros(p), np.full(p, 2.5 / np.sqrt(p))]
    return known_model(locations, [np.eye(p), 3 * np.eye(p)], [0.5, 0.5], Spec("exact", alpha))


def shaped(alpha: float) -> dict[str, Model]:
    """Two classes in the plane, made of clusters or skewed."""

    def model(locations: Any, scatters: Any, **parts: Any) -> Model:
        return known_model(locations, scatters, [0.5, 0.5], Spec("exact", alpha), **parts)

    ball, up, down = np.eye(2), [[1.5, 0.9], [0.9, 1]], [[1, -0.6], [-0.6, 0.8]]
    ring = [[3 * np.cos(turn), 3 * np.sin(turn)] for turn in np.arange(6) * np.pi / 3]
    return {
        "XOR": model([[2, 2], [-2, -2], [2, -2], [-2, 2]], [ball] * 4, owners=[0, 0, 1, 1]),
        "two places": model([[-3, 0], [3, 1], [0, 0]], [up, ball, down], owners=[0, 0, 1]),
        "three each": model(ring, [up, down, ball] * 2, owners=[0, 1] * 3),
        "skewed": model([[0, 0], [-1, 0.5]], [4 * ball, up], slants=[[4, 1], [0, -3]]),
    }


def drawn(truth: Model, n: int, seed: int) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(seed)
    X = np.concatenate([truth.density.sample(k, n, rng) for k in (0, 1)])
    return X, np.repeat([0, 1], n)


def gaps(truth: Model, models: Sequence[Any], seeds: int) -> list[str]:
    """The Bayes rate, and each model's mean error above it, in points."""
    X, y = drawn(truth, TEST_ROWS, seeds)
    best = (truth.predict(X) != y).mean()
    samples = [drawn(truth, ROWS, seed) for seed in range(seeds)]
    above = [np.mean([1 - m.fit(*s).score(X, y) - best for s in samples]) for m in models]
    return [f"{100 * value:.2f}" for value in (best, *above)]


def stable_rows(seeds: int) -> Iterator[list[str]]:
    models = [StableQDA("fit", "exact", "mle"), StableQDA(), QDA()]
    for p in (2, 10):
        for alpha in (1.0, 1.5, 2.0):
            tuned = [DiscriminantCV(), DiscriminantBlend()]
            yield [str(p), str(alpha), *gaps(stable(alpha, p), [*models, *tuned], seeds)]


def shaped_rows(seeds: int) -> Iterator[list[str]]:
    models = [StableQDA(components="auto", skew=True), DiscriminantCV(), DiscriminantBlend()]
    for alpha in (1.3, 2.0):
        for name, truth in shaped(alpha).items():
            yield [name, str(alpha), *gaps(truth, models, seeds)]


def main() -> None:
    warnings.simplefilter("ignore")
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    tuned = ["`DiscriminantCV()`", "`DiscriminantBlend()`"]
    plain = ["exact, mle, fitted", "`StableQDA()`", "QDA"]
    print_table(["p", "tail index", "Bayes rate", *plain, *tuned], stable_rows(seeds))
    header = ["classes", "tail index", "Bayes rate", "components and skew", *tuned]
    print_table(header, shaped_rows(seeds))


if __name__ == "__main__":
    main()
