"""Values too far from a column's range to be measurements."""

import numpy as np

from linreg_core.arrays import Floats, Mask

FAR = 10  # times the largest usual value
OFF_SCALE = 1.5  # times a year or a latitude
SMALLEST_SIZE = 5  # a column that stays above this counts no rooms or floors, so −1 is none of its
MOST_COUNT = 15
_PLACEHOLDERS = [-1.0, -9.0] + [
    sign * float("9" * whole + "." + "9" * decimals)
    for sign in (1, -1)
    for whole in range(2, 14)
    for decimals in range(5)
]


def is_count(low: float, high: float) -> bool:
    """Say whether a range is that of a count or a grade, in which no value is an outlier."""
    return high <= MOST_COUNT and high % 1 == 0 == low % 1


def looks_like_placeholder(values: Floats | float) -> Mask:
    """−1, −999, 9999.99 and the like."""
    return np.isin(values, _PLACEHOLDERS)


def is_placeholder(code: Floats | float, low: float, high: float, is_repeated: bool = True) -> Mask:
    """Whether such a code, or a zero, stands apart from the values between `low` and `high`."""
    code, span = np.asarray(code), high - low
    is_above = (code > 0) & (code > high + span * (1 if is_repeated else 4))
    is_below = (low >= SMALLEST_SIZE) | (code <= -9) if low >= 0 else code < low - 4 * span
    return np.asarray(
        (span > 0) & (is_above | ((code < 0) & is_below) | ((code == 0) & _is_off_scale(low, high)))
    )


def is_slip(values: Floats, low: float, high: float, cleaned: tuple[float, ...]) -> Mask:
    """Find the slips in a house to price. `cleaned` are the values that training read as gaps."""
    is_code = looks_like_placeholder(values) & is_placeholder(values, low, high)
    size, (least, most) = np.abs(values), sorted([abs(low), abs(high)])
    is_far = size > FAR * most
    if _is_off_scale(low, high):
        is_far = (size < least / OFF_SCALE) | (size > most * OFF_SCALE)
    below = max((value for value in cleaned if value < low), default=-np.inf)
    above = min((value for value in cleaned if value > high), default=np.inf)
    return np.asarray(is_code | (is_far & (high > low)) | (values <= below) | (values >= above))


def is_tiny(values: Floats, low: float) -> Mask:
    """A slip in a floor area, but not in an age: only its effect on the price can tell."""
    return np.asarray((low >= SMALLEST_SIZE) & (values < low / FAR))


def _is_off_scale(low: float, high: float) -> bool:
    """Years and latitudes, which lie far from zero for their spread."""
    return low * high > 0 and min(abs(low), abs(high)) > 5 * (high - low)


def are_prices(values: Floats) -> bool:
    """Rather than profits, say, for which ratios mean nothing. A few negative prices are slips."""
    return bool(np.count_nonzero(values < 0) <= 0.02 * len(values))
