"""Rows that repeat one another. In different folds, each would give the other away."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from linreg_core.arrays import Floats, Ints
from linreg_core.validation import first_copies
from linreg_lab.reading.columns import Column, Text
from linreg_lab.reading.table import Table

MOST_COLUMNS = 60  # that near-copies are compared on
PIVOTS = 3  # the most varied columns, of which near-copies share at least one
FEWEST_VALUES = 20  # of a pivot; houses share a price and a number of rooms by chance
MOST_LISTINGS = 5  # of one house
PROSE = 30  # characters
MOST_DIFFERENT = 1 / 3  # of the columns that are not different in every row anyway


def _codes(texts: list[Text], rows: Ints) -> Iterator[Floats]:
    """Number each column's cells in some rows, in the order in which those rows first have them."""
    is_taken = np.zeros(rows.max() + 1, dtype=bool)  # `take` would first copy the whole column
    is_taken[rows] = True
    mask, ranks = pa.array(is_taken), np.argsort(np.argsort(rows))
    for text in texts:
        cells = text.cells[: len(mask)].filter(mask).combine_chunks()
        yield pd.factorize(np.asarray(cells.dictionary_encode().indices)[ranks])[0].astype(float)


def _repeated(originals: Ints) -> Ints:
    return np.flatnonzero(np.bincount(originals)[originals] > 1)


def count_copies(table: Table, chosen: list[Column], rows: Ints) -> int:
    """Count the copies of whole rows.

    The `chosen` columns are at hand as numbers, so they narrow the search.
    """
    originals = first_copies(column.values[rows] for column in chosen)
    for name in table.texts.keys() - {column.name for column in chosen}:
        again = _repeated(originals)
        if not len(again):
            break
        rows = rows[again]
        originals = first_copies(
            [originals[again].astype(float), *_codes([table.texts[name]], rows)]
        )
    return int(np.count_nonzero(originals != np.arange(len(rows))))


def is_prose(column: Column) -> bool:
    """Long enough for two houses hardly to share a cell by chance."""
    return bool(np.median([len(level) for level in column.levels[:1_000]]) >= PROSE)


def near_copies(table: Table, keys: list[Column], rows: Ints) -> Ints:
    """Find the rows that share one of the `keys`, such as the price, and most of their other cells,
    as an advert does that was listed again. Each gets the position of one that stands for them."""
    order, groups = np.argsort(table.places[rows]), np.arange(len(rows))
    one, other = np.hstack([_alike(table, key, rows[order]) for key in keys])
    while (groups[one] != groups[other]).any():
        ends = groups[one], groups[other]
        np.minimum.at(groups, np.maximum(*ends), np.minimum(*ends))
        while (groups != (roots := groups[groups])).any():
            groups = roots
    originals = np.empty_like(groups)
    originals[order] = order[groups]
    return originals


def _alike(table: Table, key: Column, rows: Ints) -> Ints:
    """Pairs of positions, as two rows."""
    none, prices = np.empty((2, 0), dtype=np.int64), first_copies([key.values[rows]])
    again = _repeated(prices)
    if not len(again):
        return none
    others = [text for name, text in table.texts.items() if name != key.name][:MOST_COLUMNS]
    recurring = (each for each in _codes(others, rows[again]) if each.max() + 1 < len(again))
    codes = sorted(recurring, key=np.max, reverse=True)
    if not codes:
        return none
    cells, whole, pairs = np.array(codes), first_copies(codes), []
    for pivot in cells[:PIVOTS]:
        order = np.lexsort([whole, pivot, prices[again]])
        one, other = order[:-1], order[1:]
        is_alike = (prices[again][one] == prices[again][other]) & (pivot[one] == pivot[other])
        one, other = one[is_alike], other[is_alike]
        is_telling = pivot.max() >= FEWEST_VALUES or key.kind == "category"
        allowed = max(1, MOST_DIFFERENT * len(cells)) if is_telling else 0
        differences = np.count_nonzero(cells[:, one] != cells[:, other], axis=0)
        pairs.append(again[np.array([one, other])[:, differences <= allowed]])
    return np.hstack(pairs)
