"""The bytes under a column of text, which are far quicker to search than its cells."""

import numpy as np
import pyarrow as pa


def contains(cells: pa.Array | pa.ChunkedArray, characters: bytes) -> bool:
    """Whether any cell has one of these bytes."""
    if isinstance(cells, pa.ChunkedArray):
        return any(contains(chunk, characters) for chunk in cells.chunks)
    offsets = np.frombuffer(cells.buffers()[1], np.int32)
    start, end = offsets[cells.offset], offsets[cells.offset + len(cells)]
    text = _bytes_of(cells)
    return any(text.find(character, start, end) >= 0 for character in characters)


def swap_byte(cells: pa.Array, old: bytes, new: bytes) -> pa.Array:
    buffers = [*cells.buffers()[:2], pa.py_buffer(_bytes_of(cells).replace(old, new))]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def _bytes_of(cells: pa.Array) -> bytes:
    text = cells.buffers()[2]
    return text.to_pybytes() if text else b""
