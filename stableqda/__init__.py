"""Discriminant analysis on heavy-tailed data."""

from importlib import import_module
from typing import Any

# Loaded on first use: scikit-learn takes a second to import, and the Playground needs none of it.
_MODULES = {
    "LDA": "classifiers.discriminants",
    "QDA": "classifiers.discriminants",
    "RegularizedQDA": "classifiers.discriminants",
    "StableQDA": "classifiers.discriminants",
    "DiscriminantCV": "classifiers.selection",
    "DiscriminantBlend": "classifiers.blend",
    "Spec": "core.spec",
    "sample_stable": "core.laws.sampling",
    "stable_logpdf": "core.laws.sampling",
    "tail_recall": "classifiers.tail_recall",
    "diagnose": "analysis.diagnosis",
    "load_model": "analysis.saved_model",
    "read_table": "tables",
    "plot_boundaries": "charts.boundaries",
    "ClassShape": "live.plane.shapes",
    "Cluster": "live.plane.shapes",
    "Scenario": "live.plane.scenario",
    "two_columns": "tables.two_columns",
    "InputError": "errors",
    "load_bundled": "bundled",
    "explore": "hosts.notebook.explorer",
    "load_dataset": "bundled",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'stableqda' has no attribute {name!r}")
    return getattr(import_module(f"stableqda.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
