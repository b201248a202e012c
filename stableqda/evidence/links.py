"""The address holds the open claim and its settings, and is the page's only state."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from stableqda.evidence import CLAIMS, Settings
from stableqda.evidence.experiment import Claim

VERSION = "2"
# What a link of each version means by the settings that it could not name.
_IMPLIED: dict[str, dict[str, str]] = {"1": {"scoring": "shuffled"}, VERSION: {}}


class Link(NamedTuple):
    """No claim means the overview. `problems` say what could not be read."""

    claim: Claim | None
    settings: Settings
    problems: list[str]


def write_link(claim: Claim, settings: Settings | None = None) -> dict[str, str]:
    """With `settings`, every adjustable one is written, so that the link outlives a new default."""
    values = {name: str(getattr(settings, name)) for name in claim.adjustable} if settings else {}
    return {"v": VERSION, "claim": claim.key, **values}


def read_link(query: Mapping[str, str]) -> Link:
    if "claim" not in query:
        return Link(None, Settings(), [])
    version = query.get("v", "1")
    if version not in _IMPLIED:
        return Link(None, Settings(), ["This link is from another version of the dashboard."])
    if query["claim"] not in CLAIMS:
        return Link(None, Settings(), ["This link names no claim that is on this page."])
    claim, problems = CLAIMS[query["claim"]], []
    settings, query = claim.defaults, {**_IMPLIED[version], **query}
    for name in (name for name in claim.adjustable if name in query):
        default = getattr(claim.defaults, name)
        try:
            settings = replace(settings, **{name: type(default)(query[name])})
        except ValueError:
            problems.append(f"The link's `{name}` is not a value on offer, so {default} is used.")
    return Link(claim, settings, problems)
