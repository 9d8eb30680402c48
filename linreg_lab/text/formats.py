"""Numbers as text. Every figure on a page, in the player and in the command is written here."""

import math
from collections.abc import Iterable
from itertools import islice

from linreg_core.rates import PRACTICALLY_NEVER
from linreg_lab.text.i18n import _

LINE_MARK = "\u2063"  # invisible
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def shortest(value: float) -> str:
    """The shortest text that gives this very number back: 9.9e-7, 0.01, 3."""
    return repr(float(value)).removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


def number(value: float, digits: int = 6) -> str:
    """Write a number with at least `digits` significant digits, and every digit of a whole part up
    to a trillion.
    """
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e12:
        text = f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    elif math.isfinite(value):
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g}e{int(exponent)}"
    else:
        return "–"  # the step after a blow-up
    return "−" + text[1:] if value < 0 else text


def rounded(value: float, digits: int) -> str:
    """Write a number with the whole part rounded too: 254,988 to three digits is 255,000."""
    return number(float(f"{value:.{digits}g}"), digits)


def brief(value: float) -> str:
    """Write a round number for an axis, where millions and more would not fit: 3M, 10B."""
    for size, letter in ((1e9, "B"), (1e6, "M")):
        if size <= value < 1e3 * size:
            return number(value / size) + letter
    return number(value)


def signed(value: float, digits: int = 3) -> str:
    return f"+{rounded(value, digits)}" if value > 0 else rounded(value, digits)


def limit(value: float, alpha: float | None = None) -> str:
    """Three digits, or as many as it takes to show which side of it α is on."""
    for digits in range(3, 10):
        shown = float(f"{value:.{digits}g}")
        if alpha is None or (alpha != shown and (alpha < shown) == (alpha < value)):
            break
    return shortest(shown)


def count(iterations: int) -> str:
    """The last digits of a huge count mean nothing, and would not fit."""
    if iterations < PRACTICALLY_NEVER:
        return f"{iterations:,}"
    return f"{iterations:.1e}".replace(".0e", "e").replace("e+", "e")


def needed(iterations: int | None) -> str:
    """How many iterations it takes to converge."""
    is_feasible = iterations is not None and iterations < PRACTICALLY_NEVER
    return f"{iterations:,}" if is_feasible else _("practically never")


def are_years(low: float, high: float) -> bool:
    """Whether values in this range are likely years."""
    return low >= 1700 and high <= 2100


def amount(value: float, digits: int = 6) -> str:
    """A value of a column. One that is likely a year has no comma."""
    text = number(value, digits)
    return text.replace(",", "") if are_years(value, value) else text


def span(ends: Iterable[float], digits: int = 6) -> str:
    low, high = ends
    write = amount if are_years(low, high) else number
    return f"{write(low, digits)} … {write(high, digits)}"


def subscript(j: int) -> str:
    return str(j).translate(_SUBSCRIPTS)


def line(number: int) -> str:
    """A line of the file, marked so that a page can make it a button."""
    return f"{LINE_MARK}{number}{LINE_MARK}"


def unmarked(text: str) -> str:
    return text.replace(LINE_MARK, "")


def listed(texts: Iterable[str], most: int) -> str:
    first = list(islice(texts, most + 1))
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")


def short(name: str, most: int = 28) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def percent(share: float) -> str:
    return f"{share:.0%}" if abs(share) >= 0.1 else f"{share:.1%}"
