"""Is the model any good, how to make it better, and what it says."""

from functools import partial

import streamlit as st

from linreg_lab.explaining.widgets import controls, sections
from linreg_lab.i18n import _
from linreg_lab.shell import banner, routing
from linreg_lab.shell.binding import wait_for
from linreg_lab.training.widgets.controls import ask_for_answer

workspace = routing.enter()
trial = banner.trial_or_stop(workspace)
if workspace.hides_answer:
    ask_for_answer(workspace)
    if workspace.desk.view.section == "overfitting":
        sections.error_against_ridge(workspace, trial)
    raise routing.NothingMore

with st.container(gap="xsmall"):
    measure = partial(workspace.desk.history.validation, trial)
    validation = wait_for(measure, _("Measuring errors on held-out rows…"))
    saving = controls.verdict_row(workspace, trial, validation)
    kinds = st.container(key="kinds")  # filled last, as it takes the longest
sections.show(workspace, trial, validation)
with kinds:
    controls.improvement(workspace, trial)
controls.save_button(trial, saving)
