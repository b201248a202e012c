"""Folders that sit beside the package in a checkout, and inside it once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
_INSTALLED = (_PACKAGE / "pages").is_dir()

PAGES = (_PACKAGE if _INSTALLED else _PACKAGE.parent) / "pages"
CONFIG = (_PACKAGE / "config" if _INSTALLED else _PACKAGE.parent / ".streamlit") / "config.toml"
