"""Cut long tables into blocks that stay in the processor's cache."""

from collections.abc import Iterator

BLOCK_VALUES = 40_000
FEWEST_ROWS = 512  # below this, matrix products lose more than the cache gains


def block_slices(n_rows: int, width: int) -> Iterator[slice]:
    size = max(FEWEST_ROWS, BLOCK_VALUES // width)
    for start in range(0, n_rows, size):
        yield slice(start, min(start + size, n_rows))
