"""What the user may say about how to read a file, and the limits on what is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 500 * 2**20
MOST_COLUMNS = 5_000

SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "pipe": "|",
    "comma": ",",
    "space": " ",
    "aligned": "  ",
}
DECIMALS = {"decimal-point": ".", "decimal-comma": ","}
DATE_TYPES = ("date", "day-first", "month-first")
TYPES = ("number", *DECIMALS, "category", *DATE_TYPES)


@dataclass(frozen=True)
class ReadOptions:
    """None, or a column left unmentioned, means that the file decides."""

    encoding: str | None = None
    separator: str | None = None  # a key of SEPARATORS
    header: int | None = None  # its line number; 0 for no header
    sheet: str | None = None
    decimal: str | None = None  # the mark for numbers that fit both readings
    types: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
