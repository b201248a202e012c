"""Files past each stated limit are refused, and in little memory."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stableqda.errors import InputError
from stableqda.tables import limits, read_table
from stableqda.tables.dataset import suggest

MEGABYTE = b"1.5,2.5,3.5,4.5\n" * 2**16
REFUSALS = """
import resource, sys
from stableqda.errors import InputError
from stableqda.tables import read_table
def peak():
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
before = peak()
for path in sys.argv[1:]:
    try:
        print(0, read_table(path).frame.shape)
    except InputError as error:
        print(round(peak() - before), error)
"""


def parquet(columns):
    pq.write_table(pa.table(columns), data := io.BytesIO(), store_schema=False)
    return data.getvalue()


def far_cell(place):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[place] = 1
    book.save(data := io.BytesIO())
    return data.getvalue()


def swollen_workbook():
    data = io.BytesIO(far_cell("B2"))
    archive = zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/worksheets/sheet2.xml", "w") as part:
        for _ in range(501):
            part.write(MEGABYTE)
    return data.getvalue()


def test_files_past_each_limit_are_refused_in_little_memory(tmp_path):
    pytest.importorskip("resource")
    zeros = pa.array(np.zeros(1_000_000, np.int8))
    files = [
        (gzip.compress(MEGABYTE) * 2000, "expands to more than the limit of 500 MB"),
        (b"x,y\n" + b"1,a\n" * 5_002_000, "5,000,000 rows"),
        (b"x,y\r" + b"1,a\r" * 5_002_000, "5,000,000 rows"),
        ((b"1," * 25_000 + b"1\n") * 200, "25,000 columns"),
        (b"1," * 5_000_000, "25,000 columns"),
        (swollen_workbook(), "expands to"),
        (far_cell("XFD1048576"), "expands to"),
        (far_cell("ZZ1048576"), "expands to"),
        (parquet({"x": pa.chunked_array([zeros] * 6)}), "5,000,000 rows"),
        (parquet({str(j): [1] for j in range(25_001)}), "25,000 columns"),
        (parquet({str(j): zeros for j in range(70)}), "expands to"),
        (parquet({"x": pa.DictionaryArray.from_arrays(zeros, ["long" * 500])}), "expands to"),
        (b"", "is more than the limit of 500 MB"),
    ]
    paths = [tmp_path / str(i) for i in range(len(files))]
    for path, (data, _) in zip(paths, files, strict=True):
        path.write_bytes(data)
    with paths[-1].open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    output = subprocess.check_output(
        [sys.executable, "-c", REFUSALS, *paths], text=True, cwd=Path(__file__).parents[2]
    )
    for line, (_, message) in zip(output.splitlines(), files, strict=True):
        assert message in line
        assert int(line.split()[0]) < 150, line  # megabytes


def test_the_limits_themselves_are_allowed(monkeypatch):
    assert read_table((b"1," * 24_999 + b"2,\n") * 3).frame.shape == (3, 25_000)
    monkeypatch.setattr(limits, "MAX_ROWS", 200)
    assert len(read_table(b"title\nx,y\n" + b"1,a\n" * 200).frame) == 200
    with pytest.raises(InputError, match="200 rows"):
        read_table(b"x,y\n" + b"1,a\n" * 201)


@pytest.mark.parametrize("prefix", ["", "class "])
def test_at_most_a_hundred_classes(prefix):
    def table(n_classes):
        rows = "".join(f"{i}.5,{prefix}{i % n_classes}\n" for i in range(400))
        return read_table(f"x,y\n{rows}".encode())

    assert len(suggest(table(100), "y").classes) == 100
    with pytest.raises(InputError, match="101 different values, more than the limit of 100"):
        suggest(table(101), "y")
