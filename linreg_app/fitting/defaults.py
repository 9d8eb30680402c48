"""The target and features that a new file starts with, and why other columns were passed over."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from linreg_app.fitting import names
from linreg_app.fitting.features import MOST_TERMS
from linreg_app.fitting.settings import Settings
from linreg_app.i18n import Message, quoted
from linreg_app.reading.cells import written
from linreg_app.reading.table import Column, Table
from linreg_core import DataError, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.exact import find_dependences

MOST_ROWS_LOST = 0.05
MOST_ROWS_LOST_IN_ALL = 0.25
SAME_AS_TARGET = 0.9999
_TRIAL_ROWS = 5_000  # a rule is tried on this many rows before it is confirmed on all

CATEGORY = Message("a category")
DATE = Message("a date")
ROW_NUMBER = Message("a row number")


@dataclass(frozen=True)
class Defaults:
    settings: Settings  # with the target and the features filled in
    target_is_guess: bool
    passed_over: dict[str, Message]


def fill_in(table: Table, settings: Settings) -> Defaults:
    target, guessed = settings.target, False
    if target is None:
        target, guessed = choose_target(table, but_not=settings.features or ())
    features = settings.features
    passed_over: dict[str, Message] = {}
    if features is None:
        features, passed_over = choose_features(
            table, target, settings.fill_gaps, settings.reading.types
        )
    return Defaults(replace(settings, target=target, features=features), guessed, passed_over)


def choose_target(table: Table, but_not: tuple[str, ...] = ()) -> tuple[str, bool]:
    """The column, and whether it is only a guess."""
    columns = [column for column in table.columns.values() if column.name not in but_not]
    named = {
        column.name: (rank, column.kind != "number")
        for column in columns
        if (rank := names.plainness(column.name)) and _may_be_a_price(column)
    }
    best = min(named, key=named.__getitem__, default=None)
    if best and not names.is_vague(best):
        return best, False
    numeric = [column for column in columns if column.kind == "number" and column.extent]
    if money := [column for column in numeric if column.is_money]:
        return min(money, key=lambda column: "/" in column.unit).name, False
    if best:
        return best, True
    if not numeric:
        raise DataError(
            "No column holds numbers, so there is nothing to predict. The columns are {names}.",
            names=quoted(table.columns),
        )
    return numeric[-1].name, True


def _may_be_a_price(column: Column) -> bool:
    """A price that cannot be read is an error to report; `Price qualifier` is no price."""
    if column.kind == "number":
        return True
    has_digits = sum(any(map(str.isdigit, level)) for level in column.levels[:100])
    is_plain = len(names.words(column.name)) == 1 or has_digits * 2 > len(column.levels[:100])
    return names.is_price(column.name) and not names.is_label(column.name) and is_plain


def choose_features(
    table: Table, target: str, fill_gaps: bool = False, retyped: Collection[str] = ()
) -> tuple[tuple[str, ...], dict[str, Message]]:
    """The numeric columns worth starting with, in file order, and a reason for every other.

    A column that the user has `retyped` as a category or a date is one that they mean to use.
    """
    y = table[target]
    rows = np.flatnonzero(~np.isnan(y.values))
    others = [column for column in table.columns.values() if column is not y]
    passed_over = {c.name: why for c in others if (why := _objection(c, y, rows, fill_gaps))}
    unnamed = table.columns.get("column_1")
    if table.how.header and unnamed and unnamed is not y and _is_index(unnamed):
        passed_over[unnamed.name] = ROW_NUMBER
    kept: list[Column] = []
    lost = np.zeros(len(rows), dtype=bool)
    for column in (column for column in others if column.name not in passed_over):
        losing = lost | np.isnan(column.values[rows]) if column.gaps and not fill_gaps else lost
        if np.count_nonzero(losing) > MOST_ROWS_LOST_IN_ALL * len(rows):
            passed_over[column.name] = Message("with the others, its gaps would cost too many rows")
        else:
            kept, lost = [*kept, column], losing
    passed_over |= dict.fromkeys((c.name for c in kept[MOST_TERMS:]), Message("too many columns"))
    passed_over |= _determined(kept[:MOST_TERMS], rows)
    for column in others:
        if column.name in retyped and column.kind != "number" and _varies(column):
            del passed_over[column.name]
    features = [column.name for column in others if column.name not in passed_over]
    if not features and others:
        features = [min(others, key=_last_resort).name]
        del passed_over[features[0]]
    return tuple(features), {c.name: passed_over[c.name] for c in others if c.name in passed_over}


def _objection(column: Column, target: Column, rows: Ints, fill_gaps: bool) -> Message | None:
    if column.kind == "date":
        return DATE
    if column.kind == "category":
        numbers = sum(written(level) is not None for level in column.levels[:100])
        if numbers * 2 > len(column.levels[:100]):
            return Message("read as a category, since under 95% of its cells share one unit")
        return CATEGORY
    if column.extent is None:
        return Message("empty")
    if names.is_identifier(column.name):
        return Message("an identifier")
    if _counts_rows(column.values):
        return ROW_NUMBER
    if names.is_postcode(column.name):
        return Message("a postcode; it can be read as a category")
    unit_price = names.is_unit_price(column.name)
    unit_price |= column.is_money and "/" in column.unit
    if (
        names.mentions(column.name, target.name)
        or (unit_price and (names.is_price(target.name) or target.is_money))
        or _follows(column.values, target.values)
    ):
        return Message("made from the target")
    lost = np.isnan(column.values[rows]).mean() if column.gaps and len(rows) else 0.0
    if lost > MOST_ROWS_LOST and not fill_gaps:
        return Message("its gaps would cost {share:.0%} of the rows", share=lost)
    if not _varies(column):
        return Message("the same in every row")
    return None


def _counts_rows(values: Floats) -> bool:
    return len(values) > 5 and values[0] in (0, 1) and bool((values[1:] == values[:-1] + 1).all())


def _is_index(column: Column) -> bool:
    """What pandas writes in an unnamed first column, perhaps filtered or shuffled."""
    values = column.values
    return (
        column.kind == "number"
        and (values % 1 == 0).all()
        and len(np.unique(values)) == len(values)
    )


def _follows(x: Floats, y: Floats) -> bool:
    def correlation(x: Floats, y: Floats) -> float:
        both = ~np.isnan(x) & ~np.isnan(y)
        with np.errstate(all="ignore"):
            return abs(float(np.corrcoef(x[both], y[both])[0, 1])) if both.sum() > 3 else np.nan

    step = 1 + len(x) // _TRIAL_ROWS
    return not correlation(x[::step], y[::step]) < 0.9 and correlation(x, y) > SAME_AS_TARGET


def _determined(columns: list[Column], rows: Ints) -> dict[str, Message]:
    """The columns that earlier ones determine exactly."""
    for column in columns:
        rows = rows[~np.isnan(column.values[rows])] if column.gaps else rows
    if not columns or len(rows) <= len(columns) + 1:  # so few rows that chance would do it
        return {}
    for tried in (rows[:: 1 + len(rows) // _TRIAL_ROWS], rows):
        parts = np.array_split(tried, 1 + len(tried) * len(columns) // 4_000_000)
        blocks = ((np.array([c.values[p] for c in columns]).T, np.zeros(len(p))) for p in parts)
        try:
            dependences = find_dependences(Reduction.from_blocks(blocks))
        except DataError:
            return {}  # the fit itself will name the column that is too large
        if not dependences or len(tried) == len(rows):
            break
    return {
        columns[found.column].name: Message(
            "determined exactly by {names}", names=quoted(columns[j].name for j in found.sources)
        )
        if found.sources
        else Message("the same in every row")
        for found in dependences
    }


def _varies(column: Column) -> bool:
    return column.extent is not None and column.extent[0] < column.extent[1]


def _last_resort(column: Column) -> tuple[bool, bool, bool, int]:
    is_identifier = names.is_identifier(column.name)
    return not _varies(column), is_identifier, column.kind != "number", column.gaps
