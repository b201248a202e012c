"""The files from which a browser starts Python: Pyodide, the two libraries, and our engine."""

import gzip
import io
import json
import shutil
import tempfile
import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from stableqda.hosts.site.downloads import PYODIDE, node_program, run
from stableqda.hosts.web_files import WEB

_PACKAGE = WEB.parent
# Python files alone: the ready assignments, with their answer keys, lie beside them.
_ENGINE = (
    "__init__.py",
    "errors.py",
    "core/**/*.py",
    "live/**/*.py",
    "lessons/**/*.py",
    "hosts/__init__.py",
    "hosts/replies.py",
    "hosts/site/__init__.py",
    "hosts/site/engine.py",
    "hosts/site/precompile.py",
)
_UNUSED_FOLDERS = {"tests", "f2py", "include", "_examples"}
_UNUSED_SUFFIXES = {".pyi", ".pxd", ".a"}
_UNUSED_STANDARD_PACKAGES = ("_pyrepl", "email", "http", "multiprocessing", "unittest")
_NOTICE = f"""This folder holds Pyodide {PYODIDE} (Mozilla Public License 2.0; its source is the
project pyodide/pyodide on GitHub), which includes CPython (Python Software Foundation License).
libraries.zip holds NumPy and ContourPy (three-clause BSD), each with its licence.
"""


class Runtime(NamedTuple):
    """`python` changes only with the pinned versions, so browsers keep it across exports."""

    python: dict[str, bytes]
    engine: bytes


def build_runtime(pyodide: Path, wheels: list[Path], results: bytes) -> Runtime:
    """`results` is the JSON of all that the lessons cannot compute in a browser."""
    node = node_program("node")
    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        for wheel in wheels:
            with zipfile.ZipFile(wheel) as archive:
                used = [name for name in archive.namelist() if _is_used(name)]
                archive.extractall(stage / "libraries", used)
        for source in (path for pattern in _ENGINE for path in _PACKAGE.glob(pattern)):
            copy = stage / "engine" / source.relative_to(_PACKAGE.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        (stage / "engine" / "results.json").write_bytes(results)
        command = [node, str(WEB / "site" / "precompile.mjs"), str(pyodide), str(stage)]
        run(command, stage, "Node.js could not run Pyodide, which needs its version 20 or later.")
        for name in _UNUSED_STANDARD_PACKAGES:
            shutil.rmtree(stage / "stdlib" / name)
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
        python = {
            # Many static hosts neither compress .wasm nor know .mjs.
            "pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),
            "pyodide.asm.mjs.packed": _packed(pyodide / "pyodide.asm.mjs"),
            "pyodide.asm.wasm.packed": _packed(pyodide / "pyodide.asm.wasm"),
            "pyodide-lock.json": json.dumps(lock | {"packages": {}}).encode(),
            "python_stdlib.zip": _zipped(stage / "stdlib"),
            "libraries.zip": _zipped(stage / "libraries"),
            "NOTICE.txt": _NOTICE.encode(),
        }
        return Runtime(python, _zipped(stage / "engine"))


def _is_used(name: str) -> bool:
    path = PurePosixPath(name)
    is_licence = "licenses" in path.parts
    return is_licence or not (_UNUSED_FOLDERS & set(path.parts) or path.suffix in _UNUSED_SUFFIXES)


def _packed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6, mtime=0)


def _zipped(folder: Path) -> bytes:
    """The same files give the same bytes, whenever they were written."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
