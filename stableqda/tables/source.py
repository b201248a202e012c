"""From a path or an upload to bytes, unpacked and within the size limit, and on to UTF-8."""

import codecs
import gzip
import io
import math
import mmap
import os
import zlib
from pathlib import Path

import charset_normalizer
import numpy as np

from stableqda.errors import InputError
from stableqda.tables import limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview
Content = bytes | mmap.mmap

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_WORTH_MAPPING = 2**22
_PIECE = 2**18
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


def gunzip(data: bytes) -> bytes:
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


def to_utf8(data: Content, encoding: str | None) -> tuple[Content, str]:
    """The text as UTF-8, and the encoding that it was in."""
    if encoding is None:
        # Stretches of pure ASCII say nothing about the encoding, and are most of a large table.
        codes = np.frombuffer(data, np.uint8)
        pieces = (codes[start : start + _PIECE] for start in range(_PIECE, len(data), _PIECE))
        telling = data[:_PIECE] + b"".join(p.tobytes() for p in pieces if p.max() > 127)
        # A table is mostly digits and punctuation, so how much it looks like prose means nothing:
        # set no threshold on that, and rank the encodings that fit in the order of ENCODINGS.
        matches = charset_normalizer.from_bytes(
            telling, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False
        )
        if not matches:
            raise InputError(NOT_A_TABLE)
        encoding = ENCODINGS[min((m.encoding for m in matches), key=list(ENCODINGS).index)]
        if encoding == "UTF-8" and data[:3] != codecs.BOM_UTF8:
            return data, encoding
    try:
        return str(data, encoding).encode().removeprefix(codecs.BOM_UTF8), encoding
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {encoding}. Choose another encoding."
        ) from error
