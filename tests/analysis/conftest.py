"""Small generated tables, and one finished study that many tests read."""

import numpy as np
import pandas as pd
import pytest

from stableqda import sample_stable
from stableqda.analysis import Settings, Study, suggest_settings
from stableqda.tables import read_table


def stable_classes(counts=(150, 90), p=3, alpha=1.5, seed=0):
    rng = np.random.default_rng(seed)
    parts = [
        sample_stable(n, alpha, np.full(p, 1.2 * k), (1 + k) * np.eye(p), rng)
        for k, n in enumerate(counts)
    ]
    order = rng.permutation(sum(counts))
    return np.vstack(parts)[order], np.repeat(np.arange(len(counts)), counts)[order]


@pytest.fixture(scope="session")
def classes():
    return stable_classes


@pytest.fixture(scope="session")
def awkward_file(tmp_path_factory):
    """Names and labels that mean something to HTML, Markdown, Python and spreadsheets."""
    X, y = stable_classes((70, 50))
    frame = pd.DataFrame(X, columns=["<b>size</b>", "=1+1", 'it\'s """ {x} \\'])
    frame.iloc[[3, 40], 1] = np.nan
    frame["row"] = np.random.default_rng(1).normal(size=len(y))
    frame["kind"] = np.array(["</script><i>a</i>", "=SUM(A1)"])[y]
    path = tmp_path_factory.mktemp("files") / "my 'data'.csv"
    frame.to_csv(path, index=False, sep=";", decimal=",")
    return path


@pytest.fixture(scope="session")
def study(awkward_file):
    table = read_table(awkward_file)
    settings = Settings("kind", tuple(table.frame.columns[:-1]))
    return Study(table, settings).run()


@pytest.fixture(scope="session")
def customers(tmp_path_factory):
    """A file with an identifier, a category, gaps, and one column of noise."""
    rng, n = np.random.default_rng(0), 600
    left = rng.random(n) < 0.25
    monthly = rng.random(n) < np.where(left, 0.8, 0.3)
    frame = pd.DataFrame(
        {
            "customer_id": [f"C{i:05}" for i in rng.permutation(n)],
            "calls": (rng.standard_t(3, n) + 2 * left).round(3),
            "spend": np.exp(rng.normal(size=n) - 0.6 * left).round(2),
            "noise": rng.normal(size=n).round(3),
            "contract": np.where(monthly, "monthly", rng.choice(["yearly", "two years"], n)),
            "churn": np.where(left, "yes", "no"),
        }
    )
    frame.loc[[5, 77, 300], "spend"] = np.nan
    path = tmp_path_factory.mktemp("files") / "customers.csv"
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def churn(customers):
    table = read_table(customers)
    return Study(table, suggest_settings(table, "churn")).run()


@pytest.fixture
def no_fitting(monkeypatch):
    for module in ("fitting", "cross_validation"):
        monkeypatch.setattr(
            f"stableqda.analysis.{module}.fit_each", lambda *_: pytest.fail("refit")
        )
