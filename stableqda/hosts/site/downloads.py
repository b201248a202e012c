"""What the site takes from others, at pinned versions: fetched once, through npm and pip."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from stableqda.errors import InputError

PYODIDE = "314.0.8"
# The wheels are built for this Pyodide's Python and platform, so all five change together.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
WHEELS = {"numpy": "2.6.0", "contourpy": "1.4.0"}
# The dashboard's typeface, to whose narrow letters the views are fitted.
FONT, FONT_VERSION = "@fontsource-variable/source-sans-3", "5.3.2"
PATIENCE_SECONDS = 600


class Downloads(NamedTuple):
    pyodide: Path
    wheels: list[Path]
    font: Path


def downloads(report: Callable[[str], None]) -> Downloads:
    wheels = [_kept(name, version, _fetch_wheel, report) for name, version in WHEELS.items()]
    pyodide = _kept("pyodide", PYODIDE, _fetch_from_npm, report)
    font = _kept(FONT, FONT_VERSION, _fetch_from_npm, report)
    files = [next(folder.glob("*.whl")) for folder in wheels]
    return Downloads(pyodide / "package", files, font / "package")


def node_program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise InputError(
            f"The export needs Node.js 20 or later, with npm, and `{name}` is not on the PATH. "
            "Install it from nodejs.org or with your package manager."
        )
    return path


def run(command: list[str], folder: Path, failure: str) -> None:
    """Run a program quietly. If it fails, say `failure` and quote the program's own reason."""
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{failure} It gave no answer in {PATIENCE_SECONDS} seconds.") from None
    if done.returncode:
        lines = [line.strip()[:200] for line in done.stderr.splitlines() if line.strip()]
        errors = [line for line in lines if "error" in line.lower()]
        raise InputError(f"{failure} It said: {' / '.join(errors[:3] or lines[-3:])}")


def _kept(
    name: str, version: str, fetch: Callable[[str, str, Path], None], report: Callable[[str], None]
) -> Path:
    cache = user_cache_path("stableqda", appauthor=False, ensure_exists=True)
    folder = cache / f"{name.rpartition('/')[2]}-{version}"
    if not folder.is_dir():
        report(f"Fetching {name} {version}, once, into {cache}")
        # Moved into place when whole, so that an interrupted fetch leaves nothing behind.
        with tempfile.TemporaryDirectory(dir=cache) as temporary:
            (partial := Path(temporary) / "partial").mkdir()
            fetch(name, version, partial)
            if not folder.is_dir():  # another export may have been quicker
                partial.rename(folder)
    return folder


def _fetch_wheel(name: str, version: str, folder: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", f"{name}=={version}", "--no-deps"]
    command += ["--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}"]
    run(command, folder, f"pip could not fetch {name} {version} for Pyodide. Are you online?")


def _fetch_from_npm(name: str, version: str, folder: Path) -> None:
    command = [node_program("npm"), "pack", f"{name}@{version}"]
    run(command, folder, f"npm could not fetch {name} {version}. Are you online?")
    packed = next(folder.glob("*.tgz"))
    with tarfile.open(packed) as archive:
        archive.extractall(folder, filter="data")
    packed.unlink()
