"""Compile the modules that the site imports, which halves the time that it takes to start.

Bytecode belongs to one version of Python, so the export runs this inside Pyodide, under Node.js.
"""

import importlib
import pkgutil
import py_compile
import sys
import zipfile
from pathlib import Path

import stableqda


def precompile(stage: str) -> None:
    """Put a `.pyc` in place of each `.py` under `stage` that the engine needs."""
    for module in pkgutil.walk_packages(stableqda.__path__, "stableqda."):
        importlib.import_module(module.name)
    importlib.import_module("stableqda.hosts.site.engine").warm_up()
    standard_library = next(path for path in sys.path if path.endswith(".zip"))
    with zipfile.ZipFile(standard_library) as archive:
        archive.extractall(f"{stage}/stdlib")
    for imported in list(sys.modules.values()):
        name = getattr(imported, "__file__", None) or ""
        source = Path(name.replace(standard_library, f"{stage}/stdlib"))
        if source.suffix == ".py" and source.is_relative_to(stage) and source.exists():
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(str(source), f"{source}c", name, True, invalidation_mode=mode)
            source.unlink()
