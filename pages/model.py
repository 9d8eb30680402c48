"""Is the model any good, how to make it better, and what it says."""

from functools import partial

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.explaining.history import measured
from linreg_lab.explaining.widgets import controls, sections
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.text.i18n import _
from linreg_lab.training.widgets.controls import ask_for_answer
from linreg_lab.ui.binding import NothingMore, wait_for

session = routing.enter()
trial = banner.trial_or_stop(session)
if session.hides_answer:
    ask_for_answer(session)
    if session.view.section == "overfitting":
        sections.error_against_ridge(session, trial)
    raise NothingMore

top = st.container(gap="xsmall")  # filled after the first chart, as a large model takes a while
beside = sections.first_chart(session, trial)
with top:
    measure = partial(measured, session.experiment, trial.fit)
    validation = wait_for(measure, _("Measuring the error by cross-validation…"))
    saving = controls.verdict_row(session, trial, validation)
    kinds = st.container(key="kinds")  # filled last, as it takes the longest
    if validation:
        sections.choose(session)
sections.show(session, trial, validation, beside)
with kinds:
    controls.improvement(session, trial)
controls.save_button(trial, saving)
with saving:
    exports_widgets.report_button(session, trial)
