"""A file to be scored keeps every row, and every cell as it was typed."""

import io
import os
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from stableqda.tables import read_table
from stableqda.tables.reader import read_companion

CASES = Path(__file__).parent / "cases" / "second_file"
FIRST = read_table(CASES / "train.csv")


@pytest.mark.parametrize("path", sorted(CASES.glob("*.csv")), ids=lambda path: path.stem)
def test_every_cell_comes_back_as_pandas_reads_it_as_text(path):
    table = read_companion(path, FIRST)
    typed = pd.read_csv(path, dtype=str, keep_default_na=False)
    assert table.as_typed().to_dict("list") == typed.to_dict("list")
    np.testing.assert_array_equal(
        table.numbers("income"), pd.to_numeric(typed["income"], errors="coerce")
    )


def test_stray_words_are_named_by_line():
    strays = read_companion(CASES / "stray_words.csv", FIRST).strays["income"]
    assert len(strays) == 2 and strays[5] == "pending"


def test_empty_rows_are_rows_and_blank_lines_are_not():
    text = b"Loans\n\nloan,x,n\n,,\nA,1.5,2\n\nB\nC,2.5,3\nD,3.5,4\nTotal,7.5,9\n,,\n\n"
    table = read_companion(text, FIRST)
    assert table.text("loan").tolist() == ["", "A", "B", "C", "D", "Total", ""]
    assert table.lines.tolist() == [4, 5, 7, 8, 9, 10, 11]


def test_a_blank_line_in_a_single_column_is_a_row():
    table = read_companion(b"x\n1.5\n\n2.5\n\n", FIRST)
    np.testing.assert_array_equal(table.numbers("x"), [1.5, np.nan, 2.5])


def test_a_sheet_and_its_csv_give_the_same_numbers():
    book = openpyxl.Workbook()
    for row in [["rate", "x"], [0.27, 1.234], [0.075, 2], [1.1, 3.5]]:
        book.active.append(row)
    book.save(data := io.BytesIO())
    sheet = read_companion(data.getvalue(), FIRST)
    text = read_companion(b"rate,x\n27%,1.234\n7.5%,2\n110%,3.5\n", FIRST)
    pd.testing.assert_frame_equal(sheet.frame, text.frame)
    assert sheet.text("x").tolist() == ["1.234", "2", "3.5"]


def test_it_follows_the_first_files_encoding_and_gap_marks():
    polish = "długość,y\n1.5,a\nbrak,b\n2.5,a\n".encode("cp1250")
    first = read_table(polish, encoding="cp1250", gaps=["brak"])
    for second in (polish, polish.decode("cp1250").encode()):
        table = read_companion(second, first.reading)
        assert table.text("długość").tolist() == ["1.5", "brak", "2.5"] and not table.strays


def test_long_identifiers_of_a_training_file_keep_their_digits():
    table = read_table(CASES / "long_ids.csv")
    typed = pd.read_csv(CASES / "long_ids.csv", dtype=str, keep_default_na=False)
    for name in ("loan", "account"):
        assert table.text(name).tolist() == typed[name].tolist()


def test_a_pipe_is_read_once():
    reading, writing = os.pipe()
    os.write(writing, b"x,n\n1.5,2\n2.5,3\n")
    os.close(writing)
    try:
        assert read_companion(f"/dev/fd/{reading}", FIRST).frame["x"].tolist() == [1.5, 2.5]
    finally:
        os.close(reading)
