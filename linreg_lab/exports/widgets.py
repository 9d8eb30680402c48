"""Downloads, and the code that reproduces the run."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from linreg_core import DataError
from linreg_lab.experiment.trial import Trial
from linreg_lab.exports import code, handout, tables
from linreg_lab.exports.report import LOCAL_ADDRESS, report
from linreg_lab.text import spreadsheets
from linreg_lab.text.i18n import _
from linreg_lab.ui import downloads, elements
from linreg_lab.ui.binding import bound, wait_for
from linreg_lab.ui.downloads import download, table
from linreg_lab.ui.session import Session

SLOW_LOOP = 10**7  # iterations


def report_button(session: Session, trial: Trial) -> None:
    address, is_upload = st.context.url or LOCAL_ADDRESS, session.own is not None
    download(
        _("Report"),
        f"{Path(session.experiment.name).stem} report.html",
        partial(report, trial, session.experiment, session.view.rates, address, is_upload),
        _("One file to send or print: a page on the price, and then the experiment."),
    )


def of_the_run(session: Session, trial: Trial) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        report_button(session, trial)
        history = partial(tables.history, trial)
        download(_("J history"), "history.csv", lambda: spreadsheets.to_csv(history()))
        table(_("Coefficients"), "coefficients", partial(tables.coefficients, trial))


def show_code(trial: Trial) -> None:
    section = st.expander(_("Show me the code"), key="code", on_change="rerun")
    if not section.open:  # highlighting it would hold up every new curve
        return
    with section:
        script = code.script(trial)
        elements.aside(
            _("This script and the table that it reads reproduce the run above, with numpy alone.")
        )
        if trial.run.iterations > SLOW_LOOP:
            elements.notice(
                _(
                    "A literal loop of {n:,} steps is very slow. The command below is not.",
                    n=trial.run.iterations,
                ),
                "warning",
            )
        with st.container(horizontal=True, gap="xsmall"):
            download(code.SCRIPT_NAME, code.SCRIPT_NAME, lambda: script)
            download(
                _("{name}, with every row", name=code.TABLE_NAME),
                code.TABLE_NAME,
                partial(tables.prepared_table, trial),
            )
        elements.code(script, "python")
        elements.aside(_("The same from the command line:"))
        elements.code(code.command(trial), "bash")


def for_teachers(session: Session) -> None:
    hides, experiment = session.hides_answers, session.experiment
    with st.container(gap="xsmall"):
        st.caption(_("For teachers"))
        st.checkbox(
            _("Hide the answers"),
            help=_("The verdict and the forecast wait until asked for, so that a class can guess."),
            **bound("hide", hides, session.hide_answers),
        )
        elements.aside(_("A hand-out is one file that works offline, without Python."))
        downloads.download(
            _("Hand-out of the lessons"), "lessons.html", partial(handout.lessons_handout, hides)
        )
        with suppress(DataError):  # the page says why there is no run
            trial = wait_for(experiment.trial)
            downloads.download(
                _("Hand-out with this data's rows"),
                "handout.html",
                partial(handout.handout, trial, hides, session.is_the_courses),
            )
