"""Price houses, and see how far the model can be trusted."""

import streamlit as st

from linreg_app.charts.quality import contributions_scene, quality_scene
from linreg_app.fitting.held_out import FEWEST_ROWS, assess
from linreg_app.i18n import _
from linreg_app.ui import banner, descent, player, pricing, routing, text
from linreg_app.wording import notes, results, verdict

workspace = routing.enter()
experiment = banner.experiment_or_stop(workspace)

with st.container(gap="xsmall"):
    with text.working(_("Measuring errors on held-out rows…")) as progress:
        assessment = assess(experiment, progress)
    text.aside(verdict.forecast_line(experiment))
    if experiment.run.status != "converged":
        descent.verdict_row(workspace, experiment)
    for note in notes.about_prices(experiment):
        text.notice(note, "warning")
if experiment.run.status == "diverged":
    st.stop()

form, answer = st.columns(2, gap="medium")
with form:
    st.subheader(_("One house"), anchor=False)
    house = pricing.house_form(workspace, experiment)
with answer:
    if pricing.estimate(experiment, house):
        player.play(contributions_scene(experiment, house), "contributions")

st.subheader(_("Is the model any good?"), anchor=False)
with st.container():
    if assessment:
        errors, worst = st.columns(2, gap="medium")
        with errors:
            text.table(results.scores(assessment), _("Errors"))
            text.bullets(
                notes.about_errors(experiment.design, assessment) + notes.about_signs(experiment)
            )
        with worst:
            text.table(results.worst_rows(experiment, assessment), _("The worst-fitted rows"))
        player.play(quality_scene(experiment, assessment), "quality")
    else:
        text.notice(
            _("Holding rows out takes at least {n} of them, with varied prices.", n=FEWEST_ROWS)
        )

text.bullets(notes.about_model(experiment))

st.subheader(_("Many houses"), anchor=False)
pricing.many_houses(workspace, experiment)
