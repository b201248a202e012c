"""What surrounds the panels of a view, and its description for the browser."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from stableqda.live.controls import ALONG_THE_LINE, CONTROLS, OPEN_GROUPS
from stableqda.live.edits import ALL_CLASSES
from stableqda.live.link import to_link
from stableqda.live.setting_table import Control, Slider
from stableqda.live.settings import Settings

_ON_STAGE = ("tail", "contamination", "likelihood", "estimator")  # kept while presenting
_NEEDS_THE_TRUTH = ("true", "data", "bayes")  # options that a table cannot offer


class Preset(NamedTuple):
    name: str
    caption: str
    settings: Settings


@dataclass(frozen=True)
class Layout:
    """What surrounds the panels. The settings choose the panels themselves.

    controls: names from `CONTROLS`, in a row under the panels, as "scale:1" for class B's scale.
        "size:all" sets every class, and "estimator=sample,robust" offers only those options.
        None gives all of them, in a column.
    height: any CSS length.
    editable: classes and points can be dragged.
    address: the scenario comes from the page's address and is written back to it.
    """

    controls: tuple[str, ...] | None = None
    title: str = ""
    height: str = "max(32rem, 100vh - 3.75rem)"
    editable: bool = True
    presets: tuple[Preset, ...] = ()
    address: bool = False


def described(layout: Layout, generated: bool) -> dict[str, Any]:
    """The layout as the browser needs it, for generated classes or for a table."""
    of_line = [name for name, control in CONTROLS.items() if control.group == ALONG_THE_LINE]
    everything = [name for name in CONTROLS if name not in of_line]
    entries = everything if layout.controls is None else layout.controls
    controls = [_described_control(entry, generated) for entry in entries]
    presets = [
        preset._asdict() | {"settings": to_link(preset.settings)} for preset in layout.presets
    ]
    return vars(layout) | {
        "controls": [each for each in controls if generated or not each["generated_only"]],
        "lineControls": [_described_control(name, generated) for name in of_line],
        "openGroups": OPEN_GROUPS,
        "column": layout.controls is None,
        "presets": presets,
        "generated": generated,
        "editable": layout.editable and generated,
        "address": layout.address and generated,
    }


def _described_control(entry: str, generated: bool) -> dict[str, Any]:
    target, _, offered = entry.partition("=")
    name, _, owner = target.partition(":")
    return described_control(CONTROLS[name], generated, owner, offered)


def described_control(
    control: Control, generated: bool = True, owner: str = "", offered: str = ""
) -> dict[str, Any]:
    """One control as the browser builds it. `owner` and `offered` are as in `Layout.controls`."""
    field: dict[str, Any] = asdict(control) | {
        "kind": type(control).__name__,
        "k": ALL_CLASSES if owner == "all" else int(owner) if owner else None,
        "onStage": control.name in _ON_STAGE,
        "whole": isinstance(control, Slider) and control.whole,
    }
    if options := field.get("options"):
        chosen = offered.split(",") if offered else options
        usable = [each for each in chosen if generated or each not in _NEEDS_THE_TRUTH]
        field["options"] = [(each, options[each]) for each in usable]
    return field
