"""How a model's columns are read from a table: learnt from one file, and applied to any other."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from stableqda.core.arrays import Floats
from stableqda.errors import InputError
from stableqda.tables.categories import distinct_cells, level_codes, spelling_key
from stableqda.tables.cells import is_word
from stableqda.tables.gap_codes import find_gap_codes, without_codes
from stableqda.tables.phrases import counted, named, on_lines, quoted
from stableqda.tables.survey import number_columns
from stableqda.tables.table import Table

VERSION = 1
_MOST_NOTES = 12
_FAR = 5  # times the width of the usual range
_FEWEST_TO_COMPARE = 10


@dataclass(frozen=True)
class Feature:
    """One column of a model: a category if it has `levels`, and otherwise a measurement."""

    name: str
    levels: tuple[str, ...] | None = None
    gap_codes: tuple[float, ...] = ()
    kept_codes: tuple[float, ...] = ()  # they look like gap codes, but were values in training
    usual: tuple[float, ...] = ()  # the 5th, 50th and 95th percentiles in training, rounded


@dataclass(frozen=True, eq=False)
class Treated:
    """A table's rows as a model takes them: one for each, in order, with NaN for gaps."""

    X: Floats
    frame: pd.DataFrame  # the same, with names and categories
    notes: list[str]  # cells that were taken as gaps
    warnings: list[str]  # columns that are unlike those of the training rows


@dataclass(frozen=True)
class Treatment:
    """The columns of a model. It holds names, categories and rounded ranges, but no rows."""

    features: tuple[Feature, ...]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def to_json(self) -> dict[str, Any]:
        features = [
            {key: v if key == "name" else list(v) for key, v in asdict(feature).items() if v}
            for feature in self.features
        ]
        return {"version": VERSION, "features": features}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        try:
            if stored["version"] != VERSION:
                raise InputError("The columns were stored by another version of stableqda.")
            return cls(tuple(_stored_feature(**feature) for feature in stored["features"]))
        except InputError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("The stored description of the columns is damaged.") from error

    def frame(self, X: Floats) -> pd.DataFrame:
        """Rows of codes and numbers as a DataFrame with categorical columns."""
        frame = pd.DataFrame(X, columns=self.names)
        for j, feature in enumerate(self.features):
            if feature.levels is not None:
                codes = np.nan_to_num(X[:, j], nan=-1).astype(int)
                frame[feature.name] = pd.Categorical.from_codes(codes, pd.Index(feature.levels))
        return frame

    def apply(self, table: Table) -> Treated:
        """Read the model's columns from another table. No cell can cost a row."""
        names = self._names_in(table)
        columns = number_columns(table, names)
        notes: list[str] = []
        warnings: list[str] = []
        for j, (feature, name) in enumerate(zip(self.features, names, strict=True)):
            if feature.levels is None:
                columns[j] = _measurements(table, name, feature, columns[j], notes)
                warning = _unlike_training(feature, columns[j])
            else:
                columns[j] = _categories(table, name, feature, columns[j], notes)
                mostly_gaps = np.isnan(columns[j]).mean() > 0.5
                warning = (
                    f"Most rows have no known category in {quoted(name)}." if mostly_gaps else None
                )
            if warning:
                warnings.append(warning)
        if incomplete := int(np.isnan(columns).any(axis=0).sum()):
            notes.insert(0, f"Scored {counted(incomplete, 'row')} with gaps on the other columns.")
        return Treated(columns.T, self.frame(columns.T), at_most(notes), at_most(warnings))

    def _names_in(self, table: Table) -> list[str]:
        present = {name.casefold(): name for name in table.frame} | {n: n for n in table.frame}
        names = [present.get(name) or present.get(name.casefold(), "") for name in self.names]
        if absent := [own for own, name in zip(self.names, names, strict=True) if not name]:
            raise InputError(
                f"The file lacks {counted(len(absent), 'column')} that the model uses: "
                f"{named(absent, 10)}. Add each, with empty cells if its values are unknown."
            )
        return names


def usual_ranges(columns: Floats) -> list[tuple[float, ...]]:
    """`Feature.usual` for each row of `columns`, (p, n), rounded so that it gives no cell away."""
    ordered = np.sort(columns[:, :: columns.shape[1] // 20_000 + 1])
    last = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0)
    picked = np.take_along_axis(ordered, np.rint(last * [0.05, 0.5, 0.95]).astype(int), axis=1)
    widths = np.nan_to_num(picked[:, 2] - picked[:, 0])
    places = 1 - np.floor(np.log10(np.where(widths > 0, widths, 1))).astype(int)
    return [
        () if np.isnan(three[0]) else tuple(round(value, digits) for value in three)
        for three, digits in zip(picked.tolist(), places.tolist(), strict=True)
    ]


def at_most(notes: list[str]) -> list[str]:
    """The first notes about columns, and the number of the rest."""
    if len(notes) <= _MOST_NOTES:
        return notes
    return [*notes[: _MOST_NOTES - 1], f"And {len(notes) - _MOST_NOTES + 1:,} more such notes."]


def _stored_feature(name: str, levels: Sequence[str] | None = None, **numbers: Any) -> Feature:
    texts = [name, *(levels or ())]
    if not all(isinstance(text, str) for text in texts) or len(set(texts[1:])) < len(texts) - 1:
        raise ValueError(name)
    parts = {key: tuple(map(float, values)) for key, values in numbers.items()}
    if len(parts.get("usual", ())) not in (0, 3):
        raise ValueError(name)
    return Feature(name, None if levels is None else tuple(levels), **parts)


def _measurements(
    table: Table, name: str, feature: Feature, values: Floats, notes: list[str]
) -> Floats:
    gaps = np.isnan(values)
    strays = table.strays.get(name, {})
    if gaps.any() and not strays:
        cells = zip(table.lines[gaps].tolist(), table.text(name)[gaps].tolist(), strict=True)
        strays = {line: cell for line, cell in cells if is_word(cell)}
    if strays:
        notes.append(
            f"{quoted(name)} has {counted(len(strays), 'cell')} with no number, taken as gaps: "
            f"{named(list(dict.fromkeys(strays.values())), 3)} on {on_lines(list(strays))}."
        )
    new = set(find_gap_codes(np.sort(values[~gaps])).sure).difference(feature.kept_codes)
    if feature.usual:
        new = {code for code in new if not feature.usual[0] <= code <= feature.usual[2]}
    treated = without_codes(values, (*feature.gap_codes, *new))
    if (coded := np.isnan(treated) & ~gaps).any():
        codes = " or ".join(f"{code:.12g}" for code in np.unique(values[coded]))
        notes.append(
            f"{quoted(name)} has {counted(coded.sum(), 'cell')} of {codes}, taken as gaps, on "
            f"{on_lines(table.lines[coded].tolist())}."
        )
    return treated


def _categories(
    table: Table, name: str, feature: Feature, numbers: Floats, notes: list[str]
) -> Floats:
    positions, cells = distinct_cells(table, name)
    codes = level_codes(positions, cells, feature.levels or ())
    unseen = np.isnan(codes) & (positions >= 0) & ~np.isin(numbers, feature.gap_codes)
    if unseen.any():
        new = {spelling_key(cells[at]): cells[at] for at in np.unique(positions[unseen])}
        notes.append(
            f"{quoted(name)} has {counted(unseen.sum(), 'cell')} of a category that the model does "
            f"not know, taken as gaps: {named(list(new.values()), 3)} on "
            f"{on_lines(table.lines[unseen].tolist())}."
        )
    return codes


def _unlike_training(feature: Feature, values: Floats) -> str | None:
    """A warning if the bulk of a column has moved or changed its scale. Far rows alone do not."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return f"{quoted(feature.name)} has no numbers, so the predictions do without it."
    if not feature.usual or feature.usual[0] == feature.usual[2]:
        return None
    low, middle, high = feature.usual
    first, lower, median, upper, last = (
        ordered[round(share * (len(ordered) - 1))] for share in (0.05, 0.25, 0.5, 0.75, 0.95)
    )
    width = high - low
    if len(ordered) < _FEWEST_TO_COMPARE:
        far = ordered[0] > high + _FAR * width or ordered[-1] < low - _FAR * width
        far = far or 0 < ordered[-1] < low / (2 * _FAR)
    else:
        outside = lower > high + width / 2 or upper < low - width / 2
        wider = upper - lower > _FAR * width
        # In a column that is mostly zeros, most of a small file can be zero too.
        shrunk = last < low or first > high
        narrower = low < middle < high and 0 < last - first < width / _FAR**2
        far = outside or wider or shrunk or narrower or abs(median - middle) > _FAR * width
    if not far:
        return None
    return (
        f"{quoted(feature.name)} runs from about {first:,.6g} to {last:,.6g} here, but from "
        f"{low:,.6g} to {high:,.6g} in training. Check that its unit is the same."
    )
