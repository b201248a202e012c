"""The same small table, saved in the ways that people save it."""

import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from stableqda.errors import InputError
from stableqda.tables import read_table
from stableqda.tables.reader import read_companion

ROWS = [[1.5, 20, "a"], [2.25, 31, "b"], [-3.5, 47, "a"], [0.75, 12, "b"], [5.5, 8, "a"]]
BODY = "1.5,20,a\n2.25,31,b\n-3.5,47,a\n0.75,12,b\n5.5,8,a\n"
HEADER = "x,n,kind\n"
CLEAN = HEADER + BODY
FIRST, REST = BODY[:19], BODY[19:]


def read(text, **options):
    return read_table(text.encode(), **options)


def said(table):
    return " ".join(table.notes)


FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tab": CLEAN.replace(",", "\t").replace("\t31", "\t\t31"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "runs of spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "space after separator": CLEAN.replace(",", ", ").replace("a", '"a"'),
    "single quotes": CLEAN.replace("a", "'a'").replace("b", "'b'"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Trial 7, spring 2020\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-01-02\nRows,5\n\n" + CLEAN,
    "comments": "# made by hand, in 2020, twice\n" + HEADER + FIRST + "# 9,9,b\n" + REST,
    "commented header": "# " + CLEAN,
    "commented header and spaces": "# " + CLEAN.replace(",", " "),
    "long preamble": "# step 1, of many\n" * 300 + CLEAN,
    "many details": "setting,1\n" * 6 + "\n" + CLEAN,
    "rows in quotes": "".join(f'"{line}"\n' for line in CLEAN.split()),
    "statistics": CLEAN + "1.3,23.6,Mean\n3.2,15.7,Std. dev.\n",
    "group names": "size,,\n" + CLEAN,
    "units": HEADER + "cm,kg,\n" + BODY,
    "dashes for units": HEADER + "-,-,\n" + BODY,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": HEADER + BODY.replace("\n", ",\n"),
    "trailing separator in one row": CLEAN.replace("31,b", "31,b,,"),
    "trailing separator in header": "x,n,kind,\n" + BODY,
    "empty rows": HEADER + "\n" + FIRST + ",,\n   \n" + REST + "\n\n",
    "repeated header": HEADER + FIRST + "\nSecond site\n" + HEADER + REST,
    "totals": CLEAN + "6.5,118,Total\n",
    "unmarked totals": CLEAN + "6.5,118,\n",
    "footer": CLEAN + "\nSource: survey, 2020\n(5 rows)\n",
    "markdown": "|x|n|kind|\n|---|---|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.split()),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_read_like_the_clean_file(form):
    frame = read(FORMS[form]).frame
    assert list(frame) == ["x", "n", "kind"]
    assert frame.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "line 1, above"),
        ("units", "line 2, under"),
        ("comments", "line 5 as a comment"),
        ("repeated header", "line 6 as a repeated"),
        ("totals", "line 7 as a summary"),
        ("unmarked totals", "line 7: it holds the totals"),
        ("footer", "lines 8, 9"),
    ],
)
def test_skipped_lines_are_named(form, note):
    assert note in said(read(FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Variété", "größe", "año", "€", "m²", "“ø”", "é"])
@pytest.mark.parametrize("padding", [0, 6000])
def test_encodings(encoding, word, padding):
    text = HEADER + BODY * padding + BODY.replace("b", word)
    assert read_table(text.encode(encoding)).frame["kind"].iloc[-2] == word


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1 234,5", "1\u00a0000", "7,25"], [1234.5, 1000, 7.25]),
        (["1'234.5", "12,34,567", "7"], [1234.5, 1234567, 7]),
        (["(12.5)", "\u22123.5", "4.5-"], [-12.5, -3.5, -4.5]),
        (["12 %", "7.5%", "-1%"], [0.12, 0.075, -0.01]),
        (["12,50 €", "-3,00 €", "1.200,00 €"], [12.5, -3, 1200]),
        (["$1,200.50", "-$3", "($4.25)"], [1200.5, -3, -4.25]),
        (["$.50", "$1.5e-3", "+2"], [0.5, 0.0015, 2]),
        (["1,5E-03", "-2,5e+2", ",5"], [0.0015, -250, 0.5]),
        (["inf", "-Infinity", "1.5"], [np.inf, -np.inf, 1.5]),
        (["#DIV/0!", "?", "1.5"], [np.nan, np.nan, 1.5]),
        (["２３．５", "007.5", " 1 "], [23.5, 7.5, 1]),
        (
            ["0.30000000000000004", "2.2250738585072011e-308", "1"],
            [0.1 + 0.2, 2.225073858507201e-308, 1],
        ),
    ],
)
def test_spellings_of_numbers(cells, values):
    text = "kind\tx\n" + "".join(f"a\t{cell}\n" for cell in cells)
    np.testing.assert_array_equal(read(text).frame["x"], values)


@pytest.mark.parametrize(("cell", "thousands"), [("1.234", ","), ("1,234", ".")])
def test_an_ambiguous_mark_is_asked_about(cell, thousands):
    text = f"n;kind\n987;a\n{cell};b\n"
    with pytest.raises(InputError, match=f'Line 3, column "n": "{cell}".*Choose the decimal'):
        read(text)
    assert read(text, decimal=thousands).frame["n"].tolist() == [987, 1234]
    assert read(text, decimal=cell[1]).frame["n"].tolist() == [987, 1.234]


def test_other_columns_settle_an_ambiguous_mark():
    assert read("n;x\n1.234;0,5\n2.000;1,25\n").frame["n"].tolist() == [1234, 2000]


def test_a_stray_value_is_missing_and_named_by_line():
    table = read('x,kind\n1,"two\nlines"\n2,a\n3*,a\n4,a\n')
    np.testing.assert_array_equal(table.frame["x"], [1, 2, np.nan, 4])
    assert table.frame["kind"][0] == "two\nlines"
    assert '"3*", on line 5' in said(table)


@pytest.mark.parametrize(
    "labels",
    [["None", "NA", "null"], ["01", "02", "1"], ["<=50K", ">50K"], ["TRUE", "false"], ["+", "-"]]
    + [["Total", "Average"], ["#1", "#2"], ["#1", "b", "c"]],
)
@pytest.mark.parametrize("row", ["{x}.5, {label} \n", "{label},{x}.5\n"])
def test_labels_stay_as_typed(labels, row):
    text = row.replace(".5", "").format(x="x", label="y")
    text += "".join(row.format(x=x, label=label) for x, label in enumerate(labels * 3))
    assert read(text).frame["y"].tolist() == labels * 3


@pytest.mark.parametrize(
    "text",
    [
        "x     n   kind\n1.5   20  not fire\n2.25  31  fire\n3.5   7   not fire\n",
        "x n kind\n1.5 20 not fire\n2.25 31 fire\n3.5 7 not fire\n",
        '"x" "n" "kind"\n1.5 20 "not fire"\n2.25 31 "fire"\n3.5 7 "not fire"\n',
        "   x  n     kind\n---- -- -----\n1.50 20 not fire\n2.25 31     fire\n3.50  7 not fire\n",
        "     x  n     kind\n1 1.50 20 not fire\n2 2.25 31     fire\n3 3.50  7 not fire\n",
    ],
)
def test_aligned_columns_with_spaces_in_labels(text):
    rows = read(text).frame[["x", "n", "kind"]].to_numpy().tolist()
    assert rows == [[1.5, 20, "not fire"], [2.25, 31, "fire"], [3.5, 7, "not fire"]]


def test_a_printed_frame_with_spaces_in_its_names():
    frame = pd.DataFrame(ROWS, columns=["leaf width (cm)", "seeds per pod", "kind"])
    pd.testing.assert_frame_equal(read(frame.to_string(index=False)).frame, frame)


def test_an_empty_cell_in_aligned_columns_shifts_nothing():
    frame = read("  x   n   m\n1.5  20   1\n2.5       2\n3.5  40   3\n4.5  50   4\n").frame
    assert frame["m"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("", ["column 0", "column 1", "column 2"]),
        ("x,x,\n", ["x", "x (2)", "column 2"]),
        (",n,kind\n", ["column 0", "n", "kind"]),
        ("n,kind\n", None),
        ("2019,2020,kind\n", ["2019", "2020", "kind"]),
        ("0,1,2\n", ["0", "1", "2"]),
        ("x,2020,kind\n", ["x", "2020", "kind"]),
        ("% fat,n,kind\n", ["% fat", "n", "kind"]),
        ("#,n,kind\n", ["#", "n", "kind"]),
        ('"size\n(cm)",n,kind\n', ["size (cm)", "n", "kind"]),
    ],
)
def test_column_names(header, names):
    if names is None:  # measurements are no row names, so a name is missing
        with pytest.raises(InputError, match="line 1 has 2 names, but the rows have 3"):
            read(header + BODY)
        return
    frame = read(header + BODY).frame
    assert (list(frame), frame.to_numpy().tolist()) == (names, ROWS)


@pytest.mark.parametrize("first", ["?,20,a", "1.5*,20,a", "?,?,a", "9.5,3,rare"])
def test_an_odd_first_row_is_no_header(first):
    assert len(read(f"{first}\n{BODY}").frame) == 6
    assert len(read(f"{HEADER}{first}\n{BODY}").frame) == 6


def test_row_names():
    frame = read('"x","kind"\n"7",1.5,"a"\n"9",2.5,"b"\n').frame
    assert frame.to_dict("list") == {"row name": [7, 9], "x": [1.5, 2.5], "kind": ["a", "b"]}


def test_a_short_row_keeps_its_place():
    table = read("kind,x,n\na,1,2\nb,3\na,5,6\nb,7,8\n")
    np.testing.assert_array_equal(table.frame[["x", "n"]], [[1, 2], [3, np.nan], [5, 6], [7, 8]])
    assert "absent on line 3" in said(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (HEADER, "no rows"),
        (CLEAN.replace("2.25", "2,25"), "Line 3 has 4 cells where the table has 3"),
        (CLEAN.replace("2.25,31", "2.25 31"), "Line 3 has 2 cells"),
        (CLEAN.replace(",31,b", ',31,"b'), "Line 3 .* quotation mark"),
        (CLEAN.replace(",31,b", ',"31,b'), "Line 3 .* quotation mark"),
        (CLEAN + "n,x,kind\n" + BODY, "Line 7 repeats the header .* another order"),
        ('[{"x": 1}]', "JSON"),
        ("\0\1\2\3" * 50, "not a table"),
    ],
)
def test_broken_files_get_a_message(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_overrides():
    assert read(CLEAN, header=False).frame.shape == (6, 3)
    assert list(read("a,b,c\n" + CLEAN, header=2).frame) == ["x", "n", "kind"]
    assert read(CLEAN.replace(",", ":"), separator=":").frame.to_numpy().tolist() == ROWS
    russian = CLEAN.replace("kind", "вид").encode("cp1251")
    assert list(read_table(russian, encoding="cp1251").frame)[2] == "вид"
    with pytest.raises(InputError, match="cannot be read as utf-8"):
        read_table(russian, encoding="utf-8")


def test_paths_and_gzip(tmp_path):
    path = tmp_path / "table.anything"
    path.write_bytes(gzip.compress((HEADER + FIRST).encode()) + gzip.compress(REST.encode()))
    assert read_table(path).frame.to_numpy().tolist() == ROWS
    with pytest.raises(InputError, match="cut short"):
        read_table(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_workbook_with_a_title_several_sheets_and_numbers_as_text():
    rows = [[None, str(x).replace(".", ","), n, kind] for x, n, kind in ROWS]
    data = workbook(
        About=[["Read me"]],
        Data=[["Trial"], [], [None, "x", "n", "kind"], *rows],
        Other=[["z"], [1], [2]],
    )
    table = read_table(data)
    assert table.frame.to_numpy().tolist() == ROWS
    assert (table.reading.sheet, table.reading.header) == ("Data", 3)
    assert read_table(data, sheet="Other").frame["z"].tolist() == [1, 2]
    with pytest.raises(InputError, match='no sheet "Third".*"About"'):
        read_table(data, sheet="Third")


def test_stored_numbers_are_never_taken_for_thousands():
    data = workbook(
        S=[["x", "t", "y"], [1.234, "0,5", 1], [2.345, "1,5", "01"], ["#N/A", "2,5", 1]]
    )
    table = read_table(data)
    np.testing.assert_array_equal(table.frame["x"], [1.234, 2.345, np.nan])
    assert list(table.labels("y")) == ["1", "01", "1"]


def test_parquet():
    frame = pd.DataFrame(ROWS, columns=["x", "n", "kind"], index=[3, 1, 4, 15, 9])
    frame = frame.astype({"kind": "category", "x": "float32"})
    frame = frame.assign(code=pd.array([1, 0, None, 1, 0], "Int64"), flag=True, parts=[[1]] * 5)
    table = read_table(frame.to_parquet())
    assert table.frame[["x", "n", "kind"]].to_numpy().tolist() == ROWS
    assert table.labels("code").dropna().tolist() == ["1", "0", "1", "0"]
    assert table.frame["row name"].tolist() == [3, 1, 4, 15, 9]
    assert 'Dropped "parts"' in said(table)


COUNTS = ["950", "4.451", "120", "12.030", "733", "1.200"]


@pytest.mark.parametrize("repeats", [1, 9_000])
@pytest.mark.parametrize("separator", ["\t", ";", ","])
@pytest.mark.parametrize("other", ["7", "0.5"])
def test_hundreds_beside_a_doubtful_mark_show_that_it_groups_thousands(separator, other, repeats):
    counts = COUNTS + [f"{2 + i}.{i:03}" for i in range(150)] * (repeats > 1)
    body = "".join(f"{n},{other},a\n" for n in counts) * (repeats // 26 + 1)
    table = read((HEADER + body).replace(",", separator))
    assert table.frame["x"][:6].tolist() == [950, 4451, 120, 12030, 733, 1200]
    assert table.frame["n"][0] == float(other)
    assert 'In "x": numbers such as 1.234 allow two readings, and are read as 1234' in said(table)


def test_a_code_among_three_decimals_or_a_chosen_mark_keeps_the_decimals():
    table = read("x\tkind\n4.451\ta\n999\tb\n1.200\ta\n999\tb\n")
    assert table.frame["x"].tolist() == [4.451, 999, 1.2, 999] and len(table.notes) == 1
    chosen = read("x\tkind\n" + "".join(f"{n}\ta\n" for n in COUNTS), decimal=".")
    assert chosen.frame["x"].tolist() == list(map(float, COUNTS))


def test_a_doubtful_column_is_pointed_out_where_the_file_has_both_marks():
    table = read("a,b,c,kind\n" + '0.5,"1.234,5",4.451,a\n' * 4)
    assert table.frame.iloc[0].tolist() == [0.5, 1234.5, 4.451, "a"]
    assert 'In "c": numbers such as 1.234 allow two readings' in said(table)


def test_weka_attributes_name_the_columns():
    head = "@relation r\n@ATTRIBUTE 'x cm' real\n@attribute\tn\tinteger [1, 50]\n"
    table = read(head + "@attribute kind{a,b}\n@data\n" + BODY)
    assert list(table.frame) == ["x cm", "n", "kind"] and table.frame.to_numpy().tolist() == ROWS


@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize(("cell", "value"), [("4.451", 4451), ("4.45", 4.45)])
def test_a_second_file_follows_the_first_where_it_leaves_the_mark_open(separator, cell, value):
    first = read(CLEAN.replace(",", separator).replace(".", ","))
    second = read_companion(f"x{separator}n\n{cell}{separator}3\n".encode(), first)
    assert second.frame["x"].tolist() == [value]


@pytest.mark.parametrize("cells", [(" $-   ", " $1,200.50 "), (" -   € ", " 1.200,50 € ")])
def test_the_dash_of_an_accounting_format_is_zero(cells):
    table = read("x;kind\n" + "{};a\n{};b\n".format(*cells) * 5)
    assert table.frame["x"].tolist() == [0, 1200.5] * 5


def test_columns_numbered_from_one_are_a_header_above_measurements_alone():
    body = BODY.replace("a", "0").replace("b", "1")
    assert read("1,2,3\n" + body).frame["1"].tolist() == [row[0] for row in ROWS]
    assert read("1,2,3\n" + body.replace("0.", "").replace(".", "")).frame.iloc[0].tolist() == [
        1,
        2,
        3,
    ]


def test_a_column_may_be_named_like_one_of_its_values():
    frame = read("c,y\n" + "a,1\nb,0\nc,1\n" * 20).frame
    assert (list(frame), len(frame)) == (["c", "y"], 60)
