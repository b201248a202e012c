from functools import cache

import pytest

from stableqda.hosts.lesson_results import RESULTS
from stableqda.lessons import results


@cache
def _computed(name):
    return RESULTS[name]()


@pytest.fixture(autouse=True)
def supplied_results(monkeypatch):
    """Each result is computed when a test first needs it, where a host does so ahead of time."""
    monkeypatch.setattr(results, "_source", _computed)
