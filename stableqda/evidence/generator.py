"""Two equally common stable classes of one shape, which differ in centre and in scale."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import toeplitz

from stableqda.core.arrays import Floats, Ints
from stableqda.core.laws.sampling import sample_stable
from stableqda.evidence.settings import Settings

TEST_ROWS = 2500  # of each class
_TRAINING, _TEST, _OUTLIERS = range(3)


class Sample(NamedTuple):
    X: Floats
    codes: Ints


def parameters(settings: Settings) -> tuple[Floats, Floats]:
    """The locations (2, p) and scatters (2, p, p). The second class is the wider."""
    p, shape = settings.features, _shape(settings)
    diagonal = np.ones(p)
    step = settings.separation * diagonal / np.sqrt(diagonal @ np.linalg.solve(shape, diagonal))
    scale = 10 ** (settings.log10_ratio / p / 2)
    return np.array([-step / 2, step / 2]), np.array([shape / scale, shape * scale])


def held_out_sample(settings: Settings, seed: int) -> Sample:
    """Never contaminated, and the same whatever the number of training rows."""
    return _draw(settings, TEST_ROWS, np.random.default_rng([seed, _TEST]))


def training_sample(settings: Settings, seed: int, rows: int | None = None) -> Sample:
    """A larger contamination replaces more of the same rows, so that the two can be paired."""
    rows = rows or settings.rows
    X, codes = _draw(settings, rows, np.random.default_rng([seed, _TRAINING]))
    if settings.contamination:
        replaced = np.arange(len(X)) % rows < round(settings.contamination * rows)
        X[replaced] = _outliers(settings, rows, np.random.default_rng([seed, _OUTLIERS]))[replaced]
    return Sample(X, codes)


def describe(settings: Settings, varied: tuple[str, ...] = ()) -> str:
    """The generator in words, less the settings that an experiment varies itself."""
    optional = {
        "alpha": f"a tail index of {settings.alpha:g}",
        "log10_ratio": f"a determinant ratio of {ratio_text(settings.log10_ratio)}",
        "rows": f"{settings.rows:,} training rows a class",
    }
    facts = ", ".join(text for name, text in optional.items() if name not in varied)
    return (
        f"Two equally common, elliptical stable classes: {settings.features} features, {facts}. "
        "Their scatters are multiples of one matrix, in which features k places apart have "
        f"correlation {settings.correlation:g}ᵏ. Their centres are {settings.separation:g} apart "
        f"in its Mahalanobis distance. Each of {settings.seeds} seeds draws new training rows, and "
        f"{2 * TEST_ROWS:,} clean test rows on which every model is scored. Columns are not "
        "rescaled, since the poster's formulas are in raw units."
    )


def describe_outliers(settings: Settings) -> str:
    return {
        "scattered": f"Gaussian noise around the classes, {settings.reach:g} times as wide",
        "clumped": f"one clump a class, {settings.reach:g} away in a random direction",
        "mislabelled": "rows of the other class",
    }[settings.outliers]


def ratio_text(log10_ratio: float) -> str:
    """To one significant figure."""
    return f"{float(f'{10**log10_ratio:.0e}'):,.0f}"


def _shape(settings: Settings) -> Floats:
    return toeplitz(settings.correlation ** np.arange(settings.features, dtype=float))


def _draw(settings: Settings, rows: int, rng: np.random.Generator) -> Sample:
    pairs = zip(*parameters(settings), strict=True)
    classes = [
        sample_stable(rows, settings.alpha, centre, scatter, rng) for centre, scatter in pairs
    ]
    return Sample(np.vstack(classes), np.repeat([0, 1], rows))


def _outliers(settings: Settings, rows: int, rng: np.random.Generator) -> Floats:
    if settings.outliers == "mislabelled":
        return _draw(settings, rows, rng).X[::-1]
    white = rng.standard_normal((2 * rows, settings.features))
    if settings.outliers == "scattered":
        white *= settings.reach
    else:
        directions = rng.standard_normal((2, settings.features))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        white += settings.reach * directions.repeat(rows, axis=0)
    return white @ np.linalg.cholesky(_shape(settings)).T
