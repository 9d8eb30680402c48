"""Value one house, or a file of them."""

from functools import partial

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.text.i18n import _
from linreg_lab.training.widgets import controls
from linreg_lab.ui import elements
from linreg_lab.ui.binding import NothingMore, wait_for
from linreg_lab.valuing.views.estimates import about_prices
from linreg_lab.valuing.widgets import many, one

session = routing.enter()
trial = None if session.saved else banner.trial_or_stop(session)
controls.stop_if_hidden(session)

with st.container(gap="xsmall"):
    if session.saved:
        banner.saved_model(session, session.saved[0])
        predictor = session.saved[1]
    elif trial:
        predictor = wait_for(
            partial(getattr, trial, "predictor"), _("Measuring the error by cross-validation…")
        )
        if trial.run.status != "converged" or session.is_as_set:
            controls.verdict_row(session, trial)
    for note in () if session.is_as_set and predictor.model else about_prices(predictor):
        elements.notice(note, "warning")
if predictor.model is None:
    raise NothingMore

design = trial.design if trial else None
valuation = one.valuation_of(session, predictor, design)
form, answer = st.columns(2, gap="medium")
with form, st.container(gap="xsmall"):
    st.subheader(_("One house"), anchor=False)
    one.form(session, valuation)
with answer:
    one.price(session, valuation)
with st.container(gap="xsmall"):
    one.evidence(session, valuation)

st.subheader(_("Many houses"), anchor=False)
many.many_houses(session, predictor, design)
