"""Telling the header from titles, units and data, and reading the columns' names from it."""

import re
import unicodedata

from linreg_core import DataError
from linreg_lab.reading.cells import is_currency, is_numeric_gap, normalise, unit_key, written
from linreg_lab.reading.parser import Record
from linreg_lab.reading.separator import commonest, numbers_in

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–—:=]+|%|#|(sq|square)?(ft|feet|m|metres|meters)[23]?|km|acres?|years?|yrs?|"
    r"count|number|rooms|units?|n/?a|平米|平方米|万|年|个|间"
)


def header_and_body(
    rows: list[Record], told: int | None, separator: str
) -> tuple[Record | None, list[Record]]:
    if told:
        header = next((row for row in rows if row.line == told), None)
        if header is None:
            raise DataError("Line {line:,} is empty, so it cannot be the header.", line=told)
        body = [row for row in rows if row.line > told]
        return header, body[1:] if body and is_units(body[0]) else body

    usual = commonest([len(row.filled) for row in rows if len(row.filled) > 1], default=1)
    full = [row for row in rows if len(row.filled) * 2 > usual]
    if told == 0:
        return None, rows[rows.index(full[0]) :]
    numeric = _numeric_columns(full[len(full) // 2 :][-40:])
    is_commented = not full[-1].filled[0].startswith("#")
    uncommented = [row for row in full if not (is_commented and row.filled[0].startswith("#"))]
    data = (row for row in uncommented if _is_data(row, numeric))
    # A narrow row such as "Year,2024" is no house if a full row of names follows it.
    wide = (row for row in full[:12] if len(row.filled) >= usual)
    names = next((row.line for row in wide if _describes_columns(row, numeric)), 0)
    first = next((row for row in data if len(row.filled) >= usual or row.line > names), None)
    if first is None:  # no numbers at all: only the position can tell
        return full[0], rows[rows.index(full[0]) + 1 :]

    before = [row for row in full if row.line < first.line]
    if separator == "space":
        before.reverse()  # the words of a title may be as many as the columns
    header = max(before, key=lambda row: _name_score(row, rows), default=None)
    if header is None:
        start, width = rows.index(first), len(first.cells)
        while start and len(rows[start - 1].cells) == width and _is_data(rows[start - 1], numeric):
            start -= 1  # first rows that are mostly gaps
        return None, rows[start:]
    # Rows between the header and the first full row of numbers are data with gaps, or units.
    body = rows[rows.index(header) + 1 :]
    while body[0] is not first and _describes_columns(body[0], numeric):
        body = body[1:]
    return header, body


def _numeric_columns(rows: list[Record]) -> dict[int, set[str]]:
    """Find, for each column that holds mostly numbers, the units that they come in."""
    numeric = {}
    for j in range(min(max(len(row.cells) for row in rows), 300)):
        cells = [normalise(row.cells[j]).strip() for row in rows if j < len(row.cells)]
        forms = [written(cell) for cell in cells if not is_numeric_gap(cell)]
        units = [unit_key(form.unit) for form in forms if form]
        if len(units) * 2 >= len(forms) > 0:
            numeric[j] = {"", *units}
    return numeric


def _numbers_and_words(row: Record, numeric: dict[int, set[str]]) -> tuple[int, int]:
    numbers = words = 0
    for j, units in numeric.items():
        cell = normalise(row.cells[j]).strip() if j < len(row.cells) else ""
        if not is_numeric_gap(cell):
            form = written(cell)
            is_number = form and (unit_key(form.unit) in units or is_currency(form.unit))
            numbers, words = numbers + bool(is_number), words + (not is_number)
    return numbers, words


def _is_data(row: Record, numeric: dict[int, set[str]]) -> bool:
    filled = [cell.strip() for cell in row.filled]
    if len(filled) > 2 and filled == [str(j) for j in range(len(filled))]:
        return False  # the header that pandas gives to unnamed columns
    if filled[0].endswith((":", "：")):
        return False
    numbers, words = _numbers_and_words(row, numeric)
    years = sum(bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in filled)
    return numbers > words and not (words and years == numbers > 1)


def _describes_columns(row: Record, numeric: dict[int, set[str]]) -> bool:
    """Units, or the names again in other words; not a house with one odd cell."""
    return is_units(row) or (not numbers_in(row.filled) and _numbers_and_words(row, numeric)[1] > 1)


def _is_unit(cell: str) -> bool:
    key = unit_key(normalise(cell))
    return bool(_UNIT.fullmatch(key)) or (len(key) <= 4 and is_currency(key))


def is_units(row: Record) -> bool:
    return sum(map(_is_unit, row.filled)) * 2 > len(row.filled) and not numbers_in(row.filled)


def _name_score(row: Record, rows: list[Record]) -> tuple[bool, bool, float]:
    """A header is as wide as the data, and has more distinct names than a title or a units row."""
    width = commonest([len(other.cells) for other in rows], default=0)
    names = {cell.strip() for cell in row.filled}
    following = rows[rows.index(row) + 1]
    stands_apart = following.line > row.line + 1 + "".join(row.cells).count("\n")
    key, *values = (cell.strip() for cell in row.filled)
    is_detail = len(names) == 2 and (key.endswith((":", "：")) or re.search(r"\d\W\d", values[0]))
    score = sum(0.4 if _is_unit(name) or written(name) else 1 for name in names) - stands_apart / 2
    return not is_detail, abs(len(row.cells) - width) <= 1, score


def column_labels(
    header: Record | None, rows: list[Record], body: list[Record], may_be_named: bool
) -> list[str]:
    """The header's cells, one for each column of the body; "" where there is none.

    `may_be_named` says that the first cells are written as R writes the names of rows.
    """
    width = commonest([len(row.cells) for row in body if len(row.filled) > 1], default=1)
    if header is None:
        return [""] * width
    labels = [_clean(cell) for cell in header.cells]
    if labels[0] == "#" and len(labels) == width + 1:
        labels = labels[1:]  # numpy writes its header as a comment
    labels[0] = labels[0].removeprefix("# ") if not labels[0].startswith("# of") else labels[0]
    if len(labels) == width - 1 and _has_row_names(body, width, may_be_named):
        labels = ["", *labels]
    position = rows.index(header)
    if position and len(upper := rows[position - 1].cells) == len(labels) and "" in labels[1:]:
        labels = [label or _clean(cell) for label, cell in zip(labels, upper, strict=True)]
    if width > len(labels) and any("".join(row.cells[len(labels) :]).strip() for row in body[:1]):
        raise too_many_cells(len(labels), width, body[0].line)
    return labels


def too_many_cells(names: int, cells: int, line: int) -> DataError:
    return DataError(
        "The header has {names} names but the rows have {cells} cells, from line {line:,}. If the "
        "separator also occurs inside numbers or text, save the file with quotes or another one.",
        names=names,
        cells=cells,
        line=line,
    )


def _has_row_names(body: list[Record], width: int, may_be_named: bool) -> bool:
    """R writes no name above its first column, which counts or labels the rows."""
    rows = [row.cells for row in body if len(row.cells) == width]
    first = [cells[0].strip() for cells in rows]
    counts = len(first) > 2 and all(map(str.isdecimal, first))
    counts = counts and (may_be_named or first[0] in ("0", "1"))  # a subset's start anywhere
    labels = not any(map(written, first))
    is_unique = len(set(first)) == len(first)
    return any(cells[-1].strip() for cells in rows) and is_unique and (counts or labels)


def _clean(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
