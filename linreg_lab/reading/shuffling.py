"""A random order of a table's rows that depends on their cells, and not on their places.

Samples and folds are taken in this order, so sorting a file changes no result.
"""

import zlib
from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from linreg_core.arrays import Floats, Ints
from linreg_core.validation import row_hashes
from linreg_lab.reading.categories import level_key
from linreg_lab.reading.columns import Text

MOST_CELLS = 4_000_000  # that are hashed. In a long table, a few columns tell most rows apart
FEWEST_COLUMNS = 3


def shuffled_places(columns: Iterable[Floats], rows: int) -> Ints:
    """Give each row its place in the order. Columns are taken until they tell the rows apart."""
    keys = np.zeros(rows, dtype=np.uint64)
    for values in islice(columns, max(MOST_CELLS // rows, FEWEST_COLUMNS)):
        keys = row_hashes([np.nan_to_num(values)], keys)
        if _are_distinct(keys[:10_000]) and _are_distinct(keys):
            break
    else:
        keys = row_hashes([_occurrences(keys)], keys)  # or equal rows would stay side by side
    places = np.empty(rows, dtype=np.int64)
    places[_order(keys)] = np.arange(rows)
    return places


def _are_distinct(keys: NDArray[np.uint64]) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def checksums(text: Text) -> Floats:
    """Give a number for each cell, which is the same for every spelling of it."""
    cells, _counts, codes = text.distinct
    return np.array([zlib.crc32(level_key(cell).encode()) for cell in cells], dtype=float)[codes]


def _occurrences(keys: NDArray[np.uint64]) -> Floats:
    """Number the rows of each key from 0."""
    order = _order(keys)
    is_first = np.append(True, np.diff(keys[order]) > 0)
    firsts = np.maximum.accumulate(np.where(is_first, np.arange(len(keys)), 0))
    numbers = np.empty(len(keys))
    numbers[order] = np.arange(len(keys)) - firsts
    return numbers


def _order(keys: NDArray[np.uint64]) -> Ints:
    """Sort the rows by their keys.

    Each row's number takes the place of its key's last bits, which a random key can spare. A plain
    sort then does the work, in a tenth of the time of `argsort`.
    """
    mask = np.uint64(2 ** len(keys).bit_length() - 1)
    tagged = keys & ~mask | np.arange(len(keys), dtype=np.uint64)
    return np.asarray(np.sort(tagged) & mask, dtype=np.int64)
