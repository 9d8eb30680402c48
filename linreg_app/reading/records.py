"""Splitting text into records of cells, and finding which separator does that best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from linreg_app.reading.cells import normalise, written
from linreg_app.reading.options import SEPARATORS
from linreg_core import DataError

_END = "\ufffe"  # not a character, so no file's last line is this


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


def split(
    lines: Iterable[str], separator: str, first_line: int = 1, whole: bool = True
) -> Iterator[Record]:
    """`whole` says that the lines reach the end of the file, so every quote must have closed."""
    if separator == "aligned":
        for number, line in enumerate(lines, first_line):
            yield Record(number, re.split(r"\s{2,}|\t", line.strip()))
        return
    if separator == "space":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        chain(lines, [_END]), delimiter=SEPARATORS[separator], skipinitialspace=True
    )
    number = first_line
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if whole and cells != [_END]:
                    raise unclosed_quote(number)
                return
            yield Record(number, cells)
            number = first_line + reader.line_num
    except csv.Error as error:
        raise DataError(
            "A cell on line {line:,} is too long to be data: look for a quotation mark that never "
            "closes.",
            line=number,
        ) from error


def unclosed_quote(line: int) -> DataError:
    return DataError(
        "A quotation mark on line {line:,} is not closed, so the lines after it run together. "
        "Close it or remove it.",
        line=line,
    )


def find_separator(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells, and leaves numbers whole."""
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*\n?', lines[0], re.IGNORECASE):
        for name, mark in SEPARATORS.items():
            if mark == declared[1]:
                return name
    scores = {name: _score(lines, name) for name in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else "comma"


def _score(lines: list[str], separator: str) -> float:
    try:
        rows = [r.cells for r in split(lines, separator, whole=False) if r.filled]
    except DataError:
        return 0.0
    width = commonest([len(cells) for cells in rows if len(cells) > 1], default=0)
    regular = [cells for cells in rows if len(cells) == width]
    later = rows[len(rows) // 2 :]
    if not regular or sum(len(cells) > 1 for cells in later) * 3 < len(later):
        return 0.0
    cells = [cell.strip() for row in regular[-40:] for cell in row[:100] if cell.strip()]
    numbers = sum(written(normalise(cell)) is not None for cell in cells)
    # A wrong cut leaves the true separator inside cells, as in "5;2" or "1130,".
    stuck = sum(bool(re.search(r"[;|\t]|,$|,.*,", cell)) and not written(cell) for cell in cells)
    split_rows = sum(len(cells) > 1 for cells in rows)
    evenness = (len(regular) + split_rows) / (2 * len(rows))
    return evenness * (1 + (numbers - stuck) / (2 * max(len(cells), 1)))


def commonest(values: list[int], default: int) -> int:
    """The larger one, if there is a tie."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=default)
