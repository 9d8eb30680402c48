"""What was left out or assumed on the way from the file to the fit."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from linreg_core.validation import FEWEST_FOR_RANGE
from linreg_lab import formats
from linreg_lab.explaining.drivers import elasticity
from linreg_lab.exploring.cleaning import steps
from linreg_lab.exploring.views import steps as exploring_steps
from linreg_lab.i18n import _, ngettext, quoted, sentences
from linreg_lab.model.appraiser import Appraiser
from linreg_lab.model.design import Design
from linreg_lab.model.filters import by_column
from linreg_lab.model.logarithms import LOG
from linreg_lab.model.saved import exposing_columns
from linreg_lab.model.starting import Start
from linreg_lab.model.to_price import PricedRows
from linreg_lab.model.validation import Assessment
from linreg_lab.model.variables import OTHER, Category
from linreg_lab.reading.columns import Column
from linreg_lab.reading.table import Table
from linreg_lab.training.trial import Trial


def size_line(design: Design) -> str:
    left_out = len(design.table) - design.m + sum(row.is_row for row in design.table.left_out)
    parts = [
        ngettext("m = {n:,} row", "m = {n:,} rows", design.m),
        ngettext("n = {n:,} feature", "n = {n:,} features", len(design.names)),
        ngettext("{n:,} row left out", "{n:,} rows left out", left_out)
        if left_out
        else _("no rows left out"),
    ]
    if (
        count := len(design.table.options.gaps)
        + len(by_column(design.spec.filters))
        + bool(design.spec.dropped_lines)
    ):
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
        notes.append(_("Passed over, for cells far outside: {names}.", names=quoted(skipped)))
    return notes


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
    """Those that gaps cost; the cleaning steps speak for the rest."""
    return [
        _left_out(design.table.lines[rows].tolist(), _("a gap in “{name}”", name=name))
        for name, rows in design.lost_to_gaps
    ]


def about_columns(design: Design, start: Start) -> list[str]:
    notes = about_rows(design) + about_filters(design)
    notes += [
        _("“{name}” is in {unit}.", name=c.name, unit=c.unit) for c in design.columns if c.unit
    ]
    notes += about_units(design.columns) + about_features(design)
    used = {column.name for column in design.columns}
    by_reason = defaultdict(list)
    for name, why in start.passed_over.items():
        if name not in used:
            by_reason[str(why)].append(name)
    return notes + [
        _("Not used: {names} ({reason}).", names=quoted(names, 12), reason=reason)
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
    baselines = [f"“{name}” = “{each.labels[0]}”" for name, each in categories.items()]
    pooled = [name for name, each in categories.items() if each.pooled]
    dates = [name for name, each in variables.items() if each.source.kind == "date"]
    filled = [
        n
        for n in variables
        if n not in categories and design.spec.fills(n) and design.table[n].gaps
    ]
    unshaped = [n for n in design.spec.shapes if n not in variables or n in categories]
    notes = [
        (
            unshaped,
            _("Only a numeric feature takes a shape, so {names} has none.", names=quoted(unshaped)),
        ),
        (baselines, _("The baseline levels are {levels}.", levels=", ".join(baselines))),
        (
            pooled,
            _(
                "The rarest levels of {names} are pooled as {other}.",
                names=quoted(pooled),
                other=OTHER,
            ),
        ),
        (dates, _("Dates count in years: {names}.", names=quoted(dates))),
        (filled, _("Gaps in {names} are filled with the median.", names=quoted(filled, 12))),
    ]
    return [said for names, said in notes if names]


def about_copies(design: Design) -> list[str]:
    if not design.copies:
        return []
    return [
        ngettext(
            "{n:,} row is a copy of another in every column used. Copies are held out together.",
            "{n:,} rows are copies of others in every column used. Copies are held out together.",
            design.copies,
        )
    ]


def about_model(trial: Trial) -> list[str]:
    """Why the coefficients are not unique, if they are not."""
    terms, m = trial.design.names, trial.design.m
    dependences = trial.problem.fit.dependences
    if trial.problem.ridge:
        return []
    if m <= len(terms):
        return [
            _(
                "With {m:,} rows and {n:,} parameters, many θ fit equally well. The exact fit "
                "shown is the shortest, and says little about other houses.",
                m=m,
                n=len(terms) + 1,
            )
        ]
    groups = trial.design.encoder.groups
    involved = [j for found in dependences if found.sources for j in (found.column, *found.sources)]
    notes = []
    if overlapping := [name for name, at in groups.items() if np.isin(at, involved).any()]:
        notes.append(
            _(
                "{names} overlap exactly, so their coefficients are not unique, though the "
                "predictions are.",
                names=quoted(overlapping, 12),
            )
        )
    if constant := [terms[found.column] for found in dependences if not found.sources]:
        notes.append(_("The same in every row, and so of no use: {names}.", names=quoted(constant)))
    return notes


def about_logarithms(trial: Trial) -> str:
    """What is fitted, and how to read the weightiest θ that is per cent for per cent."""
    design = trial.design
    if not design.spec.log_target:
        return ""
    logged = [name for name in design.spec.features or () if design.spec.shapes.get(name) == LOG]
    said = _(
        "The model fits the logarithm of {names}, so its effects multiply and no estimate falls "
        "below zero. J is measured on that scale.",
        names=quoted([design.target.name, *logged], 4),
    )
    if not (found := elasticity(trial)):
        return said
    values = {"name": found[0], "size": formats.rounded(abs(found[1]), 2)}
    reading = (
        _(
            "In the file's units, θ reads as: 1% more “{name}”, {size}% more “{target}”.",
            target=design.target.name,
            **values,
        )
        if found[1] > 0
        else _(
            "In the file's units, θ reads as: 1% more “{name}”, {size}% less “{target}”.",
            target=design.target.name,
            **values,
        )
    )
    return sentences(said, reading)


def about_saving(trial: Trial) -> str:
    if not (names := exposing_columns(trial)):
        return ""
    return _(
        "One house alone differs from the rest in {names}, so a saved model gives its row away. "
        "Before you share one, pool rare levels or remove that feature.",
        names=quoted(names),
    )


def about_errors(design: Design, assessment: Assessment) -> list[str]:
    notes = [_("Held-out errors are those to expect on a new house."), *about_copies(design)]
    if len(assessment.rows) < design.m:
        notes.append(_("They are measured on a sample of {n:,} rows.", n=len(assessment.rows)))
    return notes


def about_prices(appraiser: Appraiser) -> list[str]:
    """What holds for every estimate that this model gives."""
    if appraiser.model is None:
        return [_("Descent diverged, so there is no model to price with.")]
    notes = []
    if not appraiser.has_converged:
        notes.append(_("Descent has not converged, so these are not the best model's estimates."))
    if appraiser.range is None:
        notes.append(
            _(
                "There are too few rows for a range: it takes {n} with varied prices.",
                n=FEWEST_FOR_RANGE,
            )
        )
    return notes


def about_priced(priced: PricedRows) -> list[str]:
    notes = [*map(str, priced.assumptions), *about_units(priced.columns)]
    notes += [str(column.assumption) for column in priced.columns if column.assumption]
    notes += [
        _(
            "“{name}” is in {unit} here. It is priced as if the training file's were too.",
            name=column.name,
            unit=column.unit,
        )
        for column in priced.new_units
    ]
    return notes + about_formulas(priced.table) if priced.columns else []


def all_notes(trial: Trial, start: Start) -> list[str]:
    return [
        *filter(None, [guess(start)]),
        *filter(None, [about_encoding(trial.design.table)]),
        *assumptions(trial.design),
        *about_reading(trial.design.table),
        *(
            exploring_steps.as_note(step)
            for step in steps(trial.design.table, trial.settings, start.suspects)
        ),
        *about_columns(trial.design, start),
        *filter(None, [about_logarithms(trial)]),
        *about_copies(trial.design),
        *about_model(trial),
    ]


def _left_out(lines: list[int], reason: str) -> str:
    return ngettext(
        "{n:,} line left out ({lines}): {reason}.",
        "{n:,} lines left out ({lines}): {reason}.",
        len(lines),
        lines=formats.listed(map(formats.line, lines), 8),
        reason=reason,
    )
