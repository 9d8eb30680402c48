"""What the training rows teach about one column. It holds no rows, so it can price any file."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from linreg_core.arrays import Floats, Ints, Mask
from linreg_lab.model.columns import tokens
from linreg_lab.model.columns.tokens import FEWEST_PER_WORD
from linreg_lab.model.terms.records import Json, JsonObject, require
from linreg_lab.reading.categories import BLANK, OTHER, answer, level_finder, level_key, yes_or_no
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import TYPES, Kind

MOST_LEVELS = 100
MOST_COMMON_LEVELS = 300  # when rare ones are pooled anyway
MOST_WORDS, MOST_TEXTS = 300, 25_000

Rows = Ints | slice
# By column: its numbers, or positions among its labels, with NaN if unknown; or its free text.
Houses = dict[str, NDArray[Any]]


def is_unknown(values: NDArray[Any]) -> Mask:
    return np.asarray(values == "" if values.dtype.kind in "OU" else np.isnan(values))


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
    def opened(cls, record: JsonObject, kinds: tuple[Kind, ...] = get_args(Kind)) -> "Source":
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
        known = np.sort(known[~np.isnan(known)] if column.gaps else known)
        if not len(known):  # in one fold
            return cls(Source.of(column), 0.0, 0.0, 0.0)
        middle = known[(len(known) - 1) // 2 : len(known) // 2 + 1]  # one value, or two
        return cls(Source.of(column), float(known[0]), float(known[-1]), float(middle.mean()))

    @property
    def varies_by_factors(self) -> bool:
        return 0 < self.low < self.high / 3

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
    def opened(cls, record: JsonObject) -> "Quantity":
        low, high, median = map(record.number, ("low", "high", "median"))
        require(low <= median <= high)
        return cls(Source.opened(record.record("source"), ("number", "date")), low, high, median)


@dataclass(frozen=True)
class Category:
    """A column of levels, whose first label is the baseline."""

    source: Source
    labels: tuple[str, ...]
    counts: tuple[int, ...]  # of the training rows with each
    pooled: int  # how many rare levels share the last label

    @classmethod
    def learn(cls, column: Column, rows: Rows, fewest: int = 1, most: int = 0) -> "Category":
        """Levels in fewer than `fewest` rows are pooled, or left unknown if the pool is as rare."""
        counts = np.bincount(column.values[rows].astype(int), minlength=len(column.levels))
        seen = np.flatnonzero(counts)
        names = np.array([column.levels[i].casefold() for i in seen], dtype=object)
        seen = seen[np.argsort(names)]  # so that a tie does not go to the first in the file
        seen = seen[np.argsort(-counts[seen], kind="stable")]
        most = most or (MOST_LEVELS if fewest == 1 else MOST_COMMON_LEVELS)
        own = seen[: max(np.count_nonzero(counts >= fewest), 1)].tolist()
        own = own[: most - 1] if len(seen) > most else own
        answers = {answer(level_key(column.levels[i])): i for i in own if column.levels[i]}
        is_worded = any(yes_or_no(level_key(column.levels[i])) for i in answers.values())
        baseline = answers["no"] if is_worded and answers.keys() == {"yes", "no"} else own[0]
        own.sort(key=lambda i: (i != baseline, column.levels[i].casefold()))
        sizes = {column.levels[i] or BLANK: int(counts[i]) for i in own}
        rest = int(counts.sum() - counts[own].sum())
        if pooled := len(seen) - len(own) if rest >= fewest else 0:
            sizes[OTHER] = sizes.pop(OTHER, 0) + rest
        return cls(Source.of(column), tuple(sizes), tuple(sizes.values()), pooled)

    def commonest(self, count: int) -> "Category":
        """Give the category with so many labels, the last of which pools the rest."""
        named = len(self.labels) - bool(self.pooled)
        own = np.sort(np.argsort(-np.array(self.counts[:named]), kind="stable")[: count - 1])
        counts = [self.counts[j] for j in own]
        labels, rest = (*(self.labels[j] for j in own), OTHER), sum(self.counts) - sum(counts)
        return Category(self.source, labels, (*counts, rest), self.pooled + named - len(own))

    def positions(self, column: Column) -> Floats:
        """Find each level of another file in `labels`. One that training never saw gets NaN."""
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
    def opened(cls, record: JsonObject) -> "Category":
        labels, counts = record.several("labels", str), record.several("counts", int)
        require(len(labels) == len(counts) > 0 and min(counts) > 0)
        source = Source.opened(record.record("source"), ("category",))
        return cls(source, labels, counts, record.get("pooled", int))


@dataclass(frozen=True)
class Vocabulary:
    """The commonest words of a column of free text, in that order."""

    source: Source
    words: tuple[str, ...]
    shares: tuple[float, ...]  # of the texts that have each

    @classmethod
    def learn(cls, column: Column, target: Column, rows: Rows) -> "Vocabulary":
        rows = np.arange(len(column.values))[rows]
        rows = rows[~column.is_gap[rows]]
        rows = rows[:: 1 + len(rows) // MOST_TEXTS]
        codes, prices = column.values[rows].astype(int), target.values[rows]
        found = {code: tokens.words_in(column.levels[code]) for code in set(codes.tolist())}
        having: dict[str, list[int]] = defaultdict(list)
        for position, code in enumerate(codes.tolist()):
            for word in found[code]:
                having[word].append(position)
        spread, shares = float(np.arcsinh(prices).std()) if len(rows) else 0.0, dict[str, float]()
        for word, at in sorted(having.items(), key=lambda pair: (-len(pair[1]), pair[0])):
            if len(shares) == MOST_WORDS or len(at) < FEWEST_PER_WORD:
                break
            is_shared = min(len(set(codes[at])), len(rows) - len(at)) >= FEWEST_PER_WORD
            if is_shared and not tokens.is_a_price(word, prices[at], spread):
                shares[word] = len(at) / len(rows)
        return cls(Source.of(column), tuple(shares), tuple(shares.values()))

    def commonest(self, count: int) -> "Vocabulary":
        return replace(self, words=self.words[:count], shares=self.shares[:count])

    def saved(self) -> Json:
        return {"source": self.source.saved(), "words": self.words, "shares": self.shares}

    @classmethod
    def opened(cls, record: JsonObject) -> "Vocabulary":
        words, shares = record.several("words", str), record.numbers("shares")
        require(len(words) == len(shares) and all(0 < share <= 1 for share in shares))
        return cls(Source.opened(record.record("source"), ("category",)), words, shares)


Variable = Quantity | Category | Vocabulary


def is_nameless(category: Category) -> Mask:
    return np.isin(category.labels, [OTHER, BLANK])
