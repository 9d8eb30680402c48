"""Value one house, or a file of them."""

from functools import partial

import streamlit as st

from linreg_lab.i18n import _
from linreg_lab.shell import banner, routing, text
from linreg_lab.shell.binding import wait_for
from linreg_lab.training.widgets import controls
from linreg_lab.valuing.views.estimates import about_prices
from linreg_lab.valuing.widgets import many, one

workspace = routing.enter()
trial = None if workspace.saved else banner.trial_or_stop(workspace)
controls.stop_if_hidden(workspace)

with st.container(gap="xsmall"):
    if workspace.saved:
        banner.saved_model(workspace, workspace.saved[0])
        appraiser = workspace.saved[1]
    elif trial:
        appraiser = wait_for(
            partial(getattr, trial, "appraiser"), _("Measuring errors on held-out rows…")
        )
        if trial.run.status != "converged" or workspace.is_as_set:
            controls.verdict_row(workspace, trial)
    for note in () if workspace.is_as_set and appraiser.model else about_prices(appraiser):
        text.notice(note, "warning")
if appraiser.model is None:
    raise routing.NothingMore

design = trial.design if trial else None
valuation = one.valuation_of(workspace, appraiser, design)
form, answer = st.columns(2, gap="medium")
with form, st.container(gap="xsmall"):
    st.subheader(_("One house"), anchor=False)
    one.form(workspace, valuation)
with answer:
    one.price(workspace, valuation)
with st.container(gap="xsmall"):
    one.evidence(workspace, valuation)

st.subheader(_("Many houses"), anchor=False)
many.many_houses(workspace, appraiser, design)
