"""Numbers as people type them into a field, a link or an option."""

import math
import re

from linreg_core import DataError
from linreg_core.forecast import HORIZON
from linreg_lab.reading.cells import normalise


def float_or_nan(text: str) -> float:
    try:
        return float(normalise(text).replace("。", "."))
    except ValueError:
        return math.nan


def rate(text: str, name: str = "α") -> float:
    """A positive number, with a decimal point or comma."""
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", normalise(text).strip()):
        raise DataError(
            "“{text}” could be a decimal or thousands. Write it without the comma.", text=text[:40]
        )
    value = float_or_nan(normalise(text).replace(",", "."))
    if not 0 < value < math.inf:
        raise DataError(
            "{name} must be a number above zero, such as 0.01 or 1e-7, not “{text}”.",
            name=name,
            text=text[:40],
        )
    return value


def several_rates(text: str) -> list[float]:
    """A comma separates them, unless it is the one decimal mark of a number such as 0,3."""
    parts = (part.strip(",") for part in normalise(text).replace(";", " ").split())
    is_one = re.compile(r"\d+,\d+(e[-+]?\d+)?", re.IGNORECASE).fullmatch
    return [
        rate(each)
        for part in parts
        for each in ([part] if is_one(part) else part.split(","))
        if each
    ]


def whole(text: str, low: int = 0, high: int = HORIZON) -> int:
    """A whole number, such as 1500, 1,500 or 1e6."""
    digits = normalise(text).strip()
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,.' ]\d{3})+", digits)
    value = float_or_nan(re.sub(r"\D", "", digits) if is_grouped else digits)
    if not (low <= value <= high and value.is_integer()):
        raise DataError(
            "“{text}” is not a whole number from {low:,} to {high:,}.",
            text=text[:40],
            low=low,
            high=high,
        )
    return int(value)


def figure(text: str) -> float:
    """A number as the app writes them: 4000, 4,000 or −1.5."""
    digits = normalise(text).strip()
    is_grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits)
    value = float_or_nan(digits.replace(",", "" if is_grouped else "."))
    if not math.isfinite(value):
        raise DataError("“{text}” is not a number.", text=text[:40])
    return value
