"""The page's links, its shared worker and its charts, without a browser."""

from dataclasses import replace

import pytest

from stableqda.charts.evidence.views import VIEWS
from stableqda.evidence import CLAIMS, Settings
from stableqda.evidence.claims import winners
from stableqda.evidence.experiment import seed_rounds, tidy
from stableqda.evidence.links import read_link, write_link
from stableqda.hosts.jobs import Visitor
from stableqda.hosts.streamlit.evidence.run import Run, shared_run

# Links that people have kept. Never edit these.
VERSION_1_KEYS = [
    "winners",
    "likelihood",
    "consistency",
    "fixed-alpha",
    "contamination",
    "calibration",
    "real-data",
]
VERSION_1 = {
    "v": "1",
    "claim": "contamination",
    "contamination": "0.35",
    "outliers": "clumped",
    "reach": "25.0",
    "alpha": "1.25",
    "log10_ratio": "4.0",
    "rows": "150",
    "features": "3",
    "separation": "1.5",
    "correlation": "0.6",
    "seeds": "4",
    "first_seed": "7",
}


def test_a_version_1_link_opens_whole():
    claim, settings, problems = read_link(VERSION_1)
    assert settings == Settings(1.25, 4.0, 3, 150, 1.5, 0.6, 0.35, 25.0, "clumped", 4, 7)
    as_now_written = {"v": "2", "reach": "25", "log10_ratio": "4"}
    assert (write_link(claim, settings), problems) == (VERSION_1 | as_now_written, [])
    assert read_link({"v": "1", "claim": "real-data", "sets": "all"}).settings.sets == "all"
    assert all(read_link({"v": "1", "claim": key}).claim.key == key for key in VERSION_1_KEYS)


def test_a_version_2_link_opens_whole():
    link = {"v": "2", "claim": "real-data", "sets": "all", "scoring": "own", "first_seed": "3"}
    claim, settings, _ = read_link(link)
    assert settings == Settings(first_seed=3, sets="all", scoring="own")
    assert write_link(claim, settings) == link


@pytest.mark.parametrize("bad", ["", "nan", "1e9", "-3", "2.5", "many", "9" * 5000])
def test_a_bad_value_is_named_and_loses_no_other(bad):
    _, settings, (problem,) = read_link(VERSION_1 | {"rows": bad})
    assert "rows" in problem
    assert settings == replace(read_link(VERSION_1).settings, rows=500)


@pytest.mark.parametrize("query", [{"claim": "other"}, {"v": "3", "claim": "winners"}])
def test_an_unknown_link_opens_the_overview_and_says_so(query):
    claim, _, problems = read_link(query)
    assert claim is None
    assert len(problems) == 1


def test_visitors_share_a_run():
    calls = []

    def trial(settings, seed):
        calls.append(seed)
        return [{"seed": seed}]

    claim = replace(
        CLAIMS["calibration"],
        key="counted",
        rounds=lambda settings: seed_rounds(trial, settings),
        judge=len,
    )
    for _ in range(2):
        run = shared_run(claim, Settings(seeds=3))
        list(run.ticks(Visitor()))
        assert (calls, run.verdict()) == ([0, 1, 2], 3)


def test_a_provisional_verdict_uses_whole_seeds_and_needs_three():
    run = Run(replace(CLAIMS["consistency"], judge=len), Settings())
    run.outcomes = [[{"error": 1}]] * 14
    assert run.verdict() is None
    run.outcomes = [[{"error": 1}]] * 18
    assert run.verdict() == 15


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=list(CLAIMS))
def test_every_chart_is_drawn_from_the_first_trial_on(claim):
    first = claim.rounds(replace(claim.defaults, features=2, rows=50))[0][0]
    results = tidy([first.run()])
    for draw in VIEWS[claim.key].charts.values():
        assert draw(results).data


def test_the_map_puts_each_winner_in_its_cell_under_the_posters_rule():
    results = tidy([winners.trial(Settings(), 0, 2.0, 5.0)])
    _, labels, rule = VIEWS["winners"].charts["The poster's three"](results).data
    assert (labels.x[0], labels.y[0]) == (5, 8)
    assert "Gaussian" in labels.text[0]
    first_standard = [winners.ALPHAS[int(y + 0.5)] for y in rule.y[:-1]]
    assert first_standard == [2.0, 2.0, 1.8, 1.7, 1.6, 1.6]
