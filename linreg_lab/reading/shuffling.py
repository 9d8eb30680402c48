"""A random order of a table's rows that depends on their cells, and not on their places.

Samples and folds are taken in this order, so sorting a file changes no result.
"""

import zlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linreg_core.arrays import Floats, Ints
from linreg_core.validation import row_hashes
from linreg_lab.reading.categories import level_key
from linreg_lab.reading.columns import Text, bare_numbers

MOST_CELLS = 4_000_000  # that are hashed. In a long table, a few columns tell most rows apart
FEWEST_COLUMNS = 3


def shuffled_places(texts: Iterable[Text], rows: int) -> Ints:
    """Give each row its place in the order."""
    keys = np.zeros(rows, dtype=np.uint64)
    numbers_first = sorted(texts, key=lambda text: text.kind != "number")
    for text in numbers_first[: max(MOST_CELLS // rows, FEWEST_COLUMNS)]:
        keys = row_hashes([_as_numbers(text)], keys)
        if np.diff(np.sort(keys)).all():
            break
    else:
        keys = row_hashes([_occurrences(keys)], keys)  # or equal rows would stay side by side
    places = np.empty(rows, dtype=np.int64)
    places[np.argsort(keys)] = np.arange(rows)
    return places


def _as_numbers(text: Text) -> Floats:
    """A number is itself, however it is written. Other text is a checksum."""
    try:
        bare_numbers(text.sample.cells, ".")  # a long column is slow to fail
        return np.nan_to_num(bare_numbers(text.cells, "."))
    except pa.ArrowInvalid:
        cells, _counts, codes = text.distinct
        return np.array([zlib.crc32(level_key(cell).encode()) for cell in cells], dtype=float)[
            codes
        ]


def _occurrences(keys: NDArray[np.uint64]) -> Floats:
    """Number the rows of each key from 0."""
    order = np.argsort(keys)
    is_first = np.append(True, np.diff(keys[order]) > 0)
    firsts = np.maximum.accumulate(np.where(is_first, np.arange(len(keys)), 0))
    numbers = np.empty(len(keys))
    numbers[order] = np.arange(len(keys)) - firsts
    return numbers
