"""What a user should know of a fitted model, in sentences."""

import numpy as np

from linreg_lab.explaining.drivers import elasticity
from linreg_lab.model.design import Design
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.exposure import exposed_rows
from linreg_lab.model.terms.logarithms import LOG
from linreg_lab.model.validation import Validation
from linreg_lab.text import formats
from linreg_lab.text.i18n import _, ngettext, quoted, sentences


def about_copies(design: Design) -> list[str]:
    if not design.copies:
        return []
    return [
        ngettext(
            "{n:,} row is a copy of another. Copies are held out together.",
            "{n:,} rows are copies of others. Copies are held out together.",
            design.copies,
        )
    ]


def about_model(fit: FittedModel) -> list[str]:
    """Why the coefficients are not unique, if they are not."""
    terms, m = fit.design.names, fit.problem.data.m
    dependences = fit.problem.fit.dependences
    if fit.problem.is_penalised:
        return []
    if m <= len(terms):
        return [
            _(
                "With {m:,} rows and {n:,} parameters, many θ fit equally well. The smallest "
                "is shown, and it says little about other houses.",
                m=m,
                n=len(terms) + 1,
            )
        ]
    groups = fit.design.encoder.groups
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


def about_logarithms(fit: FittedModel) -> str:
    """What is fitted, and how to read the most important θ that is per cent for per cent."""
    design = fit.design
    if not design.spec.log_target:
        return ""
    logged = [name for name in design.spec.features or () if design.spec.shapes.get(name) == LOG]
    said = _(
        "The model takes logarithms of {names}, so J is measured on that scale. Each "
        "feature then changes the price by a percentage.",
        names=quoted([design.target.name, *logged], 4),
    )
    if not (found := elasticity(fit)):
        return said
    values = {"name": found[0], "size": formats.rounded(abs(found[1]), 2)}
    reading = (
        _(
            "For example, 1% more “{name}” goes with {size}% more “{target}”.",
            target=design.target.name,
            **values,
        )
        if found[1] > 0
        else _(
            "For example, 1% more “{name}” goes with {size}% less “{target}”.",
            target=design.target.name,
            **values,
        )
    )
    return sentences(said, reading)


def about_penalties(fit: FittedModel) -> str:
    if not (tuning := fit.design.tuning):
        return ""
    return _(
        "An improved model learns its own penalties, so there is no λ to choose. They"
        " make its {n:,} terms only as flexible as about {free:,.0f} unpenalised "
        "ones.",
        n=len(fit.design.names),
        free=tuning.evidence.freedom,
    )


def about_saving(fit: FittedModel) -> str:
    if not len(exposed_rows(fit)):
        return ""
    return _(
        "The model fits some sales exactly, because no other house is like them. A saved model "
        "would give those away, so it is fitted without them. Lines: {lines}.",
        lines=formats.listed(map(str, fit.design.table.lines[exposed_rows(fit)]), 12),
    )


def about_errors(design: Design, validation: Validation) -> list[str]:
    notes = about_copies(design)
    if dropped := design.spec.dropped_lines:
        lines = formats.listed(map(formats.line, dropped), 20)
        notes.append(_("Lines left out: {lines}. Click one to put it back.", lines=lines))
    if len(validation.rows) < design.m:
        notes.append(
            _("The errors are measured on a sample of {n:,} rows.", n=len(validation.rows))
        )
    return notes
