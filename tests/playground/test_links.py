from dataclasses import fields, replace

import numpy as np
import pytest

from stableqda.errors import InputError
from stableqda.live import Settings, build_scene, from_link, salvage_link, to_link
from stableqda.live.plane.shapes import ClassShape, Cluster

# Written by the first release. It must open like this in every later one.
VERSION_1 = (
    "v=1&k=50_-2_0.5_1.2_2_30~80_2_-1_0.8_1.5_-45&add=1_1500000_-2.5&cut=0_7&cp=0.3_0.7&at=1.5_-2"
    "&a=1.2&c=0.1&s=42&l=exact&e=mle&ma=1.3&ts=data&ge=robust&po=0.25&sh=0.75&pr=chosen"
    "&ly=overlay&m=qda_stable&f=posterior&pt=held-out&el=0.9&d=bayes&b=0&er=1&tp=1&z=1&t=0.2"
)
VERSION_1_SETTINGS = {
    "classes": (ClassShape(50, -2, 0.5, 1.2, 2, 30), ClassShape(80, 2, -1, 0.8, 1.5, -45)),
    "added": ((1, 1.5e6, -2.5),),
    "removed": ((0, 7),),
    "chosen_priors": (0.3, 0.7),
    "probe": (1.5, -2),
    "tail": 1.2,
    "contamination": 0.1,
    "seed": 42,
    "likelihood": "exact",
    "estimator": "mle",
    "model_tail": 1.3,
    "tail_source": "data",
    "gaussian_estimator": "robust",
    "pooling": 0.25,
    "shrinkage": 0.75,
    "priors": "chosen",
    "layout": "overlay",
    "models": ("qda", "stable"),
    "fill": "posterior",
    "points": "held-out",
    "mass": 0.9,
    "against": "bayes",
    "bayes": False,
    "errors": True,
    "tails": True,
    "compressed": True,
    "tail_share": 0.2,
}
VERSION_2 = (
    "v=2&k=50_-2_0.5_1.2_2_30.5_4_90~80_2_-1_0.8_1.5_-45_0_0_3_2_0.5_1_0&ks=20_0_3_1_1_0"
    "&add=1_1500000_-2.5~2_0_0&cut=0_7&cp=0.3_0.7&at=1.5_-2&ln=-3_0_3_1"
    "&a=1.2&c=0.1&s=42&l=exact&e=mle&ma=1.3&ts=data&co=2&ms=1&ge=robust&po=0.25&sh=0.75&pr=chosen"
    "&ly=overlay&m=qda_stable&f=posterior&pt=held-out&el=0.9&d=bayes&b=0&er=1&tp=1&z=1&t=0.2"
    "&lm=qda&lg=1"
)
VERSION_2_SETTINGS = VERSION_1_SETTINGS | {
    "classes": (
        ClassShape(50, -2, 0.5, 1.2, 2, 30.5, skew=4, towards=90),
        ClassShape(80, 2, -1, 0.8, 1.5, -45, others=(Cluster(3, 2, 0.5),)),
    ),
    "shelved": (ClassShape(20, 0, 3),),
    "added": ((1, 1.5e6, -2.5), (2, 0, 0)),
    "line": (-3, 0, 3, 1),
    "components": "2",
    "model_skew": True,
    "line_model": "qda",
    "line_log": True,
}


def test_a_version_2_link_opens_whole_and_is_written_the_same():
    settings = from_link(VERSION_2)
    assert {name: getattr(settings, name) for name in VERSION_2_SETTINGS} == VERSION_2_SETTINGS
    assert to_link(settings) == VERSION_2


def test_a_version_1_link_opens_whole():
    settings = from_link(VERSION_1)
    assert {name: getattr(settings, name) for name in VERSION_1_SETTINGS} == VERSION_1_SETTINGS


def test_a_version_1_link_draws_the_same_rows():
    scenario = from_link(VERSION_1).scenario
    X, codes = scenario.training()
    assert np.bincount(codes).tolist() == [49, 81]
    training = [[-5.3636743, 10.409264], [0.33976851, 3.6461903], [2.499608, -0.71644959]]
    held_out = [[-2.814544, 0.9581691], [2.9289736, -2.0527371]]
    np.testing.assert_allclose(X[[0, 20, 100]], training, rtol=1e-6)
    np.testing.assert_allclose(scenario.held_out().X[[0, -1]], held_out, rtol=1e-6)


def test_a_link_carries_every_setting():
    settings = from_link(VERSION_2)
    for field in fields(Settings):
        assert getattr(settings, field.name) != field.default, field.name
    assert from_link(to_link(settings)) == settings


@pytest.mark.parametrize("seed", range(40))
def test_settings_survive_their_link(random_settings, seed):
    settings = replace(random_settings(seed), added=((1, 1e15, -1e-7),), probe=(1e300, 0.1 + 0.2))
    assert from_link(to_link(settings)) == settings


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ("a=1.2", "a=2.5", "Tail index of the data must be a number from 0.6 to 2"),
        ("a=1.2", "a=nan", "Tail index of the data"),
        ("a=1.2", "a=1,2", "must be a number"),
        ("s=42", "s=4.5", "whole number"),
        ("e=mle", "e=best", "Estimator must be one of"),
        ("k=50_", "k=5000000_", "Training rows must be a number from 3 to 2000"),
        ("add=1_", "add=2_", "A point's class"),
        ("cut=0_7", "cut=0", "needs 2 numbers"),
        ("cp=0.3", "cp=-0.3", "A prior"),
        ("at=1.5", "at=inf", "coordinate"),
        ("m=qda_stable", "m=", "Models must be one of"),
    ],
)
def test_one_bad_value_is_named_and_the_rest_is_kept(good, bad, said):
    settings, problems = salvage_link(VERSION_1.replace(good, bad))
    assert len(problems) == 1 and said in problems[0]
    assert (settings.pooling, settings.tail_share) == (0.25, 0.2)
    with pytest.raises(InputError):
        from_link(VERSION_1.replace(good, bad))


@pytest.mark.parametrize("link", [VERSION_1, VERSION_2])
def test_a_link_cut_short_anywhere_is_noticed(link):
    for end in range(len(link)):
        assert salvage_link(link[:end])[1], link[:end]


@pytest.mark.parametrize("link", [VERSION_1.replace("v=1", "v=3"), VERSION_1 + "&x=" + "1" * 10**6])
def test_a_later_version_or_a_huge_link_is_not_guessed_at(link):
    settings, problems = salvage_link(link)
    assert settings == Settings() and "not used" in problems[0]


def test_mangled_links_give_a_scene():
    rng = np.random.default_rng(0)
    junk = ["", "-", "_", "~", "&", "=", "%", "%00", "e9", "e-320", "e999", "nan", "0", "99", "é"]
    for trial in range(600):
        link = (VERSION_1, VERSION_2)[trial % 7 % 2]
        for start in rng.integers(4, len(link), 2):
            link = link[:start] + rng.choice(junk) + link[start + rng.integers(3) :]
        settings, _ = salvage_link(link)
        assert from_link(to_link(settings)) == settings
        if trial % 30 == 0:
            assert 0 <= build_scene(settings).outcomes["bayes"].score.accuracy <= 1
