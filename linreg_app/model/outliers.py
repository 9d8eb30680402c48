"""Values too far from a column's range to be measurements. Training and pricing share the rules."""

import numpy as np

from linreg_core.arrays import Floats, Mask

FAR = 10  # times the largest usual value
SMALLEST_SIZE = 5  # a column that stays above this counts no rooms or floors, so −1 is none of its
MOST_COUNT = 15
_PLACEHOLDERS = [-1.0, -9.0] + [
    sign * float("9" * whole + "." + "9" * decimals)
    for sign in (1, -1)
    for whole in range(2, 14)
    for decimals in range(5)
]


def is_count(low: float, high: float) -> bool:
    """Of rooms, say, or a grade: no value in such a range is far from the others."""
    return high <= MOST_COUNT and high % 1 == 0 == low % 1


def looks_like_placeholder(values: Floats | float) -> Mask:
    """−1, −999, 9999.99 and the like."""
    return np.isin(values, _PLACEHOLDERS)


def is_placeholder(code: Floats | float, low: float, high: float, is_repeated: bool = True) -> Mask:
    """Whether such a code, or a zero, stands apart from the values between `low` and `high`."""
    code, span = np.asarray(code), high - low
    is_above = (code > 0) & (code > high + span * (1 if is_repeated else 4))
    is_below = (low >= SMALLEST_SIZE) | (code <= -9) if low >= 0 else code < low - 4 * span
    is_off_scale = low * high > 0 and min(abs(low), abs(high)) > 5 * span  # year 0, latitude 0
    return np.asarray(
        (span > 0) & (is_above | ((code < 0) & is_below) | ((code == 0) & is_off_scale))
    )


def is_slip(values: Floats, low: float, high: float) -> Mask:
    """In a house to price, where there is no price to judge a value by."""
    is_code = (looks_like_placeholder(values) | (values == 0)) & is_placeholder(values, low, high)
    is_far = (high > low) & (np.abs(values) > FAR * max(abs(low), abs(high)))
    return np.asarray(is_code | is_far)


def is_tiny(values: Floats, low: float) -> Mask:
    """A slip in a floor area, but not in an age: only its effect on the price can tell."""
    return np.asarray((low >= SMALLEST_SIZE) & (values < low / FAR))
