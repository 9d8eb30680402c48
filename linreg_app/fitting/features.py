"""How one chosen column becomes model columns: learned from the training rows, then replayed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg_app.reading.categories import level_key, yes_or_no
from linreg_app.reading.table import Column
from linreg_core.arrays import Floats, Ints

MOST_TERMS = 1_000
MOST_LEVELS = 100
BLANK, OTHER = "(blank)", "(other)"

Rows = Ints | slice


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number or a date, and its powers."""

    column: Column
    degree: int
    low: float
    high: float
    fill: float | None = None

    @classmethod
    def learn(cls, column: Column, rows: Rows, degree: int, fill_gaps: bool) -> "Quantity":
        values = column.values[rows]
        used = column if len(values) == len(column.values) else column.take(rows)
        low, high = used.extent or (0, 0)  # a whole column knows its extent already
        if degree > 1:  # further powers of a column with few values only repeat the earlier ones
            degree = int(np.clip(pd.Series(values).nunique() - 1, 1, degree))
        feature = cls(column, degree, low, high)
        return feature.filled_from(rows) if fill_gaps else feature

    def filled_from(self, rows: Rows) -> "Quantity":
        values = self.column.values[rows]
        known = values[~np.isnan(values)]
        return replace(self, fill=float(np.median(known)) if len(known) else self.low)

    @property
    def terms(self) -> list[str]:
        name = self.column.name
        return [name, *(f"{name}^{power}" for power in range(2, self.degree + 1))]

    def inputs(self, rows: Rows) -> Floats:
        return self.column.values[rows]

    def encode(self, inputs: Floats, out: Floats) -> None:
        """Write one row of `out` for each term."""
        out[0] = inputs if self.fill is None else np.where(np.isnan(inputs), self.fill, inputs)
        with np.errstate(over="ignore"):
            for power in range(2, self.degree + 1):
                out[power - 1] = out[0] ** power


@dataclass(frozen=True, eq=False)
class Category:
    """A 0/1 column for every level but the first, which is the baseline."""

    column: Column
    labels: tuple[str, ...]
    positions: Floats  # in `labels`, of each of the column's levels; NaN if training never saw it
    pooled: int  # how many rare levels share the last label

    @classmethod
    def learn(cls, column: Column, rows: Rows) -> "Category":
        counts = np.bincount(column.values[rows].astype(int), minlength=len(column.levels))
        seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        own = seen[: MOST_LEVELS - 1].tolist() if len(seen) > MOST_LEVELS else seen.tolist()
        answers = {yes_or_no(level_key(column.levels[i])): i for i in own if column.levels[i]}
        baseline = answers["no"] if answers.keys() == {"yes", "no"} else own[0]
        own.sort(key=lambda i: (i != baseline, column.levels[i].casefold()))
        positions = np.full(len(counts), np.nan)
        positions[seen] = len(own)
        positions[own] = np.arange(len(own))
        pooled = len(seen) - len(own)
        labels = (*(column.levels[i] or BLANK for i in own), *[OTHER] * bool(pooled))
        return cls(column, labels, positions, pooled)

    @property
    def terms(self) -> list[str]:
        return [f"{self.column.name} = {label}" for label in self.labels[1:] or self.labels]

    def inputs(self, rows: Rows) -> Floats:
        return np.take(self.positions, self.column.values[rows].astype(int))

    def inputs_from(self, other: Column) -> Floats:
        """Another file's column as positions in `labels`."""
        known = dict(zip(map(level_key, self.column.levels), self.positions, strict=True))
        known |= {yes_or_no(key) or key: position for key, position in known.items()}
        keys = map(level_key, other.levels)
        positions = [known.get(key, known.get(yes_or_no(key) or key, np.nan)) for key in keys]
        return np.take(np.array(positions), other.values.astype(int))

    def encode(self, inputs: Floats, out: Floats) -> None:
        out[:] = inputs == np.arange(1, len(out) + 1)[:, None]


Feature = Quantity | Category
