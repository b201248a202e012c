"""The scripts and styles that every host gives to the browser."""

from pathlib import Path

WEB = Path(__file__).parents[1] / "web"


def web_files(*folders: str) -> dict[str, Path]:
    """Each file of those folders, or of all, by the relative address that imports use."""
    roots = [WEB / folder for folder in folders] or [WEB]
    paths = sorted(path for root in roots for path in root.rglob("*") if path.is_file())
    return {path.relative_to(WEB).as_posix(): path for path in paths}
