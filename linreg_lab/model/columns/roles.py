"""What a column looks like, from its values: a counter, a code, free text, or a place."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from linreg_core.arrays import Floats
from linreg_lab.model.columns import names
from linreg_lab.model.columns.tokens import FEWEST_PER_WORD, words_in
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table

FEWEST_COUNTED = 6  # fewer rows may count up by chance
MOSTLY = 0.8
LONG_COUNT = 100  # rows, from which a count need not start at 0 or 1
SHORTEST_CODE, LAST_YEAR = 4, 2100  # digits; codes of four digits lie beyond the years
ROUND = 0.7  # the share of multiples of ten that marks areas, not codes
LEAST_IDENTIFIER = 1e10  # beyond any area, and beyond a time in seconds since 1970
FREE_TEXT, FEWEST_TEXTS = 0.6, 12  # the share of the cells that differ, and their number


def _known(column: Column) -> Floats:
    return column.values[~np.isnan(column.values)]


def is_counter(column: Column, is_unnamed: bool) -> bool:
    """Row numbers, which may restart; or pandas' index, which may also be filtered or shuffled."""
    values = column.values[:5_000]
    if column.kind != "number" or len(values) < FEWEST_COUNTED or (values % 1 != 0).any():
        return False
    is_distinct = len(np.unique(values)) == len(values)
    steps = np.mean(np.diff(values) == 1)
    if is_unnamed:
        return bool(is_distinct or steps > 0.5)
    return bool(steps > MOSTLY and (values.min() in (0, 1) or len(values) > LONG_COUNT))


def is_code(glance: Column) -> bool:
    """Whole numbers of one length that recur, as postcodes do; years are shorter than 2101."""
    known = _known(glance)
    if glance.kind != "number" or glance.unit or not len(known) or (known % 1).any():
        return False
    if names.is_postcode(glance.name) or has_leading_zeros(glance):
        return True
    cells = [cell for cell in glance.cells[:200].to_pylist() if re.fullmatch(r"\d+", cell)]
    is_one_length = len(set(map(len, cells))) == 1 and len(cells[0]) >= SHORTEST_CODE
    recurs = len(np.unique(known)) <= len(known) / 3
    is_round = (
        (known % 10 == 0).mean() > ROUND and len(cells[0]) <= SHORTEST_CODE if cells else True
    )
    return bool(is_one_length and recurs and known.max() > LAST_YEAR and not is_round)


def has_leading_zeros(glance: Column) -> bool:
    """Nobody writes a quantity as 0412, though a month may be 04 and an area may be padded."""
    padded = pc.sum(pc.match_substring_regex(glance.cells, r"^0\d{2,}$")).as_py()
    if not padded or glance.kind != "number" or names.is_size(glance.name):
        return False
    cells = [cell for cell in glance.cells.to_pylist() if cell.isdecimal()]
    return bool(len(set(map(len, cells))) == 1 or padded > 1 + len(cells) / 20)


def could_be_a_label(column: Column) -> bool:
    """Whether a column holds whole numbers that hardly ever recur."""
    known = _known(column)
    return not (known % 1).any() and len(np.unique(known)) > MOSTLY * len(known)


def is_identifier(glance: Column) -> bool:
    """Mostly different in each row, and named as one or too long and exact for a measurement."""
    known = _known(glance)
    if (known % 1).any() or len(np.unique(known)) <= len(glance.values) / 2:
        return False
    is_long = glance.kind == "number" and not glance.unit and known.min() >= LEAST_IDENTIFIER
    return names.is_identifier(glance.name) or bool(is_long and (known % 10 == 0).mean() < ROUND)


def is_free_text(table: Table, name: str) -> bool:
    """Whether a column is text in which most cells are different."""
    if table.kind(name) != "category":
        return False
    glance = table.glance(name)
    filled = 1 - glance.gaps / len(glance.values)
    if len(glance.levels) <= max(FREE_TEXT * filled * len(glance.values), FEWEST_TEXTS):
        return False
    if len(glance.values) == len(table) or len(glance.levels) >= 0.99 * filled * len(glance.values):
        return True
    # In a sample of a large table, the streets of a city hardly recur either.
    return bool(
        pc.count_distinct(table.texts[name].cells).as_py() > FREE_TEXT * filled * len(table)
    )


def has_words(table: Table, name: str) -> bool:
    """Free text in which words recur, unlike a label of each house."""
    if not is_free_text(table, name):
        return False
    glance = table.glance(name)
    counts = Counter(word for level in glance.levels for word in words_in(level)).values()
    return any(FEWEST_PER_WORD <= n <= len(glance.levels) - FEWEST_PER_WORD for n in counts)


def position(table: Table) -> tuple[str, str] | None:
    """The columns of longitude and latitude, if there are such."""

    def find(pattern: str, most: float) -> str | None:
        for name in table.names:
            is_named = any(re.fullmatch(pattern, word) for word in names.words(name))
            if is_named and table.kind(name) == "number":
                known = _known(table.glance(name))
                if len(known) and np.median(np.abs(known)) <= most and (known % 1).any():
                    return name
        return None

    east, north = find(r"lo?ng?|longi?t\w*|经度|經度", 180), find(r"lat|latt?it\w*|纬度|緯度", 90)
    return (east, north) if east and north and east != north else None
