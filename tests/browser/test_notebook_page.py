"""`explore` in a real JupyterLab."""

import json
import os
import secrets
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.browser import APP, free_port, running
from benchmarks.live_view import LIVE_PICTURE, SLIDER
from stableqda.live import LiveState, Settings, to_link
from stableqda.live.controls import SLIDERS

ONE_DOWN = SLIDERS["model_tail"].nearest(1.5 - SLIDERS["model_tail"].step)
LINKED = Settings(tail=1.1, seed=7)
CELLS = [
    "from stableqda import explore, load_dataset\nview = explore()\nview",
    "print('tail', view.settings.tail, 'alpha', view.models['Stable-QDA'].alpha_)",
    "view.set(tail=0.9)",
    f"explore(link={to_link(LINKED)!r})",
    "explore(*load_dataset('iris'))",
]


@pytest.fixture
def notebook_url(tmp_path):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"id": f"cell{n}", "source": source} for n, source in enumerate(CELLS)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    (tmp_path / "explore.ipynb").write_text(json.dumps(notebook))
    port, token = free_port(), secrets.token_hex()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--log-level=50"]
    command += ["--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}"]
    # Or it would look on the internet for news, updates and extensions.
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    env = os.environ | {name: str(tmp_path / name) for name in folders}
    with running(command, port, cwd=tmp_path, env=env | {"PYTHONPATH": str(APP.parent)}) as lab:
        yield f"{lab.url}/lab/tree/explore.ipynb?token={token}"


def run(page, number):
    cell = page.locator(".jp-CodeCell").nth(number)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell


def test_the_view_and_python_follow_each_other(page, notebook_url):
    page.set_viewport_size({"width": 1400, "height": 2600})
    page.goto(notebook_url)
    page.get_by_text("| Idle").wait_for()
    first = run(page, 0)
    first.locator(LIVE_PICTURE).wait_for()
    first.get_by_role("slider", name=SLIDER).fill("1.8")
    first.get_by_role("slider", name="Tail index of the model").press("ArrowLeft")
    expect(first.locator('.card[data-model="stable"]')).to_contain_text(str(ONE_DOWN))
    expect(run(page, 1).locator(".jp-OutputArea")).to_contain_text(f"tail 1.8 alpha {ONE_DOWN}")
    run(page, 2)
    expect(first.get_by_role("slider", name=SLIDER)).to_have_value("0.9")

    accuracy = LiveState(LINKED).scene().outcomes["qda"].score.accuracy
    expect(run(page, 3).locator('.card[data-model="qda"]')).to_contain_text(f"{accuracy:.1%}")
    iris = run(page, 4)
    iris.locator(LIVE_PICTURE).wait_for()
    expect(iris.locator('.card[data-model="lda"]')).to_contain_text("setosa")
    expect(first.get_by_role("slider", name=SLIDER)).to_have_value("0.9")
    with page.expect_download() as download:
        iris.get_by_role("button", name="SVG").click()
    assert "setosa" in download.value.path().read_text()
