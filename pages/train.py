"""Watch J(θ) fall."""

import streamlit as st

from linreg_lab.checking import widgets
from linreg_lab.explaining.views import remarks
from linreg_lab.explaining.widgets import controls
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.i18n import _
from linreg_lab.lessons.views.by_hand import hand_scene
from linreg_lab.shell import banner, routing, stage, text
from linreg_lab.training.views import tables, verdicts
from linreg_lab.training.views.mathematics import mathematics_of
from linreg_lab.training.widgets import controls as training_controls
from linreg_lab.training.widgets import player

workspace = routing.enter()
with st.container(gap="xsmall"):
    banner.welcome(workspace)
    trial = banner.trial_or_stop(workspace)
    if workspace.lesson and workspace.lesson[0].by_hand:
        stage.play(hand_scene(workspace.lesson[0]), "hand")
        raise routing.NothingMore
    training_controls.verdict_row(workspace, trial, has_door=True)
    player.play(workspace, trial)
    controls.logarithms(workspace, trial)
if workspace.hides_answer:
    raise routing.NothingMore

widgets.show(workspace, trial)
with st.container():
    text.aside(verdicts.forecast_line(trial))
    text.table(tables.coefficients(trial), _("θ at the end of the run"))
    if trial.run.status != "diverged":
        text.formula(tables.formula(trial))
    if trial.run.ending == "converged":
        text.aside(
            _(
                "Descent stops once its predictions are within 0.01% of a standard deviation of "
                "the minimum's. The formula, prices and exports then use the minimum itself."
            )
        )
    text.bullets(remarks.about_model(trial.fit))
st.markdown(_("**The update rule**, for every j at once"))
with st.container(horizontal=True, gap="large", vertical_alignment="center"):
    for equation in mathematics_of(trial):
        st.latex(equation, width="content")
text.aside(_("The newer course writes b for θ₀, and w for the rest of θ."))

exports_widgets.downloads(workspace, trial)
exports_widgets.show_code(trial)
