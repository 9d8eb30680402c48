"""What was left out or assumed on the way from the file to the fit."""

from collections import defaultdict
from collections.abc import Iterable

from linreg_lab.experiment.settings import Settings
from linreg_lab.explaining.views.remarks import about_copies, about_logarithms, about_model
from linreg_lab.exploring.cleaning import steps
from linreg_lab.exploring.views import steps as exploring_steps
from linreg_lab.model.automatic.starting import Start
from linreg_lab.model.design import Design
from linreg_lab.model.filters import by_column
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.terms.single import Levels
from linreg_lab.model.terms.variables import Category
from linreg_lab.reading.categories import OTHER
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.table import Table
from linreg_lab.text import formats
from linreg_lab.text.i18n import _, ngettext, quoted


def size_line(design: Design) -> str:
    tested = design.test.m if design.test else 0
    left_out = (
        len(design.table) - design.m - tested + sum(row.is_row for row in design.table.left_out)
    )
    n, columns = len(design.names), len(design.encoder.variables)
    parts = [
        ngettext("m = {n:,} row", "m = {n:,} rows", design.m),
        ngettext("n = {n:,} feature", "n = {n:,} features", n)
        if n == columns
        else ngettext(
            "n = {terms:,} terms from {n:,} column",
            "n = {terms:,} terms from {n:,} columns",
            columns,
            terms=n,
        ),
        ngettext("{n:,} row left out", "{n:,} rows left out", left_out)
        if left_out
        else _("no rows left out"),
    ]
    if design.spec.test_share:
        parts.insert(1, _("{n:,} more in the test set", n=tested))
    spec = design.spec
    count = len(design.table.options.gaps) + len(by_column(spec.filters)) + bool(spec.dropped_lines)
    if count:
        parts.append(ngettext("{n:,} cleaning step", "{n:,} cleaning steps", count))
    if design.spec.log_target:
        parts.append(_("in logarithms"))
    return " · ".join(parts)


def guess(start: Start) -> str:
    if not start.target_is_guess:
        return ""
    return _(
        "The target, “{name}”, is a guess: no column is named like a price.",
        name=start.spec.target,
    )


def assumptions(design: Design) -> list[str]:
    """Readings that would make the result a thousandfold wrong if they were: shown everywhere."""
    assumed = [str(column.assumption) for column in design.columns if column.assumption]
    if len(assumed) > 3:
        more = _("The numbers in {n:,} more columns are read in the same way.", n=len(assumed) - 2)
        assumed[2:] = [more]
    return assumed + about_formulas(design.table)


def about_units(columns: Iterable[Column]) -> list[str]:
    return [
        _(
            "In “{name}”, cells in {others} are converted to {unit}.",
            name=column.name,
            others=formats.listed(column.converted, 4),
            unit=column.unit,
        )
        for column in columns
        if column.converted
    ]


def about_formulas(table: Table) -> list[str]:
    if not table.how.bare_formulas:
        return []
    return [
        _(
            "Formulas with no stored value: {n:,}. Open the workbook in a spreadsheet program and "
            "save it again.",
            n=table.how.bare_formulas,
        )
    ]


def about_encoding(table: Table) -> str:
    if (encoding := table.how.encoding or "") not in table.how.readings:
        return ""
    return _(
        "The encoding of “{name}” is a guess. As {encoding}, it reads “{text}”.",
        name=table.name,
        encoding=encoding,
        text=table.how.readings[encoding],
    )


def about_sheets(table: Table) -> list[str]:
    notes = []
    if len(table.how.sheets) > 1:
        notes.append(
            _(
                "Sheet “{name}” of “{file}” was read, of {names}.",
                file=table.name,
                name=table.how.sheet,
                names=quoted(table.how.sheets),
            )
        )
    if skipped := table.how.skipped_sheets:
        notes.append(
            _(
                "These sheets were skipped, as they have stray cells far from their table: "
                "{names}.",
                names=quoted(skipped),
            )
        )
    return notes


def read_cleanly(table: Table) -> bool:
    """Say whether the file was read with nothing guessed or left out, and nothing told."""
    is_told = table.options.layout != ReadOptions()
    return not (is_told or about_reading(table) or about_encoding(table) or len(table.names) < 2)


def about_reading(table: Table) -> list[str]:
    notes = about_sheets(table)
    if not table.how.header:
        notes.append(_("The file has no header, so its columns are column_1, column_2, and so on."))
    return notes + about_lines(table)


def about_lines(table: Table) -> list[str]:
    lines = defaultdict(list)
    for row in table.left_out:
        lines[row.reason].append(row.line)
    return [_left_out(found, str(reason)) for reason, found in lines.items()]


def about_rows(design: Design) -> list[str]:
    """Report the rows that gaps cost; the cleaning steps speak for the rest."""
    return [
        _left_out(design.table.lines[rows].tolist(), _("a gap in “{name}”", name=name))
        for name, rows in design.lost_to_gaps
    ]


def about_filling(design: Design) -> list[str]:
    filled = [
        name
        for name, variable in design.encoder.variables.items()
        if not isinstance(variable, Category)
        and design.spec.fills(name)
        and design.table[name].gaps
    ]
    said = _("Gaps in {names} are filled with the median.", names=quoted(filled, 12))
    return [said] if filled else []


def about_columns(design: Design, start: Start) -> list[str]:
    notes = about_rows(design) + about_filters(design)
    notes += [
        _("“{name}” is in {unit}.", name=c.name, unit=c.unit) for c in design.columns if c.unit
    ]
    notes += about_units(design.columns) + about_features(design) + about_filling(design)
    return notes + about_unused(design, start)


def about_unused(design: Design, start: Start, most: int = 12) -> list[str]:
    used = {column.name for column in design.columns}
    by_reason = defaultdict(list)
    for name, why in start.passed_over.items():
        if name not in used:
            by_reason[str(why)].append(name)
    return [
        _("Not used: {names} ({reason}).", names=quoted(names, most), reason=reason)
        for reason, names in by_reason.items()
    ]


def about_filters(design: Design) -> list[str]:
    return [
        _("“{name}” has no level “{level}” to filter on.", name=each.column, level=each.value)
        for each in design.spec.filters
        if (column := design.table[each.column]).kind == "category"
        and not each.levels(column).any()
    ]


def about_features(design: Design) -> list[str]:
    """How the chosen columns became model columns."""
    variables = design.encoder.variables
    categories = {name: each for name, each in variables.items() if isinstance(each, Category)}
    based = (t.of for t in design.encoder.terms if isinstance(t, Levels) and t.has_baseline)
    baselines = [f"“{each.source.name}” = “{each.labels[0]}”" for each in based]
    pooled = [name for name, each in categories.items() if each.pooled]
    dates = [name for name, each in variables.items() if each.source.kind == "date"]
    unshaped = [n for n in design.spec.shapes if n not in variables or n in categories]
    notes = [
        (
            unshaped,
            _("Only a numeric feature takes a shape, so {names} has none.", names=quoted(unshaped)),
        ),
        (
            baselines,
            _(
                "Each category is measured against its baseline: {levels}.",
                levels=", ".join(baselines),
            ),
        ),
        (
            pooled,
            _(
                "The rarest levels of {names} are pooled as {other}.",
                names=quoted(pooled),
                other=OTHER,
            ),
        ),
        (dates, _("Dates count in years: {names}.", names=quoted(dates))),
    ]
    return [said for names, said in notes if names]


def about_cleaning(design: Design, settings: Settings, start: Start) -> list[str]:
    """List what was guessed, changed or left out, the gravest first."""
    found = steps(design.table, settings, start.suspects)
    return [
        *filter(None, [guess(start), about_encoding(design.table)]),
        *assumptions(design),
        *map(exploring_steps.describe, found),
        *about_lines(design.table),
        *about_rows(design),
        *about_filling(design),
    ]


def all_notes(fit: FittedModel, settings: Settings, start: Start) -> list[str]:
    return [
        *filter(None, [guess(start)]),
        *filter(None, [about_encoding(fit.design.table)]),
        *assumptions(fit.design),
        *about_reading(fit.design.table),
        *(
            exploring_steps.as_note(step)
            for step in steps(fit.design.table, settings, start.suspects)
        ),
        *about_columns(fit.design, start),
        *filter(None, [about_logarithms(fit)]),
        *about_copies(fit.design),
        *about_model(fit),
    ]


def _left_out(lines: list[int], reason: str) -> str:
    return ngettext(
        "{n:,} line left out ({lines}): {reason}.",
        "{n:,} lines left out ({lines}): {reason}.",
        len(lines),
        lines=formats.listed(map(formats.line, lines), 8),
        reason=reason,
    )
