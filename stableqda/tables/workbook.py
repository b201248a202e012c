"""Workbooks: pick a sheet and write it as text, so that one layout guess serves both."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from xml.etree.ElementTree import ParseError

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.opendocument import Range, merged_ranges
from stableqda.tables.phrases import named, quoted
from stableqda.tables.source import ZIP_ERRORS

XLS = b"\xd0\xcf\x11\xe0"
_DAMAGED = "The workbook is damaged or protected by a password. Save it again as XLSX or CSV."
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)([0-9]+)"[^>/]*><(?!/)')
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+[0-9]+:([A-Z]+)([0-9]+)"')


@dataclass(frozen=True)
class SheetText:
    """One sheet of a workbook as tab-separated text."""

    text: bytes
    format: str
    name: str
    names: tuple[str, ...]  # of all the sheets


def sheet_as_text(data: bytes, sheet: str | None, decimal: str) -> SheetText:
    """The sheet of that name, or else the largest visible one."""
    try:
        form, merged = ("XLS", {}) if data.startswith(XLS) else _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(s.name for s in sheets)
        if sheet is not None and sheet not in names:
            raise InputError(f"There is no sheet {quoted(str(sheet))}. Choose {named(names, 20)}.")
        visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        candidates = [sheet] if sheet else visible or names
        if not candidates:
            raise InputError(_DAMAGED)
        loaded = (book.get_sheet_by_name(n, load_merged_cells=form != "ODS") for n in candidates)
        chosen = max(loaded, key=lambda s: s.height * s.width)
        ranges = merged.get(chosen.name, []) if form == "ODS" else chosen.merged_cell_ranges
        return SheetText(_as_text(chosen, ranges, decimal), form, chosen.name, names)
    except InputError:
        raise
    except (CalamineError, KeyError, ParseError, *ZIP_ERRORS) as error:
        raise InputError(_DAMAGED) from error


def _check_archive(data: bytes) -> tuple[str, dict[str, list[Range]]]:
    """The format of a zipped workbook that is within the limits, and an ODS's merged cells."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
        names = archive.namelist()
        if "content.xml" in names:
            with archive.open("content.xml") as content:
                return "ODS", merged_ranges(content)
        if not any(name.endswith("workbook.xml") for name in names):
            raise InputError("The file is not an XLSX or ODS workbook. Save it as one, or as CSV.")
        for name in names:
            if re.search(r"worksheets/[^/]+\.xml$", name):
                _check_extent(archive, name)
    return "XLSX", {}


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far cell can cost gigabytes."""
    with archive.open(name) as part:
        block = part.read(2**20)
        if declared := _DIMENSION.search(block):
            width, height = _column_number(declared[1]), int(declared[2])
            if width * height <= limits.MAX_CELLS:
                return
        # Formatting alone can stretch the declared size, so look at the cells that hold values.
        width = height = 0
        while block:
            if cells := _FILLED_CELL.findall(block):
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                height = max(height, int(cells[-1][1]))
                limits.check_extent(height, width)
            more = part.read(2**20)
            block = more and block[-200:] + more


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))


def _fill(rows: list[list], ranges: list[Range]) -> None:
    """Copy each merged cell's value over its range, as the sheet shows it."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        is_title = right > left and sum(cell != "" for cell in rows[top]) == 1
        if not is_title:
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])


def _as_text(sheet: CalamineSheet, merged: list[Range], decimal: str) -> bytes:
    def spell(cell: object) -> str:
        if isinstance(cell, float):
            text = repr(cell).removesuffix(".0")
            # A fourth decimal keeps a stored 1.234 from being taken for a thousand and more.
            return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(
                ".", decimal
            )
        if isinstance(cell, bool):
            return str(cell).upper()
        # Line breaks inside cells would put line numbers out of step with the sheet's rows.
        return cell.value if isinstance(cell, CellError) else " ".join(str(cell).splitlines())

    text = io.StringIO()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    _fill(rows, merged)
    left = sheet.start[1] if sheet.start else 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(spell, row[left:]) for row in rows)
    return text.getvalue().encode()


def as_stored(cells: pd.Series) -> pd.Series:
    """A sheet's cells without the fourth decimal that was added for reading them."""
    return cells.str.replace(r"^(-?\d+[.,]\d\d[1-9])0$", r"\1", regex=True)
