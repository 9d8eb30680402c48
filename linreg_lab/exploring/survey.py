"""A first look at every column: its gaps, and how much it says about the target."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import cached
from linreg_lab.jobs import waiting
from linreg_lab.model.columns import roles
from linreg_lab.model.columns.helpfulness import help_alone
from linreg_lab.model.design import kept_rows
from linreg_lab.model.filters import Filter
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.logarithms import is_skewed
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import Kind
from linreg_lab.reading.table import Table

PLOTTED_ROWS = 3_000
EXTREMES = 15
MOST_LEVELS = 20
SMALL_BARS = 14  # of a histogram in a table


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    gap_share: float
    help: float  # the share of the error of guessing that it removes by itself
    is_free_text: bool


@cached()
def filtered_rows(table: Table, filters: tuple[Filter, ...]) -> Ints:
    """Find the rows that pass the filters; all of them, if the filters cannot be applied."""
    with suppress(DataError):
        kept = kept_rows(table, ModelSpec(filters=filters))
        if kept.any():
            return np.flatnonzero(kept)
    return np.arange(len(table))


@cached()
def survey(table: Table, target: str | None, filters: tuple[Filter, ...]) -> list[ColumnSummary]:
    """Sum up each column in the filtered rows: the target first, and then the most helpful."""
    kept = filtered_rows(table, filters)
    rows, y = table.shuffled(kept, 5_000), np.empty(0)
    if target and table.kind(target) != "category":
        rows = rows[~table[target].is_gap[rows]]
        y = np.arcsinh(table[target].values[rows])  # so that mansions do not decide it all
    found = []
    for done, name in enumerate(table.names):
        waiting.report(done / len(table.names))
        is_text = roles.is_free_text(table, name)
        column = table.glance(name) if is_text else table[name]
        helps = help_alone(column, y, rows) if len(y) and not is_text else 0.0
        gaps = float(column.is_gap[slice(None) if is_text else kept].mean())
        found.append(ColumnSummary(name, column.kind, gaps, helps, is_text))
    return sorted(found, key=lambda summary: (summary.name != target, -round(summary.help, 3)))


@dataclass(frozen=True)
class Figures:
    """The usual statistics of a column of numbers or dates. σ divides by m − 1."""

    mean: float
    median: float
    deviation: float
    low: float
    high: float

    @classmethod
    def of(cls, known: Floats) -> "Figures":
        unit = float(np.abs(known).max()) or 1.0  # so that no sum overflows
        shares = known / unit
        deviation = unit * float(shares.std(ddof=1)) if len(known) > 1 else np.nan
        return cls(
            unit * shares.mean(), float(np.median(known)), deviation, known.min(), known.max()
        )


@cached(1_000)
def measured(table: Table, name: str, filters: tuple[Filter, ...]) -> tuple[Floats, Figures | None]:
    """Give a column's small histogram and its statistics. For a category, count each level."""
    waiting.check()
    column, kept = table[name], filtered_rows(table, filters)
    if column.kind == "category":
        counts = np.sort(np.bincount(column.values[kept].astype(int)))[::-1]
        return counts[counts > 0].astype(float), None
    known = column.values[kept[~column.is_gap[kept]]]
    if not len(known):
        return known, None
    drawn = np.log(known) if is_drawn_in_logarithms(column, kept) else known
    return histogram(drawn, SMALL_BARS)[1], Figures.of(known)


def is_drawn_in_logarithms(column: Column, kept: Ints) -> bool:
    """Say whether a column is above zero, and so skewed that a few houses would fill its axis."""
    some = kept[:: 1 + len(kept) // 20_000]
    return bool(np.fmin.reduce(column.values[kept]) > 0) and is_skewed(column, some)


def plotted_rows(kept: Ints, *columns: Column) -> Ints:
    """A sample with the extremes of each column, of the rows that have all of them."""
    rows: Ints = kept[~np.any([np.isnan(column.values[kept]) for column in columns], axis=0)]
    if len(rows) <= PLOTTED_ROWS:
        return rows
    chosen = [np.random.default_rng(0).choice(rows, PLOTTED_ROWS, replace=False)]
    for column in columns:
        order = np.argpartition(column.values[rows], [EXTREMES, -EXTREMES])
        chosen += [rows[order[:EXTREMES]], rows[order[-EXTREMES:]]]
    return np.unique(np.concatenate(chosen))


def histogram(known: Floats, bars: int = 40) -> tuple[Floats, Floats]:
    """Give the middle of each bar, and its count. Few different values get a bar each."""
    if len(np.unique(known[:5_000])) <= bars:
        found = np.unique_counts(known)
        if len(found.values) <= bars:
            return found.values, found.counts.astype(float)
    quarters = known / 4  # so that even the widest range is finite
    low, width = quarters.min(), np.ptp(quarters) / bars
    counts = np.bincount(np.minimum((quarters - low) / width, bars - 1).astype(int))
    return 4 * (low + width * (np.arange(bars) + 0.5)), counts.astype(float)


@dataclass(frozen=True)
class Level:
    label: str
    rows: int
    spread: tuple[float, ...]  # the target's 5%, 25%, 50%, 75% and 95% points


def commonest_levels(column: Column, target: Column, kept: Ints) -> list[Level]:
    """List a category's commonest levels in order of their median price."""
    rows = kept[~target.is_gap[kept]]
    codes, y = column.values[rows].astype(int), target.values[rows]
    counts = np.bincount(codes)
    found = [
        Level(
            column.levels[j],
            int(counts[j]),
            tuple(np.quantile(y[codes == j], [0.05, 0.25, 0.5, 0.75, 0.95])),
        )
        for j in np.argsort(-counts, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(counts))]
    ]
    return sorted(found, key=lambda level: level.spread[2])


def tail(column: Column, kept: Ints) -> tuple[float, int] | None:
    """A round value that only a thin tail of houses exceeds, and how many do."""
    known = column.values[kept[~column.is_gap[kept]]]
    if len(known) < 100 or (edge := float(np.quantile(known, 0.995))) <= 0:
        return None
    unit = 10.0 ** np.floor(np.log10(edge))
    cut = float(f"{np.ceil(edge / unit) * unit:.2g}")
    return (cut, beyond) if (beyond := int(np.count_nonzero(known > cut))) else None
