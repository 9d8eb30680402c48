"""A table as it was read: its cells, and an account of everything assumed or left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Ints
from linreg_core.caches import once
from linreg_lab.jobs import waiting
from linreg_lab.reading import compound
from linreg_lab.reading.columns import Column, Habits, Text
from linreg_lab.reading.options import TYPES, HowRead, Kind, ReadOptions
from linreg_lab.reading.shuffling import checksums, shuffled_places
from linreg_lab.text.i18n import Message, quoted

LONG = 100_000  # rows


class LeftOut(NamedTuple):
    line: int
    reason: Message
    is_row: bool = False  # it may have been meant as a row of data


@dataclass
class _Conversions:
    """Work that a table shares with its retyped versions, whichever of them does it first."""

    columns: dict[tuple[object, ...], Column] = field(default_factory=dict)
    glances: dict[tuple[object, ...], Column] = field(default_factory=dict)
    places: Ints | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """A column is converted when it is first used, so one that nobody uses costs nothing."""

    name: str
    texts: dict[str, Text]
    file_names: list[str]  # before any renaming
    lines: Ints  # where each row starts in the file, counting from 1
    how: HowRead
    units: dict[str, str]  # from a row of units
    left_out: tuple[LeftOut, ...]
    faults: dict[int, Message]  # of rows that are kept all the same
    options: ReadOptions = field(default_factory=ReadOptions)
    # Of a sample: rows that were added for their extreme values, to be screened and never fitted.
    extremes: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    _shared: _Conversions = field(default_factory=_Conversions, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return list(self.texts)

    @property
    def places(self) -> Ints:
        """Each row's place in a random order that only the cells decide."""
        if self._shared.places is None:
            untold = self.retyped(self.options.layout)
            numbers = [name for name in untold.names if untold.kind(name) == "number"]
            others = (checksums(text) for text in untold.texts.values() if text.kind != "number")
            columns = chain((untold[name].values for name in numbers), others)
            self._shared.places = shuffled_places(columns, len(self))
        return self._shared.places

    def shuffled(self, rows: Ints | None = None, most: int | None = None) -> Ints:
        """Put some rows in that order, by default the whole fair sample, and keep the first."""
        rows = np.delete(np.arange(len(self)), self.extremes) if rows is None else rows
        if most is not None and most < len(rows):
            rows = rows[np.argpartition(self.places[rows], most)[:most]]
        return rows[np.argsort(self.places[rows])]

    def __contains__(self, name: object) -> bool:
        return name in self.texts

    def __getitem__(self, name: str) -> Column:
        key, columns = self._how_read(name), self._shared.columns
        if key not in columns:
            column = self._habits.convert(self.glance(name), self.texts[name])
            columns[key] = column.without(self.options.gaps.get(name, ()))
        return columns[key]

    def _how_read(self, name: str) -> tuple[object, ...]:
        """Give all that decides a column's values."""
        if name not in self.texts:
            raise no_such_column(name, self.names)
        return name, self.texts[name], *self.options.about(name)

    def columns(self, names: list[str]) -> list[Column]:
        """Long ones are converted side by side."""
        if len(self) < LONG:
            return [self[name] for name in names]
        with waiting.part(1, 0):
            return waiting.side_by_side(self.__getitem__, names)

    def glance(self, name: str) -> Column:
        """The column in a sample of the rows, the same for every column."""
        key, glances = self._how_read(name), self._shared.glances
        if key not in glances:
            glances[key] = self._habits.read(name, self.texts[name].sample, self.kind(name))
        return glances[key]

    def kind(self, name: str) -> Kind:
        if told := self.options.types.get(name):
            return TYPES[told]
        return "number" if name in self.options.units else self.texts[name].kind

    def row_at(self, line: int) -> int | None:
        """The row that is on this line, which may be the second of its lines."""
        row = int(self.lines.searchsorted(line, side="right")) - 1
        breaks = sum(text.cells[max(row, 0)].as_py().count("\n") for text in self.texts.values())
        return row if row >= 0 and line <= self.lines[row] + breaks else None

    def with_all_parts(self) -> "Table":
        texts = self.texts.items()
        return self.with_parts(
            (name, part) for name, text in texts for part in compound.parts_in(text)
        )

    def with_parts(self, parts: Iterable[tuple[str, compound.Part]]) -> "Table":
        """Give the table with further columns, taken from those whose cells hold two things."""
        added = {
            name: compound.extract(whole, self.texts[whole], part)
            for whole, part in parts
            if (name := compound.part_name(whole, part)) not in self.texts
        }
        if not added:
            return self
        return replace(self, texts=self.texts | added, file_names=[*self.file_names, *added])

    def retyped(self, options: ReadOptions) -> "Table":
        """Give the table with other names, types, units or gaps.

        Untouched columns stay converted.
        """
        names = [options.names.get(name, name) for name in self.file_names]
        old = dict(zip(names, self.names, strict=True))
        if len(old) < len(names):
            raise DataError("There is a column “{name}” already.", name=max(names, key=names.count))
        texts = {new: self.texts[old[new]] for new in names}
        units = {new: self.units[old[new]] for new in names if old[new] in self.units}
        table = replace(self, texts=texts, units=units, options=options)
        object.__setattr__(table, "_shared", self._shared)
        return table

    @once
    def _habits(self) -> Habits:
        return Habits(list(self.texts.values()), self.how, self.options, self.units)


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
