"""Write the site into a folder that may hold an earlier export, and other people's files."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from stableqda.errors import InputError

SIGNATURE = "stableqda export"
_VERSIONED = re.compile(r"(app|python)-[0-9a-f]{16}")


def versioned(kind: str, files: Mapping[str, bytes]) -> str:
    """A folder's name that changes with its contents, so that no cache can mix two exports."""
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(f"{name}:{len(content)}:".encode() + content)
    return f"{kind}-{digest.hexdigest()[:16]}/"


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse to replace any of these files unless an export wrote it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the site.")
    for path in (folder / name for name in names):
        if path.exists() and not (path.is_file() and SIGNATURE.encode() in path.read_bytes()[:500]):
            raise InputError(f"{path} is not from an export, so it is left. Name another folder.")


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    current = {name.partition("/")[0] for name in files}
    for path in folder.iterdir():
        if _VERSIONED.fullmatch(path.name) and path.name not in current:
            shutil.rmtree(path)
