"""A table as it was read: typed columns, and an account of everything assumed or left out."""

import uuid
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from linreg_app.i18n import Message, quoted
from linreg_core import DataError
from linreg_core.arrays import Floats, Ints, Mask

Kind = Literal["number", "category", "date"]


@dataclass(frozen=True)
class Question:
    """A cell that fits two readings, with what it means under each type that would settle it."""

    column: str
    cell: str
    answers: dict[str, str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # numbers, years, or positions in `levels`; NaN is a gap
    cells: pd.Categorical | None = None  # the text; a column of plain numbers keeps none
    levels: tuple[str, ...] = ()  # the level of the gaps is ""
    unit: str = ""
    is_money: bool = False
    convention: str | None = None  # the type that says which reading the cells had
    question: Question | None = None
    assumption: Message | None = None  # made about cells that fit two readings

    def take(self, rows: Ints | slice) -> "Column":
        cells = None if self.cells is None else self.cells[rows]
        return replace(self, values=self.values[rows], cells=cells)

    @property
    def is_gap(self) -> Mask:
        if "" in self.levels:
            return np.asarray(self.values == self.levels.index(""))
        return np.isnan(self.values)

    @cached_property
    def gaps(self) -> int:
        return int(np.count_nonzero(self.is_gap))

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        """The least and greatest value; None for an empty column."""
        low, high = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        return None if np.isnan(low) else (float(low), float(high))

    def text(self, row: int) -> str:
        """A cell as the file had it."""
        if self.cells is not None:
            return str(self.cells[row])
        value = float(self.values[row])
        return "" if np.isnan(value) else repr(value).removesuffix(".0")


class LeftOut(NamedTuple):
    line: int
    reason: Message
    cells: tuple[str, ...] = ()  # kept when the line may have been meant as a row of data


@dataclass(frozen=True)
class HowRead:
    encoding: str | None = None
    separator: str | None = None
    header: int = 0
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: dict[str, Column]
    lines: Ints  # where each row starts in the file, counting from 1
    how: HowRead = field(default_factory=HowRead)
    left_out: tuple[LeftOut, ...] = ()
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            raise no_such_column(name, list(self.columns))
        return self.columns[name]

    def frame(self, rows: Ints | slice, as_written: bool = False) -> pd.DataFrame:
        """Numbers as they were read, unless `as_written`; everything else as the file had it."""
        shown: dict[str, np.ndarray] = {}
        for name, whole in self.columns.items():
            column = whole.take(rows)
            as_text = column.cells is not None and (as_written or column.kind != "number")
            shown[name] = np.asarray(column.cells, dtype=object) if as_text else column.values
        return pd.DataFrame(shown)


def no_such_column(name: str, names: list[str]) -> DataError:
    nearest = get_close_matches(name, names, n=len(names), cutoff=0) if len(names) > 12 else names
    return DataError(
        "There is no column “{name}”. The file has {names}.", name=name, names=quoted(nearest, 12)
    )


def unique_names(labels: list[str]) -> list[str]:
    """Blank names become column_1, column_2, …; a repeated name gains _2, _3, …"""
    reserved, copies, names = set(labels), dict.fromkeys(labels, 1), {}
    for j, label in enumerate(labels, 1):
        name = base = label or f"column_{j}"
        while name in names or (name != label and name in reserved):
            copies[label] += 1
            name = f"{base}_{copies[label]}"
        names[name] = j
    return list(names)
