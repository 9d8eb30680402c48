"""The columns that are ruled out before any model is fitted, and those that are codes."""

import numpy as np

from linreg_core.arrays import Ints
from linreg_lab.model.automatic import leaks
from linreg_lab.model.automatic.selection import NO_ROOM
from linreg_lab.model.columns import names, roles
from linreg_lab.model.columns.helpfulness import help_alone
from linreg_lab.model.terms.encoder import MOST_MODEL_COLUMNS
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message

LEAST_CODE = 10_000  # in homework, smaller numbers that recur are areas
HOMEWORK_ROWS, HOMEWORK_COLUMNS = 120, 25  # the course's largest table has 100 rows
IDENTIFIER, SWAPPABLE = Message("an identifier"), Message("its day and month could swap")
FREE_TEXT = Message("free text, or a label of each house")


def is_homework_table(table: Table) -> bool:
    """A small table of numbers is taken as the course takes it: every column is a feature."""
    is_small = len(table) <= HOMEWORK_ROWS and len(table.names) <= HOMEWORK_COLUMNS
    return is_small and all(table.kind(name) == "number" for name in table.names)


def ruled_out(table: Table, target: Column, sample: Ints) -> dict[str, Message]:
    """Give the reason against each column that must not be a feature, however well it fits."""
    others = [name for name in table.names if name != target.name]
    objections = {name: _objection_at_a_glance(table, name, target) for name in others}
    unsettled = table.columns([name for name in others if not objections[name]])
    objections |= {column.name: _objection(table, column, target) for column in unsettled}
    out = {name: why for name, why in objections.items() if why}
    left = [name for name in others if name not in out]
    if len(left) > MOST_MODEL_COLUMNS:
        rows = sample[~target.is_gap[sample]]
        helps = {name: help_alone(table[name], target.values[rows], rows) for name in left}
        out |= dict.fromkeys(sorted(left, key=lambda n: -helps[n])[MOST_MODEL_COLUMNS:], NO_ROOM)
    columns = [table[name] for name in left if name not in out]
    prices = [table[name] for name, why in out.items() if why is leaks.OTHER_PRICE]
    return out | leaks.leaks(columns, target, prices, sample, is_homework_table(table))


def codes_among(table: Table, columns: list[str]) -> list[str]:
    """Find the columns of numbers that are labels, such as postcodes."""
    untyped = [name for name in columns if name not in table.options.types]
    codes = [name for name in untyped if roles.is_code(table.glance(name))]
    if is_homework_table(table):  # where the areas 1200, 1500 and 2400 may well recur
        return [name for name in codes if _is_surely_code(table[name])]
    return codes


def _is_surely_code(column: Column) -> bool:
    is_long = column.values.min() >= LEAST_CODE
    return is_long or names.is_postcode(column.name) or roles.has_leading_zeros(column)


def _is_told(table: Table, name: str) -> bool:
    """Say whether the user made a column a category or a date, and so means to use it."""
    return name in table.options.types and table.kind(name) != "number"


def _objection_at_a_glance(table: Table, name: str, target: Column) -> Message | None:
    """Say what rules a column out before it is converted, which takes a while for free text."""
    if leak := leaks.named_leak(table.glance(name), table.glance(target.name)):
        return leak
    return FREE_TEXT if not _is_told(table, name) and roles.is_free_text(table, name) else None


def _objection(table: Table, column: Column, target: Column) -> Message | None:
    """Say what rules a column out before any evidence, which a sorted index would fake."""
    name = column.name
    if _is_told(table, name):
        return None
    priced = column.values[~target.is_gap] if target.gaps else column.values
    low, high = np.fmin.reduce(priced), np.fmax.reduce(priced)
    if np.isnan(low):
        return Message("empty in every row that has a price") if column.extent else Message("empty")
    if low == high:
        return Message("the same in every row")
    if roles.is_counter(column, is_unnamed=name == "column_1" and bool(table.how.header)):
        return Message("a row number")
    if roles.is_identifier(table.glance(name)):
        return IDENTIFIER
    if column.kind == "date" and column.question:
        return SWAPPABLE
    return None
