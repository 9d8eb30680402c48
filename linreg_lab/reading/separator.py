"""Finding the separator. A well-formed table settles it; a score is for files that have none."""

import re
from statistics import median, multimode

from linreg_core import DataError
from linreg_lab.reading.cells import normalise, written
from linreg_lab.reading.options import SEPARATORS
from linreg_lab.reading.parser import parse


def find_separator(head: bytes, is_whole: bool) -> str:
    if declared := re.match(rb'(?i)"?sep=(.)"?[,;\t]*\n', head):
        for name, mark in SEPARATORS.items():
            if mark.encode() == declared[1]:
                return name
    present = head + head.replace(b"\t", b"  ")  # tabs line columns up too
    names = [name for name, mark in SEPARATORS.items() if mark.encode() in present]
    if set(names) <= {"comma"}:
        return "comma"
    merits = {name: _merit(head, is_whole, name) for name in names}
    best = max(merits, key=merits.__getitem__)
    return best if any(merits[best]) else "comma"


def _merit(head: bytes, is_whole: bool, separator: str) -> tuple[bool, bool, float]:
    """Whether it makes a well-formed table; whether it makes one but for a few lines; its score."""
    try:
        records = parse(head, separator).records()
    except DataError:
        return False, False, 0.0
    rows = [record.cells for record in records[: None if is_whole else -1] if record.filled]
    width = commonest([len(cells) for cells in rows if len(cells) > 1], default=0)
    regular = [cells for cells in rows if len(cells) == width]
    later = rows[len(rows) // 2 :]
    if not regular or sum(len(cells) > 1 for cells in later) * 3 < len(later):
        return False, False, 0.0

    has_header = numbers_in(regular[0]) * 2 < median([numbers_in(row) for row in regular[-9:]])
    is_table = has_header and len(regular) >= 0.8 * len(rows)
    is_well_formed = is_table and len(regular) == len(rows) and SEPARATORS[separator][0] != " "
    cells = [cell.strip() for row in regular[-40:] for cell in row[:100] if cell.strip()]
    # A wrong cut leaves the true separator inside cells, as in "5;2" or "1130,".
    stuck = sum(bool(re.search(r"[;|\t]|,$|,.*,", cell)) and not written(cell) for cell in cells)
    evenness = (len(regular) + sum(len(cells) > 1 for cells in rows)) / (2 * len(rows))
    score = evenness * (1 + (numbers_in(cells) - stuck) / (2 * max(len(cells), 1)))
    return is_well_formed, is_table, score


def numbers_in(cells: list[str]) -> int:
    return sum(written(normalise(cell).strip()) is not None for cell in cells)


def commonest(values: list[int], default: int) -> int:
    """The larger one, if there is a tie."""
    return max(multimode(values), default=default)
