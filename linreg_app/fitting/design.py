"""The design matrix: which rows are used, and their model columns, made a block at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from linreg_app.fitting.features import MOST_TERMS, Category, Feature, Quantity, Rows
from linreg_app.fitting.settings import Settings
from linreg_app.i18n import quoted
from linreg_app.reading.numbers import Numbers
from linreg_app.reading.table import Column, Question, Table, unique_names
from linreg_core import DataError, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.progress import Progress, unwatched

BLOCK_CELLS = 2_000_000
SAMPLE_ROWS = 20_000


class Undecided(DataError):
    """A chosen column fits two readings, and only the user can say which is meant."""

    def __init__(self, question: Question) -> None:
        super().__init__(
            "“{name}” can be read in two ways, and nothing in the file says which: see {cell}.",
            name=question.column,
            cell=question.cell,
        )
        self.question = question


def check_decided(columns: Sequence[Column]) -> None:
    for column in columns:
        if column.question:
            raise Undecided(column.question)


@dataclass(frozen=True, eq=False)
class Design:
    table: Table
    target: Column
    log_target: bool
    features: tuple[Feature, ...]
    rows: Ints  # of the table, in order

    @classmethod
    def build(cls, table: Table, settings: Settings) -> "Design":
        target, columns = _chosen_columns(table, settings)
        usable = ~np.isnan(target.values)
        for column in columns:
            if column.kind != "category" and column.gaps:
                if np.isnan(column.values[~np.isnan(target.values)]).all():
                    raise DataError("“{name}” has no values in the rows to fit.", name=column.name)
                if not settings.fill_gaps:
                    usable &= ~np.isnan(column.values)
        rows = np.flatnonzero(usable)
        if not len(rows):
            raise DataError(
                "Every row has a gap in {names}. Choose fewer features, or fill the gaps.",
                names=quoted(column.name for column in columns if column.gaps),
            )
        if settings.log_target and (bad := rows[target.values[rows] <= 0]).size:
            raise DataError(
                "“{name}” is {cell} on line {line:,}, but a logarithm needs a positive number.",
                name=target.name,
                cell=target.text(bad[0]),
                line=table.lines[bad[0]],
            )
        if settings.log_target:  # errors in money are squared too
            Reduction.from_data(
                np.empty((len(rows), 0)), target.values[rows], [target.name]
            ).check_fittable()
        used: Rows = slice(None) if usable.all() else rows
        features = tuple(
            Category.learn(column, used)
            if column.kind == "category"
            else Quantity.learn(column, used, settings.degree, settings.fill_gaps)
            for column in columns
        )
        if (n := sum(len(feature.terms) for feature in features)) > MOST_TERMS:
            raise DataError(
                "These features make {n:,} model columns, and the limit is {limit:,}. "
                "Choose fewer, or a lower degree.",
                n=n,
                limit=MOST_TERMS,
            )
        return cls(table, target, settings.log_target, features, rows)

    @property
    def m(self) -> int:
        return len(self.rows)

    @property
    def columns(self) -> list[Column]:
        """The chosen ones: the target, and then the features."""
        return [self.target, *(feature.column for feature in self.features)]

    @cached_property
    def terms(self) -> list[str]:
        """The name of each model column."""
        return unique_names([term for feature in self.features for term in feature.terms])

    @cached_property
    def spans(self) -> list[slice]:
        """Which model columns each feature has."""
        ends = np.cumsum([0, *(len(feature.terms) for feature in self.features)]).tolist()
        return [slice(*pair) for pair in pairwise(ends)]

    @property
    def target_name(self) -> str:
        return f"ln({self.target.name})" if self.log_target else self.target.name

    def encode(self, inputs: Sequence[Floats]) -> Floats:
        """X, from one array for each feature."""
        columns = np.empty((len(self.terms), len(inputs[0])))
        for feature, values, span in zip(self.features, inputs, self.spans, strict=True):
            feature.encode(values, columns[span])
        return columns.T

    def matrix(self, rows: Rows) -> tuple[Floats, Floats]:
        """X and y for some of the table's rows."""
        y = self.target.values[rows]
        X = self.encode([feature.inputs(rows) for feature in self.features])
        return X, np.log(y) if self.log_target else y

    def blocks(self, progress: Progress = unwatched) -> Iterator[tuple[Floats, Floats]]:
        size = self.block_rows
        for first in range(0, self.m, size):
            progress(first / self.m)
            span = slice(first, first + size)
            yield self.matrix(span if self.m == len(self.table) else self.rows[span])

    @property
    def block_rows(self) -> int:
        return max(BLOCK_CELLS // len(self.terms), 8 * len(self.terms))

    def reduce(self, progress: Progress = unwatched) -> Reduction:
        return Reduction.from_blocks(self.blocks(progress), [*self.terms, self.target_name])

    def in_money(self, predictions: Floats) -> Floats:
        """Undo the logarithm, if there is one, stopping short of overflow."""
        return np.exp(np.minimum(predictions, 600)) if self.log_target else predictions

    @cached_property
    def sample_rows(self) -> Ints:
        """Rows for pictures, in a seeded random order, so that the first few are a sample too."""
        count = min(self.m, SAMPLE_ROWS, BLOCK_CELLS // len(self.terms))
        return np.random.default_rng(0).choice(self.rows, count, replace=False)

    @cached_property
    def sample(self) -> tuple[Floats, Floats]:
        return self.matrix(self.sample_rows)

    @cached_property
    def rows_with_gaps(self) -> Ints:
        return np.delete(np.arange(len(self.table)), self.rows)

    def gap_in(self, row: int) -> Column:
        """The first chosen column that cost this row."""
        return next(column for column in self.columns if np.isnan(column.values[row]))


def _chosen_columns(table: Table, settings: Settings) -> tuple[Column, list[Column]]:
    if len(table.columns) == 1:
        raise DataError(
            "The file has only one column, “{name}”. A fit needs a target and at least one "
            "feature; check the separator if there should be more.",
            name=next(iter(table.columns)),
        )
    if settings.target is None:
        raise DataError("Choose the target, the column to predict.")
    target, columns = table[settings.target], [table[name] for name in settings.features or ()]
    if target.kind == "category":
        raise DataError(
            "The target “{name}” is not a column of numbers in one unit: it holds {cells}. "
            "Set its type to number to leave such rows out.",
            name=target.name,
            cells=quoted(_unreadable(target), 3),
        )
    if target.extent is None:
        raise DataError("The target “{name}” has no numbers in it.", name=target.name)
    if target in columns:
        raise DataError("“{name}” is the target, so it cannot also be a feature.", name=target.name)
    if not columns:
        raise DataError("Choose at least one feature.")
    check_decided([target, *columns])
    return target, columns


def _unreadable(column: Column) -> list[str]:
    levels = np.array([level for level in column.levels[:10_000] if level] or [""], dtype=object)
    numbers = Numbers.find(levels, np.ones(len(levels), dtype=np.int64))
    return list(levels[np.isnan(numbers.values(numbers.decimal or "."))]) or list(levels)
