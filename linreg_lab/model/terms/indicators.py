"""Two ways to reduce a model that is mostly 0/1 columns, without writing those columns out.

Each gives None where it would not pay.
"""

import numpy as np
import pandas as pd

from linreg_core import Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.elimination import centred_gram
from linreg_lab.model.terms.encoder import BLOCK_CELLS, Encoder
from linreg_lab.model.terms.single import Levels
from linreg_lab.reading.table import Table

FEWEST_GROUPED = 5_000  # rows
FEWEST_INDICATORS, MOST_OTHERS = 10, 40  # model columns


def _parted(encoder: Encoder) -> tuple[Encoder, Encoder]:
    """Part the terms into the categories and the others."""
    categories = tuple(term for term in encoder.terms if isinstance(term, Levels))
    others = tuple(term for term in encoder.terms if not isinstance(term, Levels))
    return Encoder(categories), Encoder(others)


def by_counting(
    encoder: Encoder, table: Table, rows: Ints, y: Floats, names: list[str]
) -> Reduction | None:
    """Reduce the rows roughly, through XᵀX. The cross-products of 0/1 columns are counts."""
    m, others = len(y), _parted(encoder)[1]
    if len(others.names) >= MOST_OTHERS:
        return None
    houses = encoder.houses(table, rows)
    figures = np.empty((3, len(names)))  # each column's mean, least and greatest
    categories: list[tuple[Ints, Ints]] = []
    is_number = np.ones(len(names), dtype=bool)
    for term, span in zip(encoder.terms, encoder.spans, strict=True):
        if isinstance(term, Levels):
            ones, is_number[span] = term.column_of(houses), False
            shares = np.bincount(ones + 1, minlength=len(term.names) + 1)[1:] / m
            figures[:, span] = shares, shares == 1, shares > 0
            categories.append((np.arange(span.start, span.stop), ones))
    numbers = np.vstack([others.encode(houses).T, y])
    figures[:, is_number] = numbers.mean(axis=1), numbers.min(axis=1), numbers.max(axis=1)
    gram = centred_gram(numbers, np.flatnonzero(is_number), categories, np.ones(m))
    return Reduction.from_gram(m, gram, figures, names)


def by_groups(
    encoder: Encoder, table: Table, rows: Ints, y: Floats, names: list[str]
) -> Reduction | None:
    """Reduce the rows exactly. Rows with the same levels share one copy of their 0/1 columns."""
    m, (shared, own) = len(y), _parted(encoder)
    is_worth_trying = m >= FEWEST_GROUPED and len(shared.names) >= FEWEST_INDICATORS
    if not (is_worth_trying and 0 < len(own.names) <= MOST_OTHERS):
        return None
    groups = _groups([*shared.houses(table, rows).values()])
    examples = np.empty(groups.max() + 1, dtype=np.int64)
    if len(examples) > min(m / 2, 10 * BLOCK_CELLS / len(encoder.names)):
        return None
    examples[groups] = np.arange(m)
    terms = encoder.terms
    is_shared = np.repeat([isinstance(t, Levels) for t in terms], [len(t.names) for t in terms])
    levels = shared.encode(shared.houses(table, rows[examples]))
    X = own.encode(own.houses(table, rows))
    return Reduction.from_groups(groups, levels, X, y, is_shared, names)


def _groups(categories: list[Floats]) -> Ints:
    """Number the houses, so that those with the same levels share a number."""
    groups = np.zeros(len(categories[0]), dtype=np.int64)
    for values in categories:
        positions = np.nan_to_num(values, nan=-1).astype(np.int64) + 1
        groups = pd.factorize(groups * (positions.max() + 1) + positions)[0]
    return groups
