"""Watch J(θ) fall."""

import streamlit as st

from linreg_app.charts import markup
from linreg_app.charts.training import for_lesson, training_scene
from linreg_app.i18n import _
from linreg_app.ui import banner, descent, player, routing, takeaway, text
from linreg_app.wording import notes, results, verdict

workspace = routing.enter()
experiment = banner.experiment_or_stop(workspace)

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        descent.alpha(workspace, experiment)
        descent.stop_rule(workspace)
        with_held_out = descent.advanced(workspace, experiment)
    text.aside(verdict.forecast_line(experiment))
    descent.verdict_row(workspace, experiment)
    with st.container(gap="xsmall"), text.working(_("Working through the rows…")) as progress:
        scene = training_scene(experiment, workspace.ghost_for(experiment), with_held_out, progress)
    player.play(
        for_lesson(scene, experiment, workspace.lesson) if workspace.lesson else scene, "train"
    )

table, mathematics = st.columns([3, 2], gap="medium")
with table:
    text.table(results.coefficients(experiment), _("θ at the end of the run"))
    if experiment.run.status != "diverged":
        st.html(markup.paragraph(results.formula(experiment), "formula"))
    if experiment.run.ending == "converged":
        text.aside(
            _(
                "The run stops when its predictions are within 0.01% of a standard deviation of "
                "the normal equation's. More iterations bring θ closer still."
            )
        )
    text.bullets(notes.about_model(experiment))
with mathematics, st.container(gap=None):
    st.markdown(_("**The update rule**, for every j at once"))
    st.latex(
        r"\theta_j := \theta_j - "
        r"\alpha\,\frac{1}{m}\sum_{i=1}^{m}\big(h_\theta(x^{(i)})-y^{(i)}\big)\,x_j^{(i)}"
    )
    st.latex(r"J(\theta)=\frac{1}{2m}\sum_{i=1}^{m}\big(h_\theta(x^{(i)})-y^{(i)}\big)^2")
    st.latex(r"h_\theta(x)=\theta^{\mathsf T}x,\quad x_0=1")

takeaway.downloads(workspace, experiment)
takeaway.show_code(experiment)
