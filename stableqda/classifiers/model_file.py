"""The model file's container: fitted objects as JSON, with no code.

An object is stored as its class's name and its fields, and only the classes that the reader is
given can be built. A checksum tells a damaged file from a whole one.

So the names and fields of the fitted classes are part of the format: a change to them needs a new
VERSION, and a migration that the samples in the tests pass through.
"""

import base64
import hashlib
import json
import math
import pkgutil
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

import stableqda.core
from stableqda.errors import InputError

FORMAT, VERSION = "stableqda model", 1
DAMAGED = "The model file is damaged or incomplete. Save or download it again."
_ARRAY_TYPES = ("<f8", "<f4", "<i8", "<i4", "<i2", "|i1", "<u8", "<u4", "<u2", "|u1", "|b1")


def to_bytes(contents: Mapping[str, Any], classes: Iterable[type] = ()) -> bytes:
    """`classes` are those that the contents hold besides the core's."""
    known = _by_name(classes)
    stored = {key: _encoded(value, known) for key, value in contents.items()}
    whole = {"format": FORMAT, "version": VERSION, "sha256": _checksum(stored), "contents": stored}
    return json.dumps(whole, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def from_bytes(data: bytes, classes: Iterable[type] = ()) -> dict[str, Any]:
    try:
        whole = json.loads(data)
    except (ValueError, RecursionError):
        whole = None
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        if FORMAT.encode() in data[:200] or not data.strip():
            raise InputError(DAMAGED)
        raise InputError(
            "This is not a stableqda model file. Save one with --save-model, or from the page."
        )
    version = whole.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"The model file is of version {version}, and this stableqda reads up to version "
            f"{VERSION}. Upgrade stableqda."
        )
    try:
        if version != VERSION or whole["sha256"] != _checksum(whole["contents"]):
            raise ValueError
        known = _by_name(classes)
        return {key: _decoded(value, known) for key, value in whole["contents"].items()}
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise InputError(DAMAGED) from None


def _checksum(stored: object) -> str:
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()


def _encoded(value: Any, known: Mapping[str, type]) -> Any:
    """JSON's own values stand for themselves, a list for a tuple, and an object for the rest."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if (
        isinstance(value, np.ndarray)
        and (kind := value.dtype.newbyteorder("<").str) in _ARRAY_TYPES
    ):
        text = base64.b64encode(value.astype(kind).tobytes()).decode()
        return {"array": kind, "shape": list(value.shape), "base64": text}
    if known.get(type(value).__name__) is type(value):
        own = {name: _encoded(getattr(value, name), known) for name in _field_names(type(value))}
        return {"class": type(value).__name__, "fields": own}
    if type(value) in (tuple, list):
        return [_encoded(each, known) for each in value]
    if isinstance(value, dict):
        return {"pairs": _encoded(list(value.items()), known)}
    raise InputError(f"A model file cannot hold a {type(value).__name__}.")


def _decoded(value: Any, known: Mapping[str, type]) -> Any:
    if isinstance(value, list):
        return tuple(_decoded(each, known) for each in value)
    if not isinstance(value, dict):
        return value
    if "float" in value:
        return float(value["float"])
    if "pairs" in value:
        return dict(_decoded(value["pairs"], known))
    if value.get("array") in _ARRAY_TYPES:
        flat = np.frombuffer(base64.b64decode(value["base64"], validate=True), value["array"])
        return flat.reshape(value["shape"]).copy()
    own = {name: _decoded(each, known) for name, each in value["fields"].items()}
    return known[value["class"]](**own)


def _field_names(kind: type) -> list[str]:
    if is_dataclass(kind):
        return [field.name for field in fields(kind) if field.init]
    return list(getattr(kind, "_fields", ()))


def _by_name(classes: Iterable[type]) -> dict[str, type]:
    return _core_classes() | {kind.__name__: kind for kind in classes}


@cache
def _core_classes() -> dict[str, type]:
    """The core's dataclasses and named tuples, of which its fitted models are made."""
    found = {}
    for module in pkgutil.walk_packages(stableqda.core.__path__, "stableqda.core."):
        for name, kind in vars(import_module(module.name)).items():
            if isinstance(kind, type) and kind.__module__ == module.name and _field_names(kind):
                found[name] = kind
    del found["LabelledRows"]  # a model file holds no rows
    return found
