"""The package as a whole: its layers, its manual's examples, and its wheel."""

import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "stableqda"


def test_the_engine_and_the_lessons_load_only_numpy_and_contourpy():
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for layer in ("core", "live", "lessons")
        for path in (PACKAGE / layer).rglob("*.py")
        if not path.stem.startswith("__")
    ]
    program = (
        f"import sys; before = set(sys.modules); import {', '.join(modules)}; "
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    packages = {name.partition(".")[0] for name in loaded} & set(packages_distributions())
    assert packages - {"stableqda"} == {"numpy", "contourpy"}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_example_runs(page, capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)[1], {})
    assert "recall  correct  total" in capsys.readouterr().out


def test_the_wheel_holds_every_page_data_set_and_asset(tmp_path):
    source = tmp_path / "source"
    unwanted = shutil.ignore_patterns(".venv*", ".git", "__pycache__", ".*_cache", "*.egg-info")
    shutil.copytree(ROOT, source, ignore=unwanted)
    build = f"from setuptools.build_meta import build_wheel; build_wheel({str(tmp_path)!r})"
    places = {"stableqda": "", "pages": "pages/", "datasets": "datasets/", ".streamlit": "config/"}
    expected = {
        f"stableqda/{place}{path.relative_to(source / folder).as_posix()}"
        for folder, place in places.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {name for name in names if "dist-info" not in name} == expected
