"""Numbers as they are shown: thousands separators and sensible digits."""

import math
from collections.abc import Iterable

from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _, ngettext

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 6) -> str:
    """At least `digits` significant digits, and every digit of a whole part up to a trillion."""
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e12:
        text = f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g}e{int(exponent)}"
    return "−" + text[1:] if value < 0 else text


def money(value: float, digits: int = 5) -> str:
    """Fewer than five digits round the whole part too: a range needs no false precision."""
    return number(value if digits >= 5 else float(f"{value:.{digits}g}"), digits)


def limit(value: float, alpha: float | None = None) -> str:
    """Three digits, or as many as it takes to show which side of it α is on."""
    for digits in range(3, 10):
        rounded = float(f"{value:.{digits}g}")
        if alpha is None or (alpha != rounded and (alpha < rounded) == (alpha < value)):
            break
    return exact(rounded)


def iterations(count: int | None) -> str:
    if count is None:
        return _("over 10¹⁵ iterations")
    return ngettext("{n:,} iteration", "{n:,} iterations", count)


def count(iterations: int | None) -> str:
    return _("over 10¹⁵") if iterations is None else f"{iterations:,}"


def span(ends: Iterable[float], digits: int = 6) -> str:
    low, high = ends
    text = f"{number(low, digits)} … {number(high, digits)}"
    return text.replace(",", "") if low >= 1700 and high <= 2100 else text  # likely years


def theta(j: int) -> str:
    return "θ" + subscript(j)


def subscript(j: int) -> str:
    return str(j).translate(_SUBSCRIPTS)


def short(name: str, most: int = 28) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"
