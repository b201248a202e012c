"""Seeded properties: what is written is read back, and damage never ends in a traceback."""

import contextlib
import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest

from stableqda.errors import InputError
from stableqda.tables import blocks, read_table
from stableqda.tables.dataset import prepare, suggest

LABELS = ["None", "NA", "<=50K", "not fire", "Variété", 'say "a"', "a, b", "a;b", "x\ny", "01"]


def random_file(rng, n_rows):
    """A file's bytes, and the features and labels in it."""
    n_features = rng.integers(2, 7)
    X = rng.standard_t(2, (n_rows, n_features)) * 10.0 ** rng.integers(-3, 6, n_features)
    X[:, 1:][rng.random((n_rows, n_features - 1)) < rng.choice([0, 0.03])] = np.nan
    y = rng.permutation(np.resize(rng.choice(LABELS, 3, replace=False), n_rows)).tolist()
    separator = str(rng.choice(list(",;\t|")))
    comma, grouped, gap = rng.random() < 0.4, rng.random() < 0.3, rng.choice(["", "NA", "?", "-"])

    def spell(value):
        text = gap if np.isnan(value) else f"{value:,}" if grouped else repr(value)
        return text.translate(str.maketrans(",.", ".,")) if comma else text

    place = rng.integers(n_features + 1)
    rows = [[spell(value) for value in row] for row in X.tolist()]
    names = [f"größe {j}" for j in range(n_features)]
    for row, label in zip([names, *rows], ["kind", *y], strict=True):
        row.insert(place, label)
    for extra in ([], names, ["# checked"]):
        if rng.random() < 0.25:
            rows.insert(rng.integers(4, len(rows)), extra)
    above = [["Survey of 2020"], []] if rng.random() < 0.3 else []
    trailing = [""] * (rng.random() < 0.2)
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        lineterminator=str(rng.choice(["\n", "\r\n"])),
        quoting=int(rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(row + trailing for row in [*above, names, *rows])
    data = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return gzip.compress(data) if rng.random() < 0.2 else data, X, y


def assert_read_back(data, X, y):
    frame = read_table(data).frame
    assert frame["kind"].tolist() == y
    np.testing.assert_array_equal(frame[[f"größe {j}" for j in range(X.shape[1])]], X)


@pytest.mark.parametrize("seed", range(100))
def test_what_is_written_is_read_back_exactly(seed):
    rng = np.random.default_rng(seed)
    assert_read_back(*random_file(rng, rng.integers(8, 60)))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "_FIRST_BLOCK_BYTES", 15_000)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES", 5_000)
    monkeypatch.setattr(blocks, "_PIECE_BYTES", 1_500)
    monkeypatch.setattr(blocks, "_BYTES_A_COLUMN", 1)


@pytest.mark.parametrize("seed", range(30))
def test_a_file_of_many_blocks_is_read_back_exactly(seed, small_blocks):
    assert_read_back(*random_file(np.random.default_rng(seed), 700))


def test_late_faults_in_a_large_file_are_found_by_line(small_blocks):
    x = np.random.default_rng(0).normal(size=3000)
    lines = ["x,twice,y", *(f"{v},{2 * v},{i % 2}" for i, v in enumerate(x.tolist()))]
    lines[2000], lines[2500] = "3*,1.5,NA", "2.5"
    table = read_table("\n".join([*lines, "Total,7.5,"]).encode())
    x[1999], x[2499] = np.nan, 2.5
    np.testing.assert_array_equal(table.frame["x"], x)
    assert sorted(table.labels("y").categories) == ["0", "1", "NA"]
    for note in ('"3*", on line 2001', "absent on line 2501", "line 3002 as a summary"):
        assert note in " ".join(table.notes)


def test_a_large_file_by_path(tmp_path):
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=1000), "y": ["é", "b"] * 500})
    header, body = frame.to_csv(index=False).split("\n", 1)
    (tmp_path / "large.csv").write_text(f"{header}\n{body * 250}", encoding="utf-8")
    read = read_table(tmp_path / "large.csv").frame
    pd.testing.assert_frame_equal(read, pd.concat([frame] * 250, ignore_index=True))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.integers(1, 6)):
        at = rng.integers(len(data) + 1)
        junk = [b"", b'"', b"\n", b"\r", b",", b";", b"\t", b" ", b"\0", b"#", rng.bytes(3)]
        data[at : at + rng.choice([0, 1, 30])] = junk[rng.integers(len(junk))]
    return bytes(data[: rng.integers(len(data) + 1)] if rng.random() < 0.3 else data)


def scraps(rng):
    pieces = [
        "1",
        "2.5",
        "1,234",
        "a",
        "NA",
        "",
        ",",
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\n",
        '"',
        "#",
        "---",
    ]
    return "".join(rng.choice(pieces, rng.integers(1, 40))).encode()


def binary_file(rng):
    frame = pd.DataFrame({"x": rng.normal(size=9), "kind": list("abc") * 3})
    write = frame.to_parquet if rng.random() < 0.5 else frame.to_excel
    write(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("seed", range(100))
def test_damaged_files_give_a_finite_result_or_a_message(seed):
    rng = np.random.default_rng(seed)
    files = [damaged(random_file(rng, 12)[0], rng), damaged(binary_file(rng), rng)]
    for data in [*files, scraps(rng), scraps(rng)]:
        with contextlib.suppress(InputError):
            table = read_table(data)
            assert table.frame.columns.is_unique and len(table.frame)
            choice = suggest(table)
            assert np.isfinite(prepare(table, choice.label, choice.features, "drop").X).all()
