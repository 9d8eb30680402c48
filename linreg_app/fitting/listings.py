"""Pricing many houses: a second file matched by column name, or the rows with no target."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from linreg_app.fitting.design import check_decided
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.features import Category
from linreg_app.fitting.names import words
from linreg_app.fitting.pricing import Prices, price
from linreg_app.i18n import _, quoted
from linreg_app.reading.options import DECIMALS, ReadOptions
from linreg_app.reading.reader import read_source
from linreg_app.reading.source import open_source
from linreg_app.reading.table import LeftOut, Table, unique_names
from linreg_core import DataError
from linreg_core.arrays import Ints
from linreg_core.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Listings:
    table: Table
    rows: Ints
    prices: Prices
    unread: tuple[LeftOut, ...] = ()  # lines that may have been meant as houses
    assumptions: tuple[str, ...] = ()

    @cached_property
    def results(self) -> pd.DataFrame:
        """Line, estimate, low, high and note, for every input row in the file's order."""
        prices = self.prices
        found = pd.DataFrame(
            {
                "line": self.table.lines[self.rows],
                "estimate": prices.estimate,
                "low": prices.low,
                "high": prices.high,
                "note": prices.notes,
            }
        )
        if not self.unread:
            return found
        notes = [_("Left out: {reason}.", reason=row.reason) for row in self.unread]
        unread = pd.DataFrame({"line": [row.line for row in self.unread], "note": notes})
        return pd.concat([found, unread], ignore_index=True).sort_values("line")

    def with_inputs(self, most: int | None = None) -> pd.DataFrame:
        """The results, followed by the file's own columns."""
        results = self.results.iloc[:most]
        inputs = self.table.frame(self.rows[:most], as_written=True).reindex(results.index)
        joined = pd.concat([results, inputs], axis=1)
        joined.columns = pd.Index(unique_names([*results.columns, *inputs.columns]))
        return joined.reset_index(drop=True)


def price_blank_rows(experiment: Experiment) -> Listings:
    design = experiment.design
    rows = np.flatnonzero(np.isnan(design.target.values))
    inputs = [feature.inputs(rows) for feature in design.features]
    return Listings(design.table, rows, price(experiment, inputs))


def price_file(
    experiment: Experiment,
    data: bytes,
    name: str,
    answers: ReadOptions | None = None,
    progress: Progress = unwatched,
) -> Listings:
    """Each column is read with the type and unit that it had in training.

    `answers` settles the cells that fit two readings, where the training file's habits do not.
    """
    design, told, answers = experiment.design, experiment.settings.reading, answers or ReadOptions()
    marks = {DECIMALS.get(feature.column.convention or "") for feature in design.features} - {None}
    decimal = answers.decimal or told.decimal or (marks.pop() if len(marks) == 1 else None)
    options = ReadOptions(told.encoding, decimal=decimal)
    source = open_source(data, options)
    if source.from_line(1).readline().decode().strip() in design.table.columns:
        options = replace(options, separator="tab")  # one column, so 1,650 is one cell
    glance = read_source(source, name, options, progress)
    matched = _match(experiment, glance)

    types, units = dict.fromkeys(glance.columns, "category"), {}  # the rest come back as written
    for feature, theirs in zip(design.features, matched, strict=True):
        column = feature.column
        order = column.convention if column.kind == "date" else None
        types[theirs] = answers.types.get(theirs) or order or column.kind
        if column.unit:
            units[theirs] = column.unit
    table = read_source(source, name, replace(options, types=types, units=units), progress)
    columns = [table[theirs] for theirs in matched]
    check_decided(columns)
    inputs = [
        feature.inputs_from(column) if isinstance(feature, Category) else column.values
        for feature, column in zip(design.features, columns, strict=True)
    ]
    last = table.lines[-1]
    unread = [row for row in table.left_out if any(row.cells) or (row.cells and row.line < last)]
    assumed = [str(c.assumption) for c in columns if c.assumption]
    assumed += [
        _(
            "“{name}” is in {unit} here. It is priced as if the training file's were too.",
            name=c.name,
            unit=c.unit,
        )
        for feature, c in zip(design.features, columns, strict=True)
        if c.unit and not feature.column.unit
    ]
    return Listings(
        table, np.arange(len(table)), price(experiment, inputs), tuple(unread), tuple(assumed)
    )


def _match(experiment: Experiment, table: Table) -> list[str]:
    """The second file's name for each feature."""
    design, theirs = experiment.design, list(table.columns)
    wanted = [feature.column.name for feature in design.features]
    if not table.how.header:
        everything = list(design.table.columns)
        without_target = [name for name in everything if name != design.target.name]
        for ours in (everything, without_target, wanted):
            if len(ours) == len(theirs):
                return [theirs[ours.index(name)] for name in wanted]
        raise DataError(
            "The file to price has no header, so it needs just these columns, in order: {names}.",
            names=quoted(wanted, 12),
        )
    spellings = {"".join(words(name)): name for name in reversed(theirs)}
    matched = [n if n in theirs else spellings.get("".join(words(n)) or n) for n in wanted]
    lacking = [
        name
        for name, found in zip(wanted, matched, strict=True)
        if found is None or (found != name and matched.count(found) > 1)
    ]
    if lacking:
        raise DataError(
            "The file to price lacks {lacking}. It has {names}.",
            lacking=quoted(lacking),
            names=quoted(theirs, 12),
        )
    return [str(name) for name in matched]
