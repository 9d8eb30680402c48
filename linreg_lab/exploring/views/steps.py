"""Cleaning steps in words."""

import shlex

from linreg_lab.experiment import parameters
from linreg_lab.experiment.settings import Settings
from linreg_lab.exploring.cleaning import Step
from linreg_lab.model.filters import rule
from linreg_lab.text.formats import line, listed, number
from linreg_lab.text.i18n import _, sentences


def describe(step: Step) -> str:
    name, lines = step.column, listed(map(line, step.lines), 12)
    values = listed((number(value, 9).replace(",", "") for value in step.values), 12)
    match step.kind, step.is_applied:
        case "placeholders", True:
            return _(
                "In “{name}”, these values look like placeholders or typing errors, and are "
                "treated as missing: {values}.",
                name=name,
                values=values,
            )
        case "placeholders", False:
            return _(
                "In “{name}”, these values look like placeholders or typing errors: {values}.",
                name=name,
                values=values,
            )
        case "nominal", True:
            return _(
                "Nominal prices are left out: “{name}” must be {rule}. Rows: {n:,}.",
                name=name,
                rule=rule(step.filters),
                n=step.rows,
            )
        case "nominal", False:
            return _(
                "“{name}” holds what look like nominal prices. Rows: {n:,}.", name=name, n=step.rows
            )
        case "filter", True:
            return _(
                "Only houses with “{name}” {rule} are fitted. Rows left out: {n:,}.",
                name=name,
                rule=rule(step.filters),
                n=step.rows,
            )
        case "wild lines", True:
            return _(
                "These lines are left out as outliers, since their “{name}” is many times too"
                " high or too low for such a house: {lines}.",
                name=name,
                lines=lines,
            )
        case "shared", True:
            return _(
                "Lines left out, as each repeats the price of several houses sold together: "
                "{lines}.",
                lines=lines,
            )
        case "shared", False:
            return _(
                "Lines that seem to repeat the price of several houses sold together: {lines}.",
                lines=lines,
            )
        case "wild lines", False:
            return _(
                "These lines look like outliers, since their “{name}” is many times too high "
                "or too low for such a house: {lines}.",
                name=name,
                lines=lines,
            )
    return _("Lines left out by their numbers: {lines}.", lines=lines)


def as_note(step: Step) -> str:
    """Describe a cleaning step, with the option that would apply it, if it is not applied."""
    if step.is_applied:
        return describe(step)
    own = {"gaps": {step.column: step.values}} if step.values else {"filters": step.filters}
    texts = parameters.to_texts(Settings().changed(**(step.toggle if step.lines else own)))
    options = [f"--{name}={text}" for name, given in texts.items() for text in given]
    return sentences(describe(step), _("To clean that, add {option}", option=shlex.join(options)))
