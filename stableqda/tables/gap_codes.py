"""Numbers that stand for a missing value, such as -999, as distinct from real far values.

Being far is never enough. A code has a customary spelling, is repeated exactly, and lies where
the column has nothing else, or nothing else that repeats.
"""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Floats, Ints

_NINES = [10.0**digits - 1 for digits in range(2, 11)] + [999.9, 999.99, 9999.9, 9999.99, 99999.9]
_STRONG = {*_NINES, *(-code for code in _NINES), -99.9, -99.99, -9.99, -999.25, -32768.0}
# Surveys number several kinds of missing answer; these count only beside nothing else.
_SURVEY = {
    sign * code for sign in (1, -1) for code in (888.0, 997.0, 998.0, 8888.0, 9997.0, 9998.0)
}
_SURVEY |= {-9.0, -8.0, -7.0, -77.0, -88.0, -98.0, -777.0, 97.0, 98.0, 99.9, 99.99}
_CODES = np.array(sorted(_STRONG | _SURVEY | {-1.0}))
_APART = 3  # a code is this many times the size of any real value on its side of zero


@dataclass(frozen=True)
class GapCodes:
    """What a column may use for gaps. One that is `lone` counts if another column has it too."""

    sure: tuple[float, ...] = ()
    doubtful: tuple[float, ...] = ()
    lone: tuple[float, ...] = ()


def find_gap_codes(ordered: Floats) -> GapCodes:
    """The codes among a column's finite values, which are given in ascending order."""
    if len(ordered) < 8:
        return GapCodes()
    present = _CODES[ordered.take(ordered.searchsorted(_CODES), mode="clip") == _CODES].tolist()
    if not present:
        return GapCodes(doubtful=_pile_at_an_end(ordered))
    values, counts = np.unique(ordered, return_counts=True)
    real = ~np.isin(values, present)
    others, repeats = values[real], counts[real]
    if len(others) < 2 or _is_price_list(others):
        return GapCodes()
    found: dict[str | None, list[float]] = {"sure": [], "doubtful": [], "lone": [], None: []}
    for code, count in zip(present, counts[~real].tolist(), strict=True):
        found[_verdict(code, count, others, repeats)].append(code)
    pile = _pile_at_an_end(ordered[~np.isin(ordered, found["sure"])] if found["sure"] else ordered)
    return GapCodes(tuple(found["sure"]), (*found["doubtful"], *pile), tuple(found["lone"]))


def without_codes(values: Floats, codes: tuple[float, ...]) -> Floats:
    """The values, with NaN for the codes."""
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def _is_price_list(others: Floats) -> bool:
    """Beside 49, 199 and 299, a 999 is one more price."""
    if len(others) > 500:
        return False
    nines = (abs(others % 10 - 9) < 1e-6) | (abs(others % 1 - 0.99) < 1e-6)
    return bool(nines.mean() >= 0.6)


def _verdict(code: float, count: int, others: Floats, repeats: Ints) -> str | None:
    if code < 0 <= others[0] and code > -10:
        return _verdict_below_zero(code, count, others)
    if abs(code) < 9.5:
        return None
    # Mirrored, so that the code is positive.
    size = abs(code)
    others, repeats = (others, repeats) if code > 0 else (-others[::-1], repeats[::-1])
    if size >= _APART * others[-1] and (size > 100 or size - others[-1] > np.ptp(others) / 2):
        return "sure" if count > 1 else "lone" if code in _STRONG else None
    if count < 3 or code not in _STRONG:
        return None
    nearby = abs(others - size) < size / 2
    stands_out = repeats[nearby].max(initial=0) <= max(1, count / 5)
    if stands_out and _is_beyond_doubt(size, count, others, repeats) and code != 99:
        return "sure"
    return "doubtful" if size > others[-1] + 3 or (stands_out and count >= 5) else None


def _verdict_below_zero(code: float, count: int, others: Floats) -> str | None:
    """For a small negative number in a column that has no other."""
    if code != -1:
        return "sure" if count > 1 else "lone"
    if count < 3 or len(others) < 5:
        return None
    # A scale of whole numbers may simply start at -1.
    return "sure" if others[0] >= 5 or (others % 1 > 0).mean() > 0.5 else "doubtful"


def _is_beyond_doubt(size: float, count: int, others: Floats, repeats: Ints) -> bool:
    """Whether a value that is repeated in the tail of a fine measurement can only be a code."""
    low, high = np.quantile(np.repeat(others, repeats), [0.25, 0.75])
    if size < high + 3 * (high - low) or high == low:
        return False
    tail = others[others > size / 2]
    if not (others % 1).any() and len(tail) > size / 50:
        return False  # whole numbers this dense can meet by chance
    # Values that were capped at the top of a scale have others just below them.
    return bool(others[-1] > size or max(others[-1] / size, 0) ** min(count, 10) < 0.01)


def _pile_at_an_end(ordered: Floats) -> tuple[float, ...]:
    """Zeros far below all other values of a measurement, or nines above a scale of 1 to 5."""
    if len(ordered) < 8:
        return ()
    if ordered[-1] == ordered[-3] == 9:
        below = ordered[: ordered.searchsorted(9)]
        if len(below) and 0 <= below[0] < below[-1] <= 5 and not (below % 1).any():
            return (9.0,)
    if not ordered[0] == ordered[2] == 0:
        return ()
    rest = ordered[ordered.searchsorted(0, "right") :]
    if len(rest) < 20 or rest[len(rest) // 20] < 0.15 * rest[len(rest) // 2] or rest[0] == 1:
        return ()
    steps = np.diff(np.unique(rest))
    return (0.0,) if len(steps) >= 10 and rest[0] > 4 * np.median(steps) else ()
