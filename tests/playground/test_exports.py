import io
import re
import runpy
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from stableqda.bundled import BUNDLED, load_bundled
from stableqda.charts.text import markdown_text, plotly_text
from stableqda.hosts.streamlit.playground.source import Columns
from stableqda.hosts.streamlit.playground.table import table_trial
from stableqda.hosts.streamlit.uploads.tab import LoadedTable
from stableqda.live import Settings, build_scene, to_link
from stableqda.live.cards import card
from stableqda.live.data_file import data_csv
from stableqda.live.figure import figure_svg
from stableqda.live.picture import compose
from stableqda.live.plane.shapes import ClassShape
from stableqda.live.presets import PRESETS
from stableqda.live.script import script_text
from stableqda.tables import read_table
from stableqda.tables.dataset import prepare, suggest

LABELS = ["=1+1", "<b>{x}'''", "10", "9"]
MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))


@pytest.fixture
def check_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def check(scene):
        (tmp_path / "script.py").write_text(script_text(scene), encoding="utf-8")
        imports = re.findall(r"^from (stableqda.*) import (.*)", script_text(scene), re.MULTILINE)
        for module, names in imports:
            assert module == "stableqda"
            assert all(re.search(rf"\b{name}\b", MANUAL) for name in names.split(", ")), names
        runpy.run_path("script.py")
        on_screen = ""
        for shown in (card(scene, key) for key in scene.settings.models):
            if "failure" in shown:
                on_screen += f"{shown['name']}: n{shown['failure'][1:]}\n"
                continue
            on_screen += "{name}: accuracy {accuracy}, tail recall {tailRecall}\n".format(**shown)
            for name, tail in zip(scene.trial.names, shown["tails"], strict=True):
                on_screen += f"    {name}: {tail['count']}\n" * (tail["count"] != "0/0")
        if scene.generated:
            on_screen += f"Bayes rule: accuracy {scene.outcomes['bayes'].score.accuracy:.1%}"
        assert capsys.readouterr().out.startswith(on_screen)

    return check


@pytest.fixture
def upload(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_t(2, (120, 2)) + np.arange(120)[:, None] % 4)
    frame.columns, frame["kind"] = ["größe <i>", '@x"\\'], LABELS * 30
    frame.iloc[3, 0], frame.iloc[5, 2] = np.nan, "lone"
    name = "it's {mine}.csv"
    frame.to_csv(tmp_path / name, sep=";", decimal=",", index=False, encoding="cp1252")
    table = read_table(tmp_path / name)
    return Columns(LoadedTable(name, table, ""), prepare(table, "kind", [0, 1], missing="drop"))


def words_of(svg):
    return [node.text or "" for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def table_scene(columns, **settings):
    return build_scene(Settings(estimator="auto", **settings), table_trial(columns))


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_the_script_prints_a_presets_numbers(check_script, preset):
    check_script(build_scene(preset.settings))


@pytest.mark.parametrize("seed", range(12))
def test_the_script_prints_the_numbers_of_any_settings(check_script, random_settings, seed):
    check_script(
        build_scene(replace(random_settings(seed), added=((1, 50, -3),), removed=((0, 1),)))
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "degenerate",
    [
        {"estimator": "mle", "model_tail": 0.6, "seed": 83},
        {"estimator": "robust-scaled", "seed": 1, "added": ((0, 1, 1),) * 12},
    ],
)
def test_the_script_keeps_a_degenerate_fit_as_the_page_does(check_script, degenerate):
    classes = (ClassShape(4, -2, 0, 1, 10), ClassShape(3, 2, 0))
    scene = build_scene(Settings(classes=classes, models=("stable",), **degenerate))
    assert scene.models["Stable-QDA"].fallbacks
    check_script(scene)


def test_the_script_reports_a_model_that_cannot_be_fitted(check_script):
    scene = build_scene(Settings(classes=(ClassShape(3, 0, 0),) * 2, removed=((0, 0),)))
    assert "qda" in scene.failures
    check_script(scene)


@pytest.mark.parametrize("key", BUNDLED)
def test_the_script_prints_a_bundled_sets_numbers(check_script, key):
    table, label = load_bundled(key), BUNDLED[key].label
    dataset = prepare(table, label, suggest(table, label).measurements[:2])
    columns = Columns(LoadedTable(key, table, key, key), dataset)
    check_script(table_scene(columns, priors="equal"))


def test_the_script_prints_an_uploads_numbers(check_script, upload):
    check_script(table_scene(upload))


def test_the_script_leaves_the_decimal_mark_to_each_column(check_script, tmp_path):
    rows = [f"{i % 7 + i % 2},5;{i * 5 % 13}.25;{i % 3},5;{'ab'[i % 2]}" for i in range(60)]
    (tmp_path / "mixed.csv").write_text("\n".join(["x;y;z;kind", *rows]))
    table = read_table(tmp_path / "mixed.csv")
    columns = Columns(LoadedTable("mixed.csv", table, ""), prepare(table, "kind", ["x", "y"]))
    check_script(table_scene(columns))


def test_the_data_file_holds_the_rows_exactly():
    scene = build_scene(Settings(added=((2, 9, 9),)))
    frame = pd.read_csv(io.StringIO(data_csv(scene)))
    for split, (X, codes) in {
        "training": scene.trial.training,
        "held-out": scene.trial.held_out,
    }.items():
        rows = frame[frame.split == split]
        np.testing.assert_array_equal(rows[["x", "y"]], X)
        assert rows["class"].tolist() == ["ABC"[k] for k in codes]


def test_users_text_stays_text_in_the_data_file_and_the_figure(upload):
    scene = table_scene(upload)
    assert "'=1+1" in pd.read_csv(io.BytesIO(data_csv(scene).encode())).kind.tolist()
    assert {"<b>{x}'''", "größe <i>"} <= set(words_of(figure_svg(scene)))


def test_markup_is_escaped():
    assert markdown_text(">50K *a*") == r"\>50K \*a\*"
    assert plotly_text("<b>%{x} $a$") == "&lt;b&gt;&#37;{x} &#36;a&#36;"


@pytest.mark.parametrize("seed", range(4))
def test_the_figure_has_every_point_and_number(random_settings, seed):
    scene = build_scene(
        replace(random_settings(seed), points="training", tails=False, errors=False)
    )
    svg, panels = figure_svg(scene), len(compose(scene).panels)
    assert svg.count('href="#class-') == panels * len(scene.trial.training.codes)
    assert all(card(scene, key)["accuracy"] in " ".join(words_of(svg)) for key in scene.shown)
    assert {*scene.trial.names, *scene.models} <= set(words_of(svg))


def test_a_download_is_of_the_link_that_is_sent_and_changes_nothing(visitor):
    state, send = visitor()
    file = send(link=to_link(Settings(tail=1.1)), export="script")
    assert file["name"] == "playground.py" and "tail=1.1," in file["text"]
    assert state.settings == Settings()
