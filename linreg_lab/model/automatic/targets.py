"""Which column to predict, and in which currency."""

from statistics import mode

from linreg_core import DataError
from linreg_core.arrays import Ints
from linreg_lab.model.automatic.suspects import NEARLY_ALL
from linreg_lab.model.columns import names
from linreg_lab.model.filters import Filter
from linreg_lab.reading.cells import is_currency_name, unit_key
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import quoted


def choose_target(table: Table, but_not: tuple[str, ...] = ()) -> tuple[str, bool]:
    """The column, and whether it is only a guess."""
    columns = [table.glance(name) for name in table.names if name not in but_not]
    named = {
        column.name: (rank, column.kind != "number")
        for column in columns
        if (rank := names.plainness(column.name)) and _may_be_a_price(column)
    }
    best = min(named, key=named.__getitem__, default=None)
    if best and not names.is_vague(best):
        converted = (n for n in named if names.has_currency(n) and not names.is_per_unit(n))
        is_mixed = currency_column(table) and not names.has_currency(best)
        return min(converted if is_mixed else (), key=named.__getitem__, default=best), False
    numeric = [column for column in columns if column.kind == "number" and column.extent]
    if money := [column for column in numeric if column.is_money]:
        return min(money, key=lambda column: "/" in column.unit).name, False
    if best:
        return best, True
    if not numeric:
        raise DataError(
            "No column holds numbers, so there is nothing to predict. The columns are {names}.",
            names=quoted(table.names),
        )
    return numeric[-1].name, True


def _may_be_a_price(column: Column) -> bool:
    """A price that cannot be read is an error to report; `Price qualifier` is no price."""
    if column.kind == "number":
        return True
    has_digits = sum(any(map(str.isdigit, level)) for level in column.levels[:100])
    is_plain = len(names.words(column.name)) == 1 or has_digits * 2 > len(column.levels[:100])
    return names.is_price(column.name) and not names.is_label(column.name) and is_plain


def currency_column(table: Table) -> Column | None:
    """Find a column that says which of several currencies each price is in."""
    for column in (table.glance(name) for name in table.names if table.kind(name) == "category"):
        levels = list(filter(None, column.levels))
        if len(set(map(unit_key, levels))) > 1 and all(map(is_currency_name, levels)):
            return column
    return None


def one_currency(table: Table, target: Column) -> list[Filter]:
    """Give filters that keep the prices in the commonest currency, unless the target has one of its
    own.
    """
    is_open = names.plainness(target.name) and not (
        target.is_money or names.has_currency(target.name)
    )
    if not (is_open and (found := currency_column(table))):
        return []
    keys = [unit_key(found.levels[int(level)]) for level in found.values[~found.is_gap]]
    return [
        Filter(found.name, "=", level) for level in found.levels if unit_key(level) == mode(keys)
    ]


def other_market(table: Table, others: list[str], cheap: Filter, rows: Ints) -> list[Filter]:
    """Give a filter on the level that holds all the nominal prices, if there is one, as with rents
    among sales.

    A house to price is then known by that level too.
    """
    is_cheap = ~cheap.matches(table[cheap.column])[rows] & ~table[cheap.column].is_gap[rows]
    for column in (
        table[name] for name in others if table.kind(name) == "category" and is_cheap.any()
    ):
        level = int(mode(column.values[rows][is_cheap].tolist()))
        is_in = column.values[rows] == level
        if (
            column.levels[level]
            and (is_in & is_cheap).sum() > NEARLY_ALL * (is_in | is_cheap).sum() > 2
        ):
            return [Filter(column.name, "!=", column.levels[level])]
    return []
