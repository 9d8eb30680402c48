"""Learning rates side by side."""

from functools import partial

import streamlit as st

from linreg_app.charts import comparing
from linreg_app.i18n import _
from linreg_app.ui import banner, descent, player, racing, routing, text
from linreg_app.ui.binding import later, remembered
from linreg_app.wording import verdict
from linreg_core import forecast

workspace = routing.enter()
experiment = banner.experiment_or_stop(workspace)
act = partial(racing.act, workspace)
pinned, incomparable = racing.pins_by_units(workspace, experiment)
views = {False: _("Overlay"), True: _("Panels")}

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        series = racing.choose_rates(workspace, experiment)
        descent.stop_rule(workspace)
        in_panels = st.segmented_control(
            _("View"),
            views,
            format_func=views.__getitem__,
            required=True,
            size="large",
            **remembered("panels", False),
        )
    text.aside(verdict.batch_forecast_line(experiment))
    if series or pinned:
        player.play(comparing.race_scene(experiment, series, pinned, bool(in_panels)), "race", act)
    else:
        text.notice(_("Choose a learning rate to race."))

with st.container():
    if incomparable:
        text.notice(
            _("These pinned runs stand apart: their J is from another file, or in other units.")
        )
    for position, group in enumerate(incomparable):
        player.play(comparing.pinned_scene(group), f"pinned-{position}", act)

with st.container():
    if valley := comparing.valley_scene(experiment, series):
        player.play(valley, "valley")
    else:
        text.notice(
            _("No α converges within 10¹⁵ iterations. Scale the features, or use fewer powers."),
            "warning",
        )

searches = workspace.view.get("searches", 0)
st.button(
    _("Find α for me"), type="primary", on_click=later(workspace.view.update, searches=searches + 1)
)
if searches:
    trials = forecast.search(experiment.problem, experiment.start)
    player.play(comparing.search_scene(experiment, trials), f"search-{searches}", act)
    text.notice(verdict.search_result(trials), "good")
