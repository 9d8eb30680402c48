"""Watch J(θ) fall."""

from functools import partial

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.checking import widgets
from linreg_lab.comparing import widgets as comparing_widgets
from linreg_lab.explaining.views import remarks
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.lessons.views.by_hand import hand_scene
from linreg_lab.text.i18n import _
from linreg_lab.training.views import tables, verdicts
from linreg_lab.training.views.mathematics import mathematics_of
from linreg_lab.training.widgets import controls as training_controls
from linreg_lab.training.widgets import player
from linreg_lab.ui import elements, stage
from linreg_lab.ui.binding import NothingMore, wait_for

session = routing.enter()


def more() -> None:
    training_controls.for_train(session)
    comparing_widgets.pin_button(session, trial)


with st.container(gap="xsmall"):
    banner.welcome(session)
    trial = banner.trial_or_stop(session)
    if session.lesson and session.lesson[0].by_hand:
        stage.play(hand_scene(session.lesson[0]), "hand")
        raise NothingMore
    beside_verdict = training_controls.verdict_row(session, trial, more)
    player.play(session, trial)
    training_controls.offer_cure(session, trial, beside_verdict)
    elements.aside(remarks.about_logarithms(trial.fit))
if session.hides_answer:
    raise NothingMore

widgets.show(session, trial)
with st.container():
    if split := wait_for(partial(tables.split_scores, trial.fit)):
        elements.table(split, _("Errors at the minimum"))
        elements.aside(str(tables.ABOUT_SCORES))
    elements.aside(verdicts.forecast_line(trial))
    elements.table(tables.coefficients(trial), _("Descent beside the normal equation"))
    elements.aside(tables.about_the_difference(trial))
    if trial.run.status != "diverged":
        elements.formula(tables.formula(trial))
    elements.bullets(remarks.about_model(trial.fit))
st.markdown(_("**The update rule**, for every j at once"))
with st.container(horizontal=True, gap="large", vertical_alignment="center"):
    for equation in mathematics_of(trial):
        st.latex(equation, width="content")
elements.aside(_("Some courses call θ₀ the bias, b, and the other θ the weights, w."))

exports_widgets.of_the_run(session, trial)
exports_widgets.show_code(trial)
