"""The core's own numerical routines, against SciPy's and NumPy's."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import interpolate, optimize, special

from stableqda import sample_stable
from stableqda.core.estimation import tail_index as mcculloch
from stableqda.core.estimation.scatter import whitener
from stableqda.core.estimation.spread import row_medians
from stableqda.core.laws.numerics import CubicSpline, falling_root, log_gamma


def test_log_gamma():
    z = np.geomspace(0.05, 5e4, 40)[:, None] + 1j * np.r_[0, np.geomspace(0.01, 2e4, 40)]
    found, expected = log_gamma(z), special.loggamma(z)
    assert_allclose(found.real, expected.real, rtol=1e-13, atol=1e-12)
    assert_allclose(np.exp(1j * found.imag), np.exp(1j * expected.imag), atol=1e-9)


def test_the_spline_is_scipys():
    x = 9 * np.linspace(0, 1, 200) ** 2
    expected = interpolate.CubicSpline(x, np.sin(x), bc_type=((1, 1.0), "not-a-knot"))
    spline, at = CubicSpline(x, np.sin(x), 1.0), np.linspace(0, 9, 5000)
    assert_allclose(spline(at), expected(at), atol=2e-8)
    assert_allclose(spline.slope(at), expected(at, 1), atol=5e-6)


@pytest.mark.parametrize(
    "f", [lambda x: 3 - x, lambda x: np.tanh(40 - x), lambda x: 0.1 - np.exp(x)]
)
def test_roots(f):
    assert falling_root(f, -300, 200, 1e-9) == pytest.approx(optimize.brentq(f, -300, 200))


@pytest.mark.parametrize("p", [1, 2, 5, 70])
def test_whiteners_in_any_units(p):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3 * p, p)) * np.geomspace(1e-9, 1e12, p)
    whiten = whitener(rows.T @ rows)
    assert_allclose(whiten @ rows.T @ rows @ whiten.T, np.eye(p), atol=1e-10)
    assert not np.triu(whiten, 1).any()
    assert whitener(rows[: p - 1].T @ rows[: p - 1]) is None


@pytest.mark.parametrize("n", [1, 2, 7, 40])
def test_medians_with_weights_are_those_of_repeated_rows(n):
    rng = np.random.default_rng(n)
    values, weights = rng.normal(size=(5, n)), rng.integers(1, 4, n)
    assert_allclose(row_medians(values), np.median(values, axis=1))
    assert_allclose(row_medians(values, weights), np.median(values.repeat(weights, 1), axis=1))


def test_mccullochs_table_is_read_bilinearly():
    X = np.random.default_rng(0).standard_t(np.linspace(0.7, 8, 30), (1000, 30))
    q05, q25, q50, q75, q95 = np.quantile(X + abs(X) / 3, mcculloch.LEVELS, axis=0, method="hazen")
    axes = (mcculloch._WIDTHS, mcculloch._SKEWS)
    width, skew = (q95 - q05) / (q75 - q25), abs(q95 + q05 - 2 * q50) / (q95 - q05)
    cells = np.c_[np.clip(width, 2.439, 25), skew]
    expected = interpolate.interpn(axes, np.array(mcculloch._INDICES), cells)
    assert_allclose(mcculloch.tail_index(X + abs(X) / 3), expected)


def test_an_index_at_the_end_of_the_table_has_an_open_interval():
    X = np.hstack([sample_stable(5000, alpha, [0], [[1]], 0) for alpha in (0.4, 1.2)])
    low, high = mcculloch.tail_index_interval(X)
    assert mcculloch.at_floor(mcculloch.tail_index(X)).tolist() == [True, False]
    assert (low[0], high[0]) == (0, 0.6)
    assert 1 < low[1] < 1.2 < high[1]


def test_the_core_fits_with_numpy_alone_and_starts_no_thread():
    program = """
import sys, threading, numpy as np
from stableqda.core.labelled import LabelledRows
from stableqda.core.spec import Spec
from stableqda.core.training import TrainingSet
threading.Thread.start = None
X = np.random.default_rng(0).normal(size=(600, 2))
spec = Spec("exact", "fit", "auto", calibrate=True)
model = TrainingSet(LabelledRows.of(X, X[:, 0] > 0)).fit(spec)
model.predict(np.tile(X, (1000, 1)))
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"scipy", "pandas", "sklearn", "threadpoolctl"} & set(loaded)
