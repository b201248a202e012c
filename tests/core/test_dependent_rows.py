"""Copies are told from coincidences, and alike neighbours from a sorted file."""

import numpy as np
import pytest

from stableqda.core.holdout.copies import copy_groups
from stableqda.core.holdout.neighbours import neighbour_blocks

SEEDS = range(5)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("p", "digits"), [(2, 2), (6, 1), (12, 0), (30, 6)])
def test_oversampled_rows_are_grouped_with_their_copies(seed, p, digits):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(200, p)) * 2).round(digits)
    X[0, 0] = np.nan
    source = rng.permutation(np.r_[np.arange(200), rng.integers(20, size=160)])
    groups = copy_groups(X[source], (source < 20).astype(int))
    assert len(set(zip(groups, source, strict=True))) == 200 and len(set(groups)) >= 198


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shared", [0, 2])
@pytest.mark.parametrize(
    ("n", "p", "scale"), [(500, 1, 100), (2000, 2, 30), (300, 4, 1), (3000, 6, 1), (500, 12, 0.3)]
)
def test_coarse_rows_that_coincide_are_left_alone(seed, shared, n, p, scale):
    rng = np.random.default_rng(seed)
    X = (scale * (rng.normal(size=(n, p)) + shared * rng.normal(size=(n, 1)))).round()
    assert copy_groups(X, rng.integers(2, size=n)) is None


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("n", [60, 400, 8000])
def test_sorting_makes_no_blocks(seed, n):
    rng = np.random.default_rng(seed)
    codes, kind, factor = rng.integers(3, size=n), rng.integers(4, size=n), rng.normal(size=n)
    X = rng.normal(size=(n, 5)) * 0.3 + (factor + codes + 2 * kind)[:, None]
    X = np.c_[X, kind]
    for keys in (
        [codes],
        [X[:, 0]],
        [-X[:, 1], codes],
        [X[:, 0], kind],
        [(kind + 2) % 4],
        [factor],
    ):
        order = np.lexsort(keys)
        assert neighbour_blocks(X[order], codes[order]) is None


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize(("subjects", "repeats"), [(30, 5), (150, 2), (12, 40), (2000, 6)])
def test_runs_of_one_subject_make_blocks(seed, by_class, subjects, repeats):
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), repeats)
    codes = (np.arange(subjects) * 2 // subjects if by_class else np.arange(subjects) % 2)[subject]
    X = rng.normal(size=(subjects, 8))[subject] + 0.4 * rng.normal(size=(len(subject), 8))
    blocks = neighbour_blocks(X, codes)
    parted = len(set(zip(blocks, subject, strict=True))) - subjects
    assert parted <= (2 if subjects > 20 else subjects)
    assert all(len(set(blocks[codes == k])) >= 5 for k in (0, 1))
