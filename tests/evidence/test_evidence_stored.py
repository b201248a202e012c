"""Stored results are what a fresh run gives, and an old link still gives its numbers."""

from pathlib import Path

import pandas as pd
import pytest

from stableqda.evidence import CLAIMS
from stableqda.evidence.experiment import run_trials
from stableqda.evidence.links import read_link
from stableqda.evidence.stored import stored_results, stored_verdict

# Another machine's rounding can move a test row or two across a boundary.
CLOSE = {"check_dtype": False, "rtol": 1e-3, "atol": 0.1}
VERSION_1 = Path(__file__).with_name("version_1")


@pytest.mark.parametrize("key", CLAIMS)
def test_stored_results_are_those_of_a_fresh_run(key):
    """If a change to the models is meant, run `python -m stableqda.evidence --store`."""
    fresh = CLAIMS[key].run()
    pd.testing.assert_frame_equal(stored_results(key), fresh, **CLOSE)
    assert stored_verdict(key).outcome == CLAIMS[key].judge(fresh).outcome


@pytest.mark.parametrize("key", CLAIMS)
def test_a_version_1_link_gives_the_numbers_of_its_release(key):
    """The files hold the first seed of each claim, and every real set. Never edit them."""
    claim, settings, _ = read_link({"v": "1", "claim": key, "sets": "all"})
    rounds = claim.rounds(settings)
    fresh = run_trials(sum(rounds, []) if key == "real-data" else rounds[0])
    released = pd.read_csv(VERSION_1 / f"{key}.csv")
    pd.testing.assert_frame_equal(fresh[list(released)], released, **CLOSE)
