"""What the user may say about how to read a file, how it was read, and the limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 500 * 2**20
MOST_COLUMNS = 5_000

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
SEPARATORS["aligned"] = "  "  # or more
DECIMALS = {"decimal-point": ".", "decimal-comma": ","}
Kind = Literal["number", "category", "date"]
TYPES: dict[str, Kind] = dict.fromkeys(["number", *DECIMALS], "number")
TYPES |= {"category": "category", "date": "date", "day-first": "date", "month-first": "date"}


@dataclass(frozen=True)
class ReadOptions:
    """These say how to read a file.

    None, or a column left unmentioned, means that the file decides.
    """

    encoding: str | None = None
    separator: str | None = None  # a key of SEPARATORS
    header: int | None = None  # its line number; 0 for no header
    sheet: str | None = None
    decimal: str | None = None  # the mark for numbers that fit both readings
    types: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    gaps: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # values that mean unknown
    names: Mapping[str, str] = field(default_factory=dict)  # new ones, which all else then uses

    def about(self, name: str) -> tuple[object, ...]:
        return self.decimal, self.types.get(name), self.units.get(name), self.gaps.get(name)

    @property
    def layout(self) -> "ReadOptions":
        """Keep only the options whose change needs the file to be parsed again."""
        return ReadOptions(self.encoding, self.separator, self.header, self.sheet)


@dataclass(frozen=True)
class HowRead:
    encoding: str | None = None
    separator: str | None = None
    header: int = 0
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    skipped_sheets: tuple[str, ...] = ()  # too large to look at
    bare_formulas: int = 0  # cells with a formula and no stored value
    is_frame: bool = False  # so that it has no layout to choose
    readings: Mapping[str, str] = field(default_factory=dict)  # if the encoding is a guess
