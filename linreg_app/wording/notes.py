"""What was left out or assumed on the way from the file to the fit."""

from collections import defaultdict

import numpy as np

from linreg_app.fitting.defaults import Defaults
from linreg_app.fitting.design import Design
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.features import OTHER, Category
from linreg_app.fitting.held_out import Assessment
from linreg_app.fitting.pricing import error_range
from linreg_app.i18n import _, ngettext, quoted
from linreg_app.reading.table import Table
from linreg_app.wording.numbers import number
from linreg_core import effects
from linreg_core.validation import FEWEST_FOR_RANGE


def size_line(design: Design) -> str:
    left_out = len(design.table) - design.m
    parts = [
        ngettext("m = {n:,} row", "m = {n:,} rows", design.m),
        ngettext("n = {n:,} feature", "n = {n:,} features", len(design.terms)),
        ngettext("{n:,} row left out for gaps", "{n:,} rows left out for gaps", left_out)
        if left_out
        else _("no rows left out"),
    ]
    if skipped := sum(any(row.cells) for row in design.table.left_out):
        parts[-1:] = parts[-1:] * bool(left_out)
        parts.append(ngettext("{n:,} other line left out", "{n:,} other lines left out", skipped))
    return " · ".join(parts)


def guess(defaults: Defaults) -> str:
    if not defaults.target_is_guess:
        return ""
    return _(
        "The target, “{name}”, is a guess: no column is named like a price.",
        name=defaults.settings.target,
    )


def assumptions(design: Design) -> list[str]:
    """Readings that would make the result a thousandfold wrong if they were: shown everywhere."""
    assumed = [str(column.assumption) for column in design.columns if column.assumption]
    if len(assumed) > 3:
        assumed[2:] = [_("So are {n:,} more columns.", n=len(assumed) - 2)]
    return assumed


def about_reading(table: Table) -> list[str]:
    notes = []
    if len(table.how.sheets) > 1:
        notes.append(
            _(
                "Sheet “{name}” was read, of {names}.",
                name=table.how.sheet,
                names=quoted(table.how.sheets),
            )
        )
    if not table.how.header:
        notes.append(_("The file has no header, so its columns are column_1, column_2, and so on."))
    lines = defaultdict(list)
    for row in table.left_out:
        lines[row.reason].append(row.line)
    return notes + [_left_out(found, str(reason)) for reason, found in lines.items()]


def about_columns(design: Design, defaults: Defaults) -> list[str]:
    notes, counted = [], np.zeros(len(design.table), dtype=bool)
    counted[design.rows] = True
    for column in design.columns:
        if column.gaps and (lost := np.isnan(column.values) & ~counted).any():
            reason = _("a gap in “{name}”", name=column.name)
            notes.append(_left_out(design.table.lines[lost].tolist(), reason))
            counted |= lost
        if column.unit:
            notes.append(_("“{name}” is in {unit}.", name=column.name, unit=column.unit))
    notes += about_features(design)
    used = {column.name for column in design.columns}
    by_reason = defaultdict(list)
    for name, why in defaults.passed_over.items():
        if name not in used:
            by_reason[str(why)].append(name)
    return notes + [
        _("Not preselected: {names} ({reason}).", names=quoted(names, 12), reason=reason)
        for reason, names in by_reason.items()
    ]


def about_features(design: Design) -> list[str]:
    """How the chosen columns became model columns."""
    notes = []
    for feature in design.features:
        name = feature.column.name
        if isinstance(feature, Category):
            notes.append(
                _("The baseline of “{name}” is “{level}”.", name=name, level=feature.labels[0])
            )
            if feature.pooled:
                notes.append(
                    _(
                        "Its {n:,} rarest levels are pooled as {other}.",
                        n=feature.pooled,
                        other=OTHER,
                    )
                )
        elif feature.column.kind == "date":
            notes.append(_("“{name}” is used as a number of years.", name=name))
        if not isinstance(feature, Category) and feature.fill is not None and feature.column.gaps:
            notes.append(
                _(
                    "Gaps in “{name}” are filled with its median, {value}.",
                    name=name,
                    value=number(feature.fill),
                )
            )
    return notes


def about_model(experiment: Experiment) -> list[str]:
    """Why the coefficients are not unique, if they are not."""
    terms, m = experiment.design.terms, experiment.design.m
    dependences = experiment.problem.fit.dependences
    if m <= len(terms):
        return [
            _(
                "With {m:,} rows and {n:,} parameters, many θ fit equally well. The exact fit "
                "shown is the shortest, and says little about other houses.",
                m=m,
                n=len(terms) + 1,
            )
        ]
    notes = [
        _(
            "“{name}” is determined exactly by {names}, so their coefficients are not unique, "
            "though the predictions are.",
            name=terms[found.column],
            names=quoted(terms[j] for j in found.sources),
        )
        for found in dependences
        if found.sources
    ][:8]
    if constant := [terms[found.column] for found in dependences if not found.sources]:
        notes.append(_("The same in every row, and so of no use: {names}.", names=quoted(constant)))
    return notes


def about_signs(experiment: Experiment) -> list[str]:
    """Coefficients whose sign goes against the feature's own correlation with the target."""
    design, problem = experiment.design, experiment.problem
    alone = {span.start for span in design.spans if span.stop - span.start == 1}
    notes = []
    for found in effects.reversals(problem.exact, problem.data):
        agrees = experiment.model.coefficients[found.column] * found.with_target < 0
        if found.column in alone and agrees:
            values = {
                "name": design.terms[found.column],
                "partner": design.terms[found.partner],
                "target": design.target.name,
                "r": number(found.with_target, 2),
                "r_partner": number(found.with_partner, 2),
            }
            notes.append(
                _(
                    "Alone, more “{name}” goes with a higher “{target}” (r = {r}), yet its "
                    "coefficient is negative. It is correlated with “{partner}” (r = {r_partner}), "
                    "which takes the credit: at the same “{partner}”, more “{name}” means less.",
                    **values,
                )
                if found.with_target > 0
                else _(
                    "Alone, more “{name}” goes with a lower “{target}” (r = {r}), yet its "
                    "coefficient is positive. It is correlated with “{partner}” (r = {r_partner}), "
                    "which takes the blame: at the same “{partner}”, more “{name}” means more.",
                    **values,
                )
            )
    return notes


def about_errors(design: Design, assessment: Assessment) -> list[str]:
    notes = [_("Held-out errors are those to expect on a new house.")]
    errors = np.abs(assessment.out_of_fold - assessment.actual)
    worst = int(errors.argmax())
    share = 1 / np.square(errors / errors[worst]).sum() if errors[worst] else 0.0
    if share > 0.25 and design.m >= 40:
        line = design.table.lines[design.rows[worst]]
        notes.append(
            _(
                "Line {line} alone makes {share:.0%} of the held-out squared error, so trust the "
                "MAE more than the RMSE and R².",
                line=line,
                share=share,
            )
        )
    return notes


def about_prices(experiment: Experiment) -> list[str]:
    """What holds for every estimate that this model gives."""
    if experiment.run.status == "diverged":
        return [_("Descent diverged, so there is no model to price with.")]
    notes = []
    if experiment.run.status == "descending":
        notes.append(_("Descent has not converged, so these are not the best model's estimates."))
    if error_range(experiment) is None:
        notes.append(
            _(
                "There are too few rows for a range: it takes {n} with varied prices.",
                n=FEWEST_FOR_RANGE,
            )
        )
    return notes


def all_notes(experiment: Experiment, defaults: Defaults) -> list[str]:
    return [
        *filter(None, [guess(defaults)]),
        *assumptions(experiment.design),
        *about_reading(experiment.design.table),
        *about_columns(experiment.design, defaults),
        *about_model(experiment),
    ]


def _left_out(lines: list[int], reason: str) -> str:
    listed = ", ".join(map(str, lines[:8])) + ", …" * (len(lines) > 8)
    return ngettext(
        "{n:,} line left out ({lines}): {reason}.",
        "{n:,} lines left out ({lines}): {reason}.",
        len(lines),
        lines=listed,
        reason=reason,
    )
