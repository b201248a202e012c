"""From a path or an upload to bytes, unpacked and within the size limit."""

import gzip
import io
import mmap
import os
import re
import zipfile
import zlib
from pathlib import Path

from stableqda.errors import InputError
from stableqda.tables import limits
from stableqda.tables.phrases import named

Source = str | os.PathLike[str] | bytes | bytearray | memoryview
Content = bytes | mmap.mmap

_WORTH_MAPPING = 2**22
ZIP = b"PK\x03\x04"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
# What an archive holds beside its table.
_NO_TABLE = re.compile(
    r"(?i)/$|(^|/)(\.|__MACOSX|readme|licen[cs]e|index$|thumbs\.db)|\.(md|pdf|names|docx?|png)$"
)
NOT_A_TABLE = (
    "The file is not a table in a known format. Save it as CSV (in UTF-8), XLSX or Parquet."
)


def load(source: Source) -> Content:
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_size(len(source))
        return bytes(source)
    path = Path(source).expanduser()
    try:
        size = path.stat().st_size
        limits.check_size(size)
        with path.open("rb") as file:
            if size > _WORTH_MAPPING:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            return load(file.read(size or limits.MAX_BYTES + 1))  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the path.") from error


def unpack(data: Content) -> Content:
    """The table's own bytes, out of a gzip file or a ZIP archive of one table."""
    if data[:2] == b"\x1f\x8b":
        return _gunzip(data[:])
    return _unzip(data[:]) if data[:4] == ZIP else data


def _unzip(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if {"[Content_Types].xml", "mimetype"} & set(names):
                return data  # a workbook
            tables = [name for name in names if not _NO_TABLE.search(name)]
            if len(tables) != 1:
                held = f"several files: {named(tables)}" if tables else "no table"
                raise InputError(f"The ZIP archive holds {held}. Unpack it, and choose one table.")
            size = archive.getinfo(tables[0]).file_size
            limits.check_size(size, unpacked=True)
            with archive.open(tables[0]) as part:
                return part.read(size + 1)  # never more than it declares
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(
            "The ZIP archive or workbook is damaged or protected. Save it again."
        ) from error


def _gunzip(data: bytes) -> bytes:
    """Unpack gzip, holding no more than the size it declares until its true size is known."""
    declared = int.from_bytes(data[-4:], "little")
    room = declared if declared <= limits.MAX_BYTES else 0
    unpacked, size = io.BytesIO(), 0
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while block := stream.read(2**20):
                size += len(block)
                limits.check_size(size, unpacked=True)
                if size <= room:
                    unpacked.write(block)
        # Joined archives declare the size of their last part alone.
        return unpacked.getvalue() if size <= room else gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Compress it again.") from error
