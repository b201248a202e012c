"""Other programs' formats, archives and encodings give the table that a clean CSV gives."""

import io
import uuid
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt

from stableqda.errors import InputError
from stableqda.tables import read_table
from stableqda.tables.encodings import readings

CASES = Path(__file__).parent / "cases"
FRAME = pd.DataFrame(
    {"x": [1.5, 2.25, -3.5, 0.75, 5.5, 1.234], "n": [20, 31, 47, 12, 8, 3], "kind": list("aaabbé")}
)
CSV = FRAME.to_csv(index=False).encode()


def zipped(**files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(path)


WRITERS = {
    "XLS": write_xls,
    "ODS": lambda path: FRAME.to_excel(path, index=False, engine="odf"),
    "Stata": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "SPSS": lambda path: pyreadstat.write_sav(FRAME, str(path)),
    "text": lambda path: path.write_bytes(
        zipped(**{"d/t.csv": CSV, "d/README.txt": "Hello", "__MACOSX/d/._t.csv": "\0"})
    ),
}


@pytest.mark.parametrize("form", WRITERS)
def test_each_format_gives_the_same_table(form, tmp_path):
    WRITERS[form](path := tmp_path / "table.ods")
    table = read_table(path)
    assert table.reading.format == form
    pd.testing.assert_frame_equal(table.frame, FRAME)


@pytest.mark.parametrize("form", WRITERS)
def test_a_file_cut_short_gets_a_message(form, tmp_path):
    WRITERS[form](path := tmp_path / "table.ods")
    with pytest.raises(InputError, match="damaged"):
        read_table(path.read_bytes()[:300])


def test_an_old_stata_file_shows_its_value_labels():
    frame = FRAME[:5].astype({"kind": "category"})
    frame.to_stata(data := io.BytesIO(), write_index=False, version=114)
    assert read_table(data.getvalue()).frame["kind"].tolist() == list("aaabb")


def test_spss_labels_on_the_ends_of_a_scale_leave_it_numbers(tmp_path):
    frame = pd.DataFrame({"scale": [1, 2, 3, 5], "sex": [1, 2, 2, 1], "site": [4, 7, 7, 9]})
    labels = {"scale": {1: "never", 5: "always"}, "sex": {1: "f", 2: "m"}}
    path = str(tmp_path / "t.sav")
    pyreadstat.write_sav(
        frame, path, variable_value_labels=labels, variable_measure={"site": "nominal"}
    )
    table = read_table(path)
    assert table.frame.to_dict("list") == frame.to_dict("list") | {"sex": list("fmmf")}
    assert table.nominal == {"site"}


def test_an_archive_of_several_tables_names_them():
    with pytest.raises(InputError, match='several files: "a.csv", "b.csv"'):
        read_table(zipped(**{"a.csv": CSV, "b.csv": CSV}))


def test_parquet_with_uuids_and_bytes():
    ids = [uuid.UUID(int=(2**127 + i) | 0xFF) for i in range(0, 1536, 256)]
    raw = [each.bytes for each in ids]
    columns = {"id": pa.array(raw, pa.uuid()), "hash": [b"\xff" + r for r in raw], "x": FRAME["x"]}
    pq.write_table(pa.table(columns | {"kind": [b"a", b"b"] * 3}), data := io.BytesIO())
    frame = read_table(data.getvalue()).frame
    assert frame["id"].tolist() == list(map(str, ids))
    assert frame["hash"].is_unique and frame["kind"].tolist() == list("ababab")


def test_merged_cells_fill_their_range():
    frame = read_table(CASES / "merged_labels.xlsx").frame
    assert len(frame) == 60 and frame.notna().all(axis=None)


def test_the_merged_index_that_pandas_writes_is_filled():
    FRAME.set_index(["kind", "n"]).to_excel(data := io.BytesIO())
    pd.testing.assert_frame_equal(read_table(data.getvalue()).frame[list(FRAME)], FRAME)


def edited_ods(frame, old, new):
    frame.to_excel(data := io.BytesIO(), engine="odf", index=False)
    with zipfile.ZipFile(data) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return zipped(**files | {"content.xml": files["content.xml"].replace(old, new)})


def test_merged_cells_of_an_ods_fill_their_range():
    first = b'office:string-value="a"'
    sparse = FRAME.assign(kind=["a", None, None, "b", "b", "é"])
    data = edited_ods(sparse, first, first + b' table:number-rows-spanned="3"')
    pd.testing.assert_frame_equal(read_table(data).frame, FRAME)


def test_a_merged_title_stays_a_title():
    book = openpyxl.Workbook()
    for row in [["Trial"], list(FRAME), *FRAME.to_numpy().tolist(), ["Measured in 2020"]]:
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A9:C9")
    book.save(data := io.BytesIO())
    pd.testing.assert_frame_equal(read_table(data.getvalue()).frame, FRAME)


def test_one_far_cell_in_an_ods_is_refused():
    repeated = b'<table:table-row table:number-rows-repeated="9000000">'
    with pytest.raises(InputError, match="5,000,000 rows"):
        read_table(edited_ods(FRAME, b"<table:table-row>", repeated))


@pytest.mark.parametrize(
    ("file", "names", "encoding"),
    [
        ("gbk.csv", ["长度", "宽度", "类别"], "GB18030"),
        ("windows_1251.csv", ["длина", "ширина", "класс"], "Windows-1251"),
        ("shift_jis.csv", ["長さ", "幅", "種類"], "CP932"),
    ],
)
def test_a_legacy_encoding_is_read_and_named_as_a_guess(file, names, encoding):
    table = read_table(CASES / file)
    assert (list(table.frame), len(table.frame)) == (names, 60)
    assert f"{encoding} is a guess" in table.notes[1]
    assert next(iter(readings(CASES / file).values())).startswith(", ".join(names))
    assert "guess" not in " ".join(read_table(CASES / file, encoding=encoding).notes)


def test_an_encoding_that_is_not_guessed_is_offered():
    with pytest.raises(InputError, match="cannot be read as Windows-1252.*MacRoman gives .çürük"):
        read_table(CASES / "mac_roman.csv")
    polish = CSV.replace(b"kind", "długość".encode("cp1250")).replace("é".encode(), b"e")
    assert "Windows-1252 is a guess" in read_table(polish).notes[1]
    assert readings(polish)["Windows-1250"] == "długość"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_byte_order_mark(encoding):
    pd.testing.assert_frame_equal(read_table(CSV.decode().encode(encoding)).frame, FRAME)


def test_utf_8_is_never_mistaken_where_a_long_file_is_sampled():
    rows = "".join(f"{i}.5,{'长宽é'[i % 3] * (1 + i % 7)}{chr(0x4E00 + i)}\n" for i in range(9000))
    for padding in range(4):
        assert read_table(f"{'x' * (padding + 1)},y\n{rows}".encode()).reading.encoding == "UTF-8"


def test_rows_that_start_with_a_hash_are_data():
    assert len(read_table(CASES / "hash_rows.csv").frame) == 60
    colours = read_table(
        b"colour,size,kind\n" + b"#ff0000,small,a\n#00ff00,large,b\nred,big,a\n" * 3
    )
    assert colours.frame.shape == (9, 3)


def test_orange_and_weka_declarations():
    table = read_table(CASES / "orange_header.tab")
    assert (len(table.frame), set(table.frame["kind"])) == (60, {"good", "bad"})
    assert table.nominal == {"kind"}
    arff = b"@relation r\n@attribute x real\n@attribute site {1,2}\n@data\n1.5,1\n2.5,2\n3.5,1\n"
    assert read_table(arff).nominal == {"site"}
    with pytest.raises(InputError, match="sparse ARFF"):
        read_table(CASES / "sparse.arff")


def test_a_value_below_a_limit_is_read_as_the_limit():
    table = read_table(CASES / "detection_limit.csv")
    assert table.frame["length"].min() == 4.8 and table.frame["length"].notna().all()
    assert '19 values such as "<4.8" read as the bound' in " ".join(table.notes)
    bands = read_table(b"age,x\n" + b"<30,1.5\n>=30,2.5\n" * 4)
    assert bands.frame["age"].tolist() == ["<30", ">=30"] * 4


def test_a_repeated_word_among_measurements_is_a_gap():
    assert read_table(CASES / "gap_word.csv").frame["Lernzeit h"].isna().sum() == 19
    rows = "".join(f"{'refused' if i % 4 == 0 else i / 8},a\n" for i in range(80))
    table = read_table(f"x,kind\n{rows}".encode())
    assert table.frame["x"].isna().sum() == 20 and table.strays["x"][2] == "refused"


def test_named_gap_marks_hold_in_every_column():
    text = b"x,n,kind\n1,-7.0,a\nweiss nicht,2.5,b\n2,3.5,Weiss nicht\nweiss nicht,-7,a\n"
    assert read_table(text).frame["x"].dtype == "str"
    frame = read_table(text, gaps=["weiss nicht", "-7"]).frame
    np.testing.assert_array_equal(frame["x"], [1, np.nan, 2, np.nan])
    np.testing.assert_array_equal(frame["n"], [np.nan, 2.5, 3.5, np.nan])
    assert frame["kind"].isna().tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["27%", "30", "0%", "45%"], [0.27, 0.3, 0, 0.45]),
        (["27%", "0.3", "0", "0.45"], [0.27, 0.3, 0, 0.45]),
        (["27%", "30", "0", "45"], [27, 30, 0, 45]),
    ],
)
def test_a_column_of_percentages_has_one_scale(cells, values):
    text = "kind,x\n" + "".join(f"a,{cell}\n" for cell in cells)
    assert read_table(text.encode()).frame["x"].tolist() == values


def test_someone_called_max_is_no_summary():
    rows = "".join(f"p{i},{i}.5,{i % 2}\n" for i in range(40))
    assert len(read_table(f"name,x,y\n{rows}Max,7.5,1\n".encode()).frame) == 41
    assert len(read_table(f"name,x,y\n{rows}Max,39.5,1\n".encode()).frame) == 40
