"""What the training rows teach about one column. It holds no rows, so it can price any file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_lab.model.records import Json, Record, require
from linreg_lab.reading.categories import level_key, yes_or_no
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import TYPES, Kind

MOST_LEVELS = 100
MOST_COMMON_LEVELS = 300  # when rare ones are pooled anyway
BLANK, OTHER = "(blank)", "(other)"

Rows = Ints | slice
Houses = dict[str, Floats]  # by column: its numbers, or positions among its labels; NaN if unknown


@dataclass(frozen=True)
class Source:
    """How a column was read, so that another file's can be read alike."""

    name: str
    kind: Kind
    unit: str
    convention: str | None
    placeholders: tuple[float, ...]

    @classmethod
    def of(cls, column: Column) -> "Source":
        return cls(column.name, column.kind, column.unit, column.convention, column.placeholders)

    def saved(self) -> Json:
        return {
            "name": self.name,
            "kind": self.kind,
            "unit": self.unit,
            "convention": self.convention,
            "placeholders": self.placeholders,
        }

    @classmethod
    def opened(cls, record: Record, kinds: tuple[Kind, ...] = get_args(Kind)) -> "Source":
        require((convention := record.optional("convention", str)) in (None, *TYPES))
        name, unit = record.get("name", str), record.get("unit", str)
        return cls(
            name, record.choice("kind", kinds), unit, convention, record.numbers("placeholders")
        )


@dataclass(frozen=True)
class Quantity:
    """A number or a date."""

    source: Source
    low: float
    high: float
    median: float

    @classmethod
    def learn(cls, column: Column, rows: Rows) -> "Quantity":
        known = column.values[rows]
        known = known[~np.isnan(known)] if column.gaps else known
        if not len(known):  # in one fold
            return cls(Source.of(column), 0.0, 0.0, 0.0)
        return cls(Source.of(column), *map(float, (known.min(), known.max(), np.median(known))))

    def filled(self, houses: Houses) -> Floats:
        values = houses[self.source.name]
        return np.where(np.isnan(values), self.median, values)

    def saved(self) -> Json:
        return {
            "source": self.source.saved(),
            "low": self.low,
            "high": self.high,
            "median": self.median,
        }

    @classmethod
    def opened(cls, record: Record) -> "Quantity":
        low, high, median = map(record.number, ("low", "high", "median"))
        require(low <= median <= high)
        return cls(Source.opened(record.record("source"), ("number", "date")), low, high, median)


@dataclass(frozen=True)
class Category:
    """Its first label is the baseline."""

    source: Source
    labels: tuple[str, ...]
    counts: tuple[int, ...]  # of the training rows with each
    pooled: int  # how many rare levels share the last label

    @classmethod
    def learn(cls, column: Column, rows: Rows, fewest: int = 1) -> "Category":
        """Levels in fewer than `fewest` rows are pooled, or left unknown if the pool is as rare."""
        counts = np.bincount(column.values[rows].astype(int), minlength=len(column.levels))
        seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        most = MOST_LEVELS if fewest == 1 else MOST_COMMON_LEVELS
        own = seen[: max(np.count_nonzero(counts >= fewest), 1)].tolist()
        own = own[: most - 1] if len(seen) > most else own
        answers = {yes_or_no(level_key(column.levels[i])): i for i in own if column.levels[i]}
        baseline = answers["no"] if answers.keys() == {"yes", "no"} else own[0]
        own.sort(key=lambda i: (i != baseline, column.levels[i].casefold()))
        sizes = {column.levels[i] or BLANK: int(counts[i]) for i in own}
        rest = int(counts.sum() - counts[own].sum())
        if pooled := len(seen) - len(own) if rest >= fewest else 0:
            sizes[OTHER] = sizes.pop(OTHER, 0) + rest
        return cls(Source.of(column), tuple(sizes), tuple(sizes.values()), pooled)

    def positions(self, column: Column) -> Floats:
        """In `labels`, of each level in another file; NaN for one that training never saw."""
        unknown = len(self.labels) - 1 if self.pooled else np.nan
        found = map(level_finder(self.labels), column.levels)
        return np.array([unknown if position is None else position for position in found])

    def saved(self) -> Json:
        return {
            "source": self.source.saved(),
            "labels": self.labels,
            "counts": self.counts,
            "pooled": self.pooled,
        }

    @classmethod
    def opened(cls, record: Record) -> "Category":
        labels, counts = record.several("labels", str), record.several("counts", int)
        require(len(labels) == len(counts) > 0 and min(counts) > 0)
        source = Source.opened(record.record("source"), ("category",))
        return cls(source, labels, counts, record.get("pooled", int))


def level_finder(labels: Sequence[str]) -> Callable[[str], int | None]:
    """It gives the position of a level among `labels`, however that is spelled."""
    known = {level_key(label) or BLANK: j for j, label in enumerate(labels)}
    known = {_loosely(key): j for key, j in known.items()} | known

    def find(level: str) -> int | None:
        key = level_key(level) or BLANK
        return known.get(key, known.get(_loosely(key)))

    return find


def _loosely(key: str) -> str:
    """Another program may write yes as true or 1, and drop the zero from the postcode 02134."""
    key = key.lstrip("0") or "0" if key.isdecimal() else key
    return yes_or_no(key) or {"1": "yes", "0": "no"}.get(key, key)


Variable = Quantity | Category
