"""Pricing many houses: a second file matched by column name, or the rows with no target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import cached, once
from linreg_lab.jobs import waiting
from linreg_lab.model.columns.names import is_per_unit, is_price, words
from linreg_lab.model.columns.outliers import FAR
from linreg_lab.model.design import Design, check_decided
from linreg_lab.model.pricing.predictor import Estimates, Predictor
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.variables import Houses, Quantity, Source
from linreg_lab.reading.body import BROKEN
from linreg_lab.reading.cells import normalise
from linreg_lab.reading.columns import Column, assumed
from linreg_lab.reading.compound import part_name, whole_and_part
from linreg_lab.reading.options import DECIMALS, TYPES, ReadOptions
from linreg_lab.reading.reader import read_table
from linreg_lab.reading.table import Table
from linreg_lab.reading.units import area_in
from linreg_lab.text.formats import listed
from linreg_lab.text.i18n import Message, quoted


@dataclass(frozen=True, eq=False)
class PricedRows:
    table: Table
    rows: Ints
    estimates: Estimates
    houses: Houses
    names: list[str]  # of the columns to give back
    columns: tuple[Column, ...] = ()  # of a second file, as they were read
    new_units: tuple[Column, ...] = ()  # those with a unit that training lacked
    assumptions: Sequence[Message] = ()  # made about numbers that fit two readings
    prices: Floats | None = None  # if a second file has them

    @once
    def scored(self) -> tuple[Floats, Floats] | None:
        """The estimates and prices of the houses that have both."""
        if self.prices is None:
            return None
        both = ~np.isnan(self.prices + self.estimates.price)
        return (self.estimates.price[both], self.prices[both]) if both.any() else None


@dataclass(frozen=True, eq=False)
class FileToPrice:
    """A file of houses. It is parsed once, and priced again only when the model changes."""

    name: str
    data: bytes
    options: ReadOptions = field(default_factory=ReadOptions)

    def table(self, predictor: Predictor) -> Table:
        columns = _own_columns(predictor)
        known = frozenset(map(_spelling, [*columns, *columns.values()]))
        return self._parsed(known, predictor.encoding)

    @cached()
    def _parsed(self, known: frozenset[str], encoding: str | None) -> Table:
        def is_known(cell: str) -> bool:
            return _spelling(cell) in known and not cell.strip().isdecimal()

        return read_table(self.data, self.name, self.options, waiting.report, is_known, encoding)

    @cached()
    def priced(self, predictor: Predictor) -> PricedRows:
        return price_table(predictor, self.table(predictor), self.options)


@cached()
def price_blank_rows(predictor: Predictor, design: Design) -> PricedRows:
    rows = np.flatnonzero(np.isnan(design.target.values))
    is_blank = np.all([column.is_gap[rows] for column in design.columns], axis=0)
    names = [*predictor.encoder.variables, *(source.name for source in predictor.filtered)]
    columns = {
        column.name: replace(column, values=column.values[rows], cells=column.cells.take(rows))
        for column in (design.table[name] for name in names)
    }
    houses = design.houses(rows)
    estimates = predictor.estimate(houses, is_blank, columns)
    return PricedRows(design.table, rows, estimates, houses, list(_own_columns(predictor)))


def price_table(predictor: Predictor, table: Table, answers: ReadOptions) -> PricedRows:
    """Price every row of a table.

    Each column is read with the type and unit that it had in training. `answers` settles cells that
    fit two readings.
    """
    variables = predictor.encoder.variables
    own_names, (table, theirs, matching) = table.names, _match(predictor, table)
    every = [*(each.source for each in variables.values()), *predictor.filtered, predictor.target]
    sources = [source for source in every if source.name in theirs]
    table = table.retyped(_read_like(sources, answers, theirs))
    quantities = {
        theirs[n]: v for n, v in variables.items() if isinstance(v, Quantity) and n in theirs
    }
    table, assumptions = _with_likelier_marks(table, quantities)
    columns = {name: table[theirs[name]] for name in variables if name in theirs}
    check_decided(list(columns.values()))
    for name, each in variables.items():
        if name in columns and isinstance(each, Quantity) and (each.low, each.high) == (0, 1):
            columns[name] = columns[name].with_answers()

    undated = Column("", "date", np.full(len(table), np.nan), table.texts[table.names[0]].cells)
    dated = {name: columns.get(name, undated) for name in variables}
    houses = predictor.encoder.houses_in(dated, pools_blanks=not predictor.imputer)
    is_blank = np.all([column.is_gap for column in dated.values()], axis=0)
    is_blank[[row for row, why in table.faults.items() if why in BROKEN]] = True
    new_units = (
        c for name, c in columns.items() if c.unit and theirs[name] not in table.options.units
    )
    filtered = {s.name: table[theirs[s.name]] for s in predictor.filtered if s.name in theirs}
    estimates = predictor.estimate(houses, is_blank, columns | filtered)
    target = table[theirs[predictor.target.name]] if predictor.target.name in theirs else None
    prices = target.values if target and target.extent and not target.question else None
    read = own_names, (*columns.values(),), (*new_units,), [*matching, *assumptions], prices
    return PricedRows(table, np.arange(len(table)), estimates, houses, *read)


def _read_like(sources: list[Source], answers: ReadOptions, theirs: dict[str, str]) -> ReadOptions:
    """How to read another table's columns, whose names are `theirs`, as these were read."""
    types, units = {}, {}
    for source in sources:
        usual = (source.convention if source.kind == "date" else None) or source.kind
        told = answers.types.get(theirs[source.name], usual)
        types[theirs[source.name]] = told if TYPES[told] == source.kind else usual
        if source.kind == "number" and (unit := source.unit or area_in(source.name)):
            units[theirs[source.name]] = unit
    gaps = {theirs[source.name]: source.placeholders for source in sources}
    return replace(answers, types=types, units=units, gaps=gaps)


def _with_likelier_marks(table: Table, trained: dict[str, Quantity]) -> tuple[Table, list[Message]]:
    """A number that fits two readings gets the one that is near the training range. If both are, or
    neither, it gets the training file's mark."""
    types, assumptions = dict(table.options.types), []
    for name in (name for name in trained if types[name] == "number" and not table.options.decimal):
        each, told = trained[name], ({name: kind} for kind in DECIMALS)
        readings = [table.retyped(replace(table.options, types=t)).glance(name) for t in told]
        point, comma = (column.values for column in readings)
        if (np.isnan(point) == np.isnan(comma)).all() and (differs := abs(point - comma) > 0).any():
            near = [np.sum((v >= each.low / FAR) & (v <= each.high * FAR)) for v in (point, comma)]
            likelier = (
                [*DECIMALS][int(np.argmax(near))] if near[0] != near[1] else each.source.convention
            )
            if likelier in DECIMALS:
                digits = re.findall(
                    r"\d+[.,]\d+", normalise(readings[0].text(int(differs.argmax())))
                )
                types[name] = likelier
                assumptions.append(assumed(name, digits[0], DECIMALS[likelier]))
    return table.retyped(replace(table.options, types=types)), assumptions


def lacks_only_the_price(table: Table, spec: ModelSpec) -> bool:
    """Whether a table has all of a model's columns, and no price to fit."""
    theirs = {_spelling(name): name for name in table.names}
    if not table.how.header or not all(_spelling(name) in theirs for name in spec.inputs):
        return False
    target = theirs.get(_spelling(spec.target or ""))
    if target:
        return table[target].extent is None
    others = set(theirs) - set(map(_spelling, spec.inputs))
    return not any(is_price(theirs[name]) and not is_per_unit(theirs[name]) for name in others)


def _spelling(name: str) -> str:
    return "".join(words(name)) or name


def _own_columns(predictor: Predictor) -> dict[str, str]:
    """The training file's, less those that were taken from another."""
    in_file = list(predictor.file_columns.values())
    return {n: was for n, was in predictor.file_columns.items() if not whole_and_part(was, in_file)}


def _match(predictor: Predictor, table: Table) -> tuple[Table, dict[str, str], list[Message]]:
    """The second file's name for each training column that it has; and how, if not by name. Only
    the date of sale may be missing."""
    now = {was: name for name, was in predictor.file_columns.items()}
    parts = {
        name: (now[found[0]], found[1])
        for was, name in now.items()
        if (found := whole_and_part(was, list(now)))
    }
    wanted = list(predictor.encoder.variables)
    said: list[Message] = []
    needed = list(dict.fromkeys(parts[name][0] if name in parts else name for name in wanted))
    matched = (
        _by_name(predictor, table) if table.how.header else _by_order(predictor, table, needed)
    )
    unnamed = all(re.fullmatch(r"column_\d+", was) for was in _own_columns(predictor).values())
    if table.how.header and unnamed and not matched.keys() & set(needed):
        matched = _by_order(predictor, table, needed)
        pairs = listed((f"“{matched[name]}” = “{name}”" for name in needed), 12)
        said = [
            Message(
                "The model's file had no header, so columns match by position: {pairs}.",
                pairs=pairs,
            )
        ]
    wanted = [
        name
        for name in wanted
        if name != predictor.sold or not predictor.imputer or len(wanted) == 1
    ]
    for name, (whole, part) in parts.items():
        if whole in matched and name not in matched:
            table = table.with_parts([(matched[whole], part)])
            matched[name] = part_name(matched[whole], part)
    if any(name not in matched for name in wanted):
        raise DataError(
            "The file to price lacks {lacking}. It has {names}.",
            lacking=quoted(name for name in needed if name not in (*matched, predictor.sold)),
            names=quoted(table.names, 12),
        )
    return table, matched, said


def _by_name(predictor: Predictor, table: Table) -> dict[str, str]:
    matched = {name: name for name in predictor.file_columns if name in table}
    spellings = {_spelling(name): name for name in reversed(table.names) if name not in matched}
    for name, in_file in predictor.file_columns.items():
        for spelling in (_spelling(name), _spelling(in_file)):
            if name not in matched and spelling in spellings:
                matched[name] = spellings.pop(spelling)
    return matched


def _by_order(predictor: Predictor, table: Table, needed: list[str]) -> dict[str, str]:
    everything = list(_own_columns(predictor))
    without_target = [name for name in everything if name != predictor.target.name]
    for ours in (everything, without_target, needed):
        if len(ours) == len(table.names):
            return dict(zip(ours, table.names, strict=True))
    raise DataError(
        "Without a header in both files, the file to price needs just these columns, in order: "
        "{names}.",
        names=quoted(needed, 12),
    )
