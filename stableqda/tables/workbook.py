"""XLSX workbooks: pick a sheet and write it as text, so that one layout guess serves both."""

import csv
import io
import re
import zipfile
import zlib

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
from stableqda.tables.phrases import named, quoted

_DAMAGED = "The workbook is damaged or protected. Save it again as XLSX or CSV."
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)([0-9]+)"[^>/]*><(?!/)')
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+[0-9]+:([A-Z]+)([0-9]+)"')
_BYTES_A_CELL = 8


def sheet_as_text(
    data: bytes, sheet: str | None, decimal: str
) -> tuple[bytes, str, tuple[str, ...]]:
    """A sheet (by default the largest) as tab-separated text, its name, and all sheets' names."""
    try:
        _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(s.name for s in sheets)
        if sheet is not None and sheet not in names:
            raise InputError(f"There is no sheet {quoted(str(sheet))}. Choose {named(names, 20)}.")
        visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        candidates = [sheet] if sheet else visible or names
        if not candidates:
            raise InputError(_DAMAGED)
        loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
        chosen = max(loaded, key=lambda s: s.height * s.width)
        return _as_text(chosen, decimal), chosen.name, names
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(_DAMAGED) from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not any(name.endswith("workbook.xml") for name in archive.namelist()):
            raise InputError(
                "The file is an archive, but not an XLSX workbook. Unpack it, or save the table "
                "as XLSX or CSV."
            )
        limits.check_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
        for name in archive.namelist():
            if re.search(r"worksheets/[^/]+\.xml$", name):
                _check_extent(archive, name)


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far cell can cost gigabytes."""
    with archive.open(name) as part:
        block = part.read(2**20)
        if declared := _DIMENSION.search(block):
            width, height = _column_number(declared[1]), int(declared[2])
            if width <= limits.MAX_COLUMNS and width * height * _BYTES_A_CELL <= limits.MAX_BYTES:
                return
        # Formatting alone can stretch the declared size, so look at the cells that hold values.
        width = height = 0
        while block:
            if cells := _FILLED_CELL.findall(block):
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                height = max(height, int(cells[-1][1]))
                limits.check_columns(width)
                limits.check_size(width * height * _BYTES_A_CELL, unpacked=True)
            more = part.read(2**20)
            block = more and block[-200:] + more


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))


def _as_text(sheet: CalamineSheet, decimal: str) -> bytes:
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
    left = sheet.start[1] if sheet.start else 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(spell, row[left:]) for row in rows)
    return text.getvalue().encode()
