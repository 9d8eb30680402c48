"""The report on a run: the hand-out on its data, with the run's tables below."""

from html import escape

from linreg_lab.experiment.trial import Trial
from linreg_lab.exploring.views import notes
from linreg_lab.exports import code
from linreg_lab.exports.handout import handout
from linreg_lab.model.automatic.starting import Start
from linreg_lab.text import markup
from linreg_lab.text.formats import unmarked
from linreg_lab.text.i18n import _
from linreg_lab.training.views import tables, verdicts


def report(trial: Trial, start: Start) -> bytes:
    body = [
        markup.paragraph(verdicts.forecast_line(trial), "aside"),
        markup.table(tables.settings(trial), _("Settings")),
        markup.table(tables.coefficients(trial), _("Coefficients")),
    ]
    if validation := trial.fit.validation:
        body.append(markup.table(tables.scores(validation), _("Errors at the minimum")))
    if trial.run.status != "diverged":
        body.append(markup.paragraph(tables.formula(trial), "formula"))
    body += [
        markup.bullets(list(map(unmarked, notes.all_notes(trial.fit, trial.settings, start)))),
        markup.paragraph(code.command(trial), "formula"),
    ]
    heading = f"<h2>{escape(_('The run as it was saved'))}</h2>"
    return handout(trial, False, False, heading + "".join(body))
