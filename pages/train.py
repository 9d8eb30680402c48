"""Watch J(θ) fall."""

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
from linreg_lab.ui.binding import NothingMore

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
    elements.aside(verdicts.forecast_line(trial))
    elements.table(tables.coefficients(trial), _("θ at the end of the run"))
    if trial.run.status != "diverged":
        elements.formula(tables.formula(trial))
    if trial.run.ending == "converged":
        elements.aside(
            _(
                "Descent stops once its predictions are within 0.01% of a standard deviation of "
                "the minimum's. The formula, prices and exports then use the minimum itself."
            )
        )
    elements.bullets(remarks.about_model(trial.fit))
st.markdown(_("**The update rule**, for every j at once"))
with st.container(horizontal=True, gap="large", vertical_alignment="center"):
    for equation in mathematics_of(trial):
        st.latex(equation, width="content")
elements.aside(_("The newer course writes b for θ₀, and w for the rest of θ."))

exports_widgets.of_the_run(session, trial)
exports_widgets.show_code(trial)
