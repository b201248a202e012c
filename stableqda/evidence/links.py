"""The address holds the open claim and its settings, and is the page's only state."""

from collections.abc import Mapping
from typing import NamedTuple

from stableqda.evidence import CLAIMS, Settings
from stableqda.evidence.experiment import PosterClaim
from stableqda.live.setting_table import read_query, write_query

VERSION = "2"
# What a link of each version means by the settings that it could not name.
_IMPLIED: dict[str, dict[str, str]] = {"1": {"scoring": "shuffled"}, VERSION: {}}


class Link(NamedTuple):
    """No claim means the overview. `problems` say what could not be read."""

    claim: PosterClaim | None
    settings: Settings
    problems: list[str]


def write_link(claim: PosterClaim, settings: Settings | None = None) -> dict[str, str]:
    """With `settings`, every adjustable one is written, so that the link outlives a new default."""
    values = write_query(claim.controls, settings) if settings else {}
    return {"v": VERSION, "claim": claim.key, **values}


def read_link(query: Mapping[str, str]) -> Link:
    if "claim" not in query:
        return Link(None, Settings(), [])
    version = query.get("v", "1")
    if version not in _IMPLIED:
        return Link(None, Settings(), ["This link is from another version of the dashboard."])
    if query["claim"] not in CLAIMS:
        return Link(None, Settings(), ["This link names no claim that is on this page."])
    claim = CLAIMS[query["claim"]]
    return Link(claim, *read_query(claim.controls, {**_IMPLIED[version], **query}, claim.defaults))
