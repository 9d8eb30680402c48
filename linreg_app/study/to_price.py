"""Pricing many houses: a second file matched by column name, or the rows with no target."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app import waiting
from linreg_app.caches import Memo
from linreg_app.i18n import quoted
from linreg_app.model.design import Design, check_decided
from linreg_app.model.names import words
from linreg_app.model.variables import Category, Houses
from linreg_app.reading.body import BROKEN
from linreg_app.reading.columns import Column
from linreg_app.reading.options import DECIMALS, TYPES, ReadOptions
from linreg_app.reading.reader import read_table
from linreg_app.reading.table import Table
from linreg_app.study.estimates import Appraiser, Estimates
from linreg_core import DataError
from linreg_core.arrays import Ints


@dataclass(frozen=True, eq=False)
class PricedRows:
    table: Table
    rows: Ints
    estimates: Estimates
    columns: tuple[Column, ...] = ()  # of a second file, as they were read
    new_units: tuple[Column, ...] = ()  # those with a unit that training lacked


class FileToPrice:
    """It is parsed once, and priced again only when the model changes."""

    def __init__(self, name: str, data: bytes, options: ReadOptions | None = None) -> None:
        self.name, self.data, self.options = name, data, options or ReadOptions()
        self._parsed: Memo[tuple[object, ...], Table] = Memo()
        self._priced: Memo[tuple[object, ...], PricedRows] = Memo()

    def table(self, appraiser: Appraiser) -> Table:
        known = set(map(_spelling, [*appraiser.file_columns, *appraiser.file_columns.values()]))

        def is_known(cell: str) -> bool:
            return _spelling(cell) in known and not cell.strip().isdecimal()

        how = self.options, waiting.report, is_known, appraiser.encoding
        asked = self.options.layout, known, appraiser.encoding
        return self._parsed.get(asked, lambda: read_table(self.data, self.name, *how))

    def priced(self, appraiser: Appraiser) -> PricedRows:
        table = self.table(appraiser)
        asked = table, self.options, appraiser.identity
        return self._priced.get(asked, lambda: _price(appraiser, table, self.options))


def price_blank_rows(appraiser: Appraiser, design: Design) -> PricedRows:
    rows = np.flatnonzero(np.isnan(design.target.values))
    is_blank = np.all([column.is_gap[rows] for column in design.columns], axis=0)
    whole = (design.table[source.name] for source in appraiser.filtered)
    filtered = {column.name: replace(column, values=column.values[rows]) for column in whole}
    return PricedRows(
        design.table, rows, appraiser.estimate(design.houses(rows), is_blank, filtered)
    )


def _price(appraiser: Appraiser, table: Table, answers: ReadOptions) -> PricedRows:
    """Each column is read with the type and unit that it had in training.

    `answers` settles cells that fit two readings, where the training's habits do not.
    """
    variables = appraiser.encoder.variables
    theirs = _match(appraiser, table)
    sources = [
        *(each.source for each in variables.values()),
        *(s for s in appraiser.filtered if s.name in theirs),
    ]
    marks = {DECIMALS.get(each.source.convention or "") for each in variables.values()} - {None}
    decimal = answers.decimal or appraiser.decimal or (marks.pop() if len(marks) == 1 else None)
    types, units = {}, {}
    for source in sources:
        usual = (source.convention if source.kind == "date" else None) or source.kind
        told = answers.types.get(theirs[source.name], usual)
        types[theirs[source.name]] = told if TYPES[told] == source.kind else usual
        if source.unit:
            units[theirs[source.name]] = source.unit
    gaps = {theirs[source.name]: source.placeholders for source in sources}
    table = table.retyped(replace(answers, decimal=decimal, types=types, units=units, gaps=gaps))
    columns = {name: table[theirs[name]] for name in variables}
    check_decided(list(columns.values()))

    houses: Houses = {name: column.values for name, column in columns.items()}
    for name, variable in variables.items():
        if isinstance(variable, Category):
            houses[name] = variable.positions(columns[name])[houses[name].astype(int)].astype(float)
    is_blank = np.all([column.is_gap for column in columns.values()], axis=0)
    is_blank[[row for row, why in table.faults.items() if why in BROKEN]] = True
    new_units = (c for name, c in columns.items() if c.unit and not variables[name].source.unit)
    filtered = {s.name: table[theirs[s.name]] for s in appraiser.filtered if s.name in theirs}
    estimates = appraiser.estimate(houses, is_blank, filtered)
    return PricedRows(table, np.arange(len(table)), estimates, (*columns.values(),), (*new_units,))


def _spelling(name: str) -> str:
    return "".join(words(name)) or name


def _match(appraiser: Appraiser, table: Table) -> dict[str, str]:
    """The second file's name for each training column that it has, and so for every feature."""
    wanted, theirs = list(appraiser.encoder.variables), table.names
    if not table.how.header:
        everything = list(appraiser.file_columns)
        without_target = [name for name in everything if name != appraiser.target.name]
        for ours in (everything, without_target, wanted):
            if len(ours) == len(theirs):
                return dict(zip(ours, theirs, strict=True))
        raise DataError(
            "The file to price has no header, so it needs just these columns, in order: {names}.",
            names=quoted(wanted, 12),
        )
    matched = {name: name for name in appraiser.file_columns if name in theirs}
    spellings = {_spelling(name): name for name in reversed(theirs) if name not in matched}
    for name, in_file in appraiser.file_columns.items():
        for spelling in (_spelling(name), _spelling(in_file)):
            if name not in matched and spelling in spellings:
                matched[name] = spellings.pop(spelling)
    if lacking := [name for name in wanted if name not in matched]:
        raise DataError(
            "The file to price lacks {lacking}. It has {names}.",
            lacking=quoted(lacking),
            names=quoted(theirs, 12),
        )
    return matched
