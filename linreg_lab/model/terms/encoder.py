"""A model's terms together: learned from the training rows, then replayed on any houses."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from linreg_core import DataError, Model, Reduction, effects
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import once
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.parts import parts_of
from linreg_lab.model.terms.single import Term
from linreg_lab.model.terms.variables import Category, Houses, Quantity, Rows, Variable, Vocabulary
from linreg_lab.reading.categories import BLANK
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table, unique_names

MOST_MODEL_COLUMNS = 1_000
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Encoder:
    terms: tuple[Term, ...]

    @classmethod
    def learn(cls, table: Table, spec: ModelSpec, rows: Rows) -> "Encoder":
        return cls.of(part.learn(table, rows) for part in parts_of(table, spec))

    @classmethod
    def of(cls, terms: Iterable[Term]) -> "Encoder":
        encoder = cls(tuple(terms))
        if len(encoder.names) > MOST_MODEL_COLUMNS:
            raise DataError(
                "These features make {n:,} model columns, and the limit is {limit:,}. "
                "Choose fewer, or a lower degree.",
                n=len(encoder.names),
                limit=MOST_MODEL_COLUMNS,
            )
        return encoder

    @once
    def variables(self) -> dict[str, Variable]:
        return {each.source.name: each for term in self.terms for each in term.variables}

    @once
    def names(self) -> list[str]:
        """The names of the model columns."""
        return unique_names([name for term in self.terms for name in term.names])

    @once
    def spans(self) -> list[slice]:
        """The slices that say which model columns each term has."""
        ends = np.cumsum([0, *(len(term.names) for term in self.terms)]).tolist()
        return [slice(*pair) for pair in pairwise(ends)]

    @once
    def groups(self) -> dict[str, Ints]:
        """The model columns that each of the file's columns goes into."""
        groups: dict[str, list[int]] = {name: [] for name in self.variables}
        for term, span in zip(self.terms, self.spans, strict=True):
            for variable in term.variables:
                groups[variable.source.name] += range(span.start, span.stop)
        return {name: np.unique(group) for name, group in groups.items()}

    @once
    def of_each(self) -> dict[str, "Encoder"]:
        """The terms that each of the file's columns goes into."""
        terms: dict[str, dict[int, Term]] = {name: {} for name in self.variables}
        for j, term in enumerate(self.terms):
            for variable in term.variables:
                terms[variable.source.name][j] = term
        return {name: Encoder(tuple(own.values())) for name, own in terms.items()}

    def ranked(self, model: Model, data: Reduction) -> list[str]:
        """The file's columns, those that spread the estimates most first."""
        sizes = effects.per_deviation(model, data)
        sizes /= np.abs(sizes).max() or 1.0
        r = data.correlation
        spread = {n: sizes[at] @ r[np.ix_(at, at)] @ sizes[at] for n, at in self.groups.items()}
        return sorted(spread, key=lambda name: -spread[name])

    @property
    def block_rows(self) -> int:
        return max(BLOCK_CELLS // len(self.names), min(24 * len(self.names), 12_288))

    def houses(self, table: Table, rows: Rows) -> Houses:
        """Rows of the table that it was learned from."""
        return {name: self.values(table, name, rows) for name in self.variables}

    def values(self, table: Table, name: str, rows: Rows) -> np.ndarray:
        variable, column = self.variables[name], table[name]
        if isinstance(variable, Quantity):
            return column.values[rows]
        if isinstance(variable, Vocabulary):
            return np.asarray(column.labels[column.values[rows].astype(int)])
        codes = column.codes
        positions = np.full(len(codes), len(variable.labels) - 1.0 if variable.pooled else np.nan)
        for position, label in enumerate(variable.labels):
            if (code := codes.get("" if label == BLANK else label, codes.get(label))) is not None:
                positions[code] = position
        return np.asarray(positions[column.values[rows].astype(int)])

    def houses_in(self, columns: Mapping[str, Column], pools_blanks: bool = True) -> Houses:
        """The rows of another table, whose levels may be others and spelled otherwise."""
        houses = {name: columns[name].values for name in self.variables}
        for name, variable in self.variables.items():
            if isinstance(variable, Category):
                positions = variable.positions(columns[name]).astype(float)
                if not (pools_blanks or BLANK in variable.labels):
                    positions[columns[name].labels == ""] = np.nan
                houses[name] = positions[houses[name].astype(int)]
            elif isinstance(variable, Vocabulary):
                houses[name] = columns[name].labels[houses[name].astype(int)]
        return houses

    def blocks(self, houses: Houses) -> Iterator[tuple[slice, Floats]]:
        for first in range(0, len(next(iter(houses.values()))), self.block_rows):
            rows = slice(first, first + self.block_rows)
            yield rows, self.encode({name: values[rows] for name, values in houses.items()})

    def predictions(self, houses: Houses, coefficients: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.concatenate([[], *(X @ coefficients for _rows, X in self.blocks(houses))])

    def encode(self, houses: Houses) -> Floats:
        """X, with a row for each house."""
        columns = np.empty((len(self.names), len(next(iter(houses.values())))))
        for term, span in zip(self.terms, self.spans, strict=True):
            with np.errstate(all="ignore"):  # what is not finite is refused by name later
                term.encode(houses, columns[span])
        return columns.T
