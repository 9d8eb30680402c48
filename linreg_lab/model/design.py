"""The design matrix: which rows are used, and their model columns, made a block at a time."""

import hashlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from linreg_core import DataError, Model, Reduction
from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_lab.jobs import waiting
from linreg_lab.model import tuning as tuned
from linreg_lab.model.columns.copies import count_copies, is_prose, near_copies
from linreg_lab.model.filters import by_column, passing
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms import indicators
from linreg_lab.model.terms.encoder import BLOCK_CELLS, Encoder
from linreg_lab.model.terms.single import Levels
from linreg_lab.model.terms.variables import Houses, Rows
from linreg_lab.model.test_set import set_aside
from linreg_lab.model.tuning import Tuning, tune
from linreg_lab.reading.columns import Column, Question
from linreg_lab.reading.numbers import Numbers
from linreg_lab.reading.options import DECIMALS
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import quoted

PICTURE_ROWS = 20_000
BLOCKS_AT_A_TIME = 3  # that one thread reduces, in a long table


class Undecided(DataError):
    """A chosen column fits two readings, and only the user can say which is meant."""

    def __init__(self, question: Question) -> None:
        super().__init__(
            "“{name}” can be read in two ways, and nothing in the file says which: see {cell}.",
            name=question.column,
            cell=question.cell,
        )
        self.question = question


@contextmanager
def settled_by(setting: Callable[[str, str], str]) -> Iterator[None]:
    """Turn a question into a refusal, where no one can be asked.

    It names the `setting` for a column and each answer.
    """
    try:
        yield
    except Undecided as error:
        hints = (
            setting(error.question.column, kind) + (f" for {meaning}" if kind in DECIMALS else "")
            for kind, meaning in error.question.answers.items()
        )
        raise DataError("{reason} Add {hint}.", reason=error, hint=" or ".join(hints)) from error


class NoLogarithm(DataError):
    """A value that is to be fitted has none."""


def check_decided(columns: Sequence[Column]) -> None:
    for column in columns:
        if column.question:
            raise Undecided(column.question)


def kept_rows(table: Table, spec: ModelSpec) -> Mask:
    """Find the rows that pass the filters, and were neither dropped nor set aside."""
    kept = ~np.isin(table.lines, spec.dropped_lines)
    kept[table.extremes] = kept[set_aside(table, spec)] = False
    for name, filters in by_column(spec.filters).items():
        check_decided([table[name]])
        kept &= passing(filters, table[name])
    return kept


def complete_rows(table: Table, spec: ModelSpec) -> Mask:
    """Find the rows with no gap that costs a row."""
    complete = ~table[spec.target or ""].is_gap
    for column in (table[name] for name in spec.inputs if not spec.fills(name)):
        if column.kind != "category" and column.gaps:
            complete &= ~column.is_gap
    return complete


def in_money(predictions: Floats, log_target: bool) -> Floats:
    """Undo the logarithm, if there is one, stopping short of overflow."""
    return np.exp(np.minimum(predictions, 600)) if log_target else predictions


@dataclass(frozen=True, eq=False)
class Design:
    table: Table
    spec: ModelSpec
    target: Column
    encoder: Encoder
    rows: Ints  # of the table, in order
    tuning: Tuning | None = None  # if the evidence sets its penalties

    @classmethod
    def build(cls, table: Table, spec: ModelSpec) -> "Design":
        target, columns = _chosen_columns(table, spec)
        kept = kept_rows(table, spec)
        if not (kept & ~target.is_gap).any():
            raise DataError("The filters leave no rows to fit.")
        for column in (column for column in columns if column.kind != "category" and column.gaps):
            if column.is_gap[~target.is_gap].all():
                raise DataError("“{name}” has no values in the rows to fit.", name=column.name)
        usable = kept & complete_rows(table, spec)
        rows = np.flatnonzero(usable)
        if not len(rows):
            raise DataError(
                "Every row has a gap in {names}. Choose fewer features, or fill the gaps.",
                names=quoted(column.name for column in columns if column.gaps),
            )
        if spec.log_target:
            _check_logarithm(table, target, rows)
        if spec.evidence:
            return cls(table, spec, target, Encoder(()), rows)._tuned()
        used: Rows = slice(None) if usable.all() else rows
        return cls(table, spec, target, Encoder.learn(table, spec, used), rows)

    def _tuned(self) -> "Design":
        sample = self.sample(tuned.MOST_ROWS).rows
        encoder, tuning = tune(self.table, self.spec, self.rows, self.originals, sample)
        return replace(self, encoder=encoder, tuning=tuning)

    def sample(self, most: int) -> "Design":
        """Choose at most so many of the rows. Any two models of one table prefer the same ones."""
        if self.m <= most:
            return self
        return replace(self, rows=np.sort(self.table.shuffled(self.rows, most)))

    def relearned(self, rows: Ints) -> "Design":
        """Learn the same model as if the table had only these rows."""
        if self.tuning:
            return replace(self, rows=rows)._tuned()
        return replace(self, encoder=Encoder.learn(self.table, self.spec, rows), rows=rows)

    @once
    def test(self) -> "Design | None":
        """The rows of the test set that pass the same filters, encoded as the training rows are."""
        table, spec, rows = self.table, self.spec, set_aside(self.table, self.spec)
        if not len(rows):
            return None
        is_usable = kept_rows(table, replace(spec, test_share=0)) & complete_rows(table, spec)
        if spec.log_target:
            is_usable &= self.target.values > 0
        rows = rows[is_usable[rows]]
        return Design(table, spec, self.target, self.encoder, rows) if len(rows) else None

    @property
    def m(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        """The names of the model columns."""
        return self.encoder.names

    @property
    def columns(self) -> list[Column]:
        """The chosen ones: the target, and then the features."""
        return [self.target, *(self.table[name] for name in self.encoder.variables)]

    @property
    def target_name(self) -> str:
        return f"ln({self.target.name})" if self.spec.log_target else self.target.name

    def houses(self, rows: Rows) -> Houses:
        return self.encoder.houses(self.table, rows)

    def matrix(self, rows: Rows) -> tuple[Floats, Floats]:
        """X and y for some of the table's rows."""
        return self.encoder.encode(self.houses(rows)), self.targets(rows)

    def targets(self, rows: Rows) -> Floats:
        y = self.target.values[rows]
        return np.log(y) if self.spec.log_target else y

    def estimates(self, model: Model) -> Floats:
        """Price the rows that are used, by the formula alone."""
        found = self.encoder.predictions(self.houses(self.rows), model.coefficients)
        return in_money(model.intercept + found, self.spec.log_target)

    @property
    def penalties(self) -> Floats | None:
        return self.tuning.evidence.penalties if self.tuning else None

    def block(self, rows: Rows) -> tuple[Floats, ...]:
        """X and y, and then the weights if there are any."""
        X, y = self.matrix(rows)
        return (X, y, self.tuning.weights(rows, X, y)) if self.tuning else (X, y)

    def blocks(self) -> Iterator[tuple[Floats, ...]]:
        """Give all the rows, a block at a time."""
        size = self.encoder.block_rows
        for first in range(0, self.m, size):
            waiting.report(first / self.m)
            span = slice(first, first + size)
            yield self.block(span if self.m == len(self.table) else self.rows[span])

    @once
    def reduction(self) -> Reduction:
        if self.tuning and self.tuning.rows is self.rows and self.m <= tuned.MOST_ROWS:
            return replace(self.tuning.data, m=self.m, names=(*self.names, self.target_name))
        return self.reduced(is_rough=bool(self.tuning))

    def reduced(self, is_rough: bool) -> Reduction:
        """Make the pass over the rows. A rough one may form XᵀX, which is quicker."""
        names = [*self.names, self.target_name]
        if not self.tuning and any(isinstance(term, Levels) for term in self.encoder.terms):
            given = self.encoder, self.table, self.rows, self.targets(self.rows), names
            if is_rough and (counted := indicators.by_counting(*given)):
                return counted
            if grouped := indicators.by_groups(*given):
                return grouped
        count = self.m // (BLOCKS_AT_A_TIME * self.encoder.block_rows)
        if count < 2:
            return Reduction.from_blocks(self.blocks(), names, is_rough=is_rough)

        def part(rows: Ints) -> Reduction:
            return Reduction.from_blocks(
                replace(self, rows=rows).blocks(), names, is_rough=is_rough
            )

        return reduce(Reduction.merge, waiting.side_by_side(part, np.array_split(self.rows, count)))

    @once
    def picture_rows(self) -> Ints:
        """A sample in its shuffled order, so that the first few are a sample too."""
        count = min(self.m, PICTURE_ROWS, BLOCK_CELLS // len(self.names))
        return self.table.shuffled(self.rows, count)

    @once
    def copies(self) -> int:
        return count_copies(self.table, self.columns, self.rows)

    @once
    def originals(self) -> Ints:
        """For each row that is used, the position of the one that stands for its near-copies."""
        if self.tuning and self.tuning.rows is self.rows:
            return self.tuning.originals
        prose = [self.table[name] for name in self.spec.words]
        return near_copies(self.table, [self.target, *filter(is_prose, prose)], self.rows)

    def copies_among(self, rows: Ints) -> Ints:
        """A number for each of a few rows in any order, which near-copies share."""
        ordered = np.sort(rows)
        return replace(self, rows=ordered).originals[ordered.searchsorted(rows)]

    @once
    def targets_digest(self) -> str:
        """A digest that is the same for any file that gives these very targets to fit."""
        return hashlib.sha256(self.target.values[self.rows].tobytes()).hexdigest()

    @once
    def checksum(self) -> int:
        """A checksum of X, y and any weights, row by row."""
        total = 0
        for block in self.blocks():
            total = zlib.crc32(np.column_stack(block).tobytes(), total)
        return total

    @once
    def lost_to_gaps(self) -> list[tuple[str, Ints]]:
        """The rows that each column's gaps cost, beyond those that an earlier column's did."""
        left = kept_rows(self.table, replace(self.spec, test_share=0)) | self.target.is_gap
        left[self.rows], found = False, []
        for column in self.columns:
            costs = column is self.target or not self.spec.fills(column.name)
            if costs and len(rows := np.flatnonzero(left & np.isnan(column.values))):
                found.append((column.name, rows))
                left[rows] = False
        return found


def _check_logarithm(table: Table, target: Column, rows: Ints) -> None:
    bad = rows[target.values[rows] <= 0]
    if bad.size:
        raise NoLogarithm(
            "“{name}” is {cell} on line {line:,}, but a logarithm needs a positive number.",
            name=target.name,
            cell=target.text(bad[0]),
            line=table.lines[bad[0]],
        )
    nothing = np.empty((len(rows), 0))  # errors in money are squared too
    Reduction.from_data(nothing, target.values[rows], [target.name]).check_fittable()


def _chosen_columns(table: Table, spec: ModelSpec) -> tuple[Column, list[Column]]:
    if len(table.names) == 1:
        raise DataError(
            "The file has only one column, “{name}”. A fit needs a target and at least one "
            "feature; check the separator if there should be more.",
            name=table.names[0],
        )
    if spec.target is None:
        raise DataError("Choose the target, the column to predict.")
    target, columns = table[spec.target], [table[name] for name in spec.inputs]
    if target.kind == "category":
        raise DataError(
            "The target “{name}” is not a column of numbers in one unit: it holds {cells}. "
            "Set its type to number to leave such rows out.",
            name=target.name,
            cells=quoted(_unreadable(target), 3),
        )
    if table.how.bare_formulas and not (target.extent and any(target.extent)):
        raise DataError(
            "The target “{name}” holds formulas with no stored values. Open the workbook in a "
            "spreadsheet program and save it again.",
            name=target.name,
        )
    if target.extent is None:
        raise DataError("The target “{name}” has no numbers in it.", name=target.name)
    if target.name in spec.inputs:
        raise DataError("“{name}” is the target, so it cannot also be a feature.", name=target.name)
    if not columns:
        raise DataError("Choose at least one feature.")
    check_decided([target, *columns])
    return target, columns


def _unreadable(column: Column) -> list[str]:
    levels = np.array([level for level in column.levels[:10_000] if level] or [""], dtype=object)
    numbers = Numbers.find(levels, np.ones(len(levels), dtype=np.int64))
    return list(levels[np.isnan(numbers.values(numbers.decimal or "."))]) or list(levels)
