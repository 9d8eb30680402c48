"""Price one house, or a file of them."""

from functools import partial

import streamlit as st

from linreg_lab.i18n import _
from linreg_lab.shell import banner, routing, stage, text
from linreg_lab.shell.binding import wait_for
from linreg_lab.training.widgets import controls
from linreg_lab.valuing import widgets
from linreg_lab.valuing.views.chart import contributions_scene
from linreg_lab.valuing.views.estimates import about_prices

workspace = routing.enter()
trial = None if workspace.saved else banner.trial_or_stop(workspace)

with st.container(gap="xsmall"):
    if workspace.saved:
        banner.saved_model(workspace, workspace.saved[0])
        appraiser = workspace.saved[1]
    elif trial:
        appraiser = wait_for(
            partial(getattr, trial, "appraiser"), _("Measuring errors on held-out rows…")
        )
        if trial.run.status != "converged":
            controls.verdict_row(workspace, trial)
    for note in about_prices(appraiser):
        text.notice(note, "warning")
if appraiser.model is None:
    raise routing.NothingMore

form, answer = st.columns(2, gap="medium")
with form:
    st.subheader(_("One house"), anchor=False)
    house = widgets.house_form(workspace.desk, appraiser, trial.fit if trial else None)
with answer:
    if widgets.estimate(workspace, appraiser, house):
        stage.play(contributions_scene(appraiser, house), "contributions")

st.subheader(_("Many houses"), anchor=False)
widgets.many_houses(workspace, appraiser, trial.design if trial else None)
