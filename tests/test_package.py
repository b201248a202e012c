"""The package as a whole: its layers, its manual's examples, and its wheel."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "stableqda"


def test_the_core_imports_no_user_interface():
    core = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for path in PACKAGE.rglob("*.py")
        if not {"hosts", "charts"} & set(path.relative_to(PACKAGE).parts)
        and not path.stem.startswith("__")
    ]
    program = f"import sys, {', '.join(core)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "stableqda.classifiers.selection" in loaded
    assert not {"streamlit", "plotly"} & set(loaded)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_example_runs(page, capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)[1], {})
    assert "recall  correct  total" in capsys.readouterr().out


def test_the_wheel_holds_every_page_data_set_and_asset(tmp_path):
    source = tmp_path / "source"
    unwanted = shutil.ignore_patterns(".venv", ".git", "__pycache__", ".*_cache", "*.egg-info")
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
