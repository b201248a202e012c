"""What the workbook library does not tell of an ODS file: its merged cells, and its extent."""

from typing import IO
from xml.etree.ElementTree import Element, iterparse

from stableqda.tables import limits

Range = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_ranges(content: IO[bytes]) -> dict[str, list[Range]]:
    """By sheet, the merged cells of a content.xml. Refuses a sheet that is past the limits."""
    sheets: dict[str, list[Range]] = {}
    ranges: list[Range] = []
    row = width = 0
    for _, element in iterparse(content):
        if element.tag == f"{_TABLE}table-row":
            column, n_rows = 0, _count(element, "rows-repeated")
            for cell in element:
                down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if down > 1 or across > 1:
                    ranges.append(((row, column), (row + down - 1, column + across - 1)))
                column += _count(cell, "columns-repeated")
                if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
                    width = max(width, column)
                    limits.check_extent(row + n_rows, width)
            row += n_rows
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")] = ranges
            ranges, row, width = [], 0, 0
    return sheets


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
