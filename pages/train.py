"""Watch J(θ) fall."""

import streamlit as st

from linreg_lab.i18n import _
from linreg_lab.shell import banner, routing, text
from linreg_lab.ui import check_form, model_controls, run_controls, takeaway, training_stage
from linreg_lab.views import notes, results, verdicts
from linreg_lab.views.mathematics import mathematics_of

workspace = routing.enter()
with st.container(gap="xsmall"):
    banner.welcome(workspace)
    trial = banner.trial_or_stop(workspace)
    with st.container(horizontal=True, gap="xsmall", key="controls"):
        run_controls.alpha(trial)
        run_controls.method(workspace)
        run_controls.stop_rule(workspace, is_in_line=True)
        run_controls.advanced(workspace, trial)
    run_controls.verdict_row(workspace, trial)
    training_stage.play(workspace, trial)
    model_controls.logarithms(workspace, trial)

check_form.show(workspace, trial)
with st.container():
    if not workspace.hides_answer:
        text.aside(verdicts.forecast_line(trial))
    text.table(results.coefficients(trial), _("θ at the end of the run"))
    if trial.run.status != "diverged":
        text.formula(results.formula(trial))
    if trial.run.ending == "converged":
        text.aside(
            _(
                "Descent stops once its predictions are within 0.01% of a standard deviation of "
                "the minimum's. The formula, prices and exports then use the minimum itself."
            )
        )
    text.bullets(notes.about_model(trial))
st.markdown(_("**The update rule**, for every j at once"))
with st.container(horizontal=True, gap="large", vertical_alignment="center"):
    for equation in mathematics_of(trial):
        st.latex(equation, width="content")
text.aside(_("The newer course writes b for θ₀, and w for the rest of θ."))

takeaway.downloads(workspace, trial)
takeaway.show_code(trial)
