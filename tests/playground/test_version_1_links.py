"""Links that the first release wrote, with the numbers that it showed for each."""

import json
from pathlib import Path

import numpy as np
import pytest

from stableqda.live import build_scene, from_link, to_link
from stableqda.live.cards import card

# "correct" holds each model's correct held-out rows, then its correct tail rows by class.
PINNED = json.loads(Path(__file__).with_name("links_version_1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("pinned", PINNED, ids=range(len(PINNED)))
def test_a_version_1_link_gives_the_same_numbers(pinned):
    settings = from_link(pinned["link"])
    scene = build_scene(settings)
    codes = scene.trial.held_out.codes
    correct = {
        key: [np.sum(outcome.fit.predicted == codes), *outcome.score.tail_correct]
        for key, outcome in scene.outcomes.items()
    }
    assert correct == pinned["correct"]
    for key, rows in pinned.get("terms", {}).items():
        assert [" ".join(row["cells"]) for row in card(scene, key)["terms"]] == rows
    assert from_link(to_link(settings)) == settings
