"""Why scaling matters."""

from functools import partial
from typing import Any

import streamlit as st

from linreg_app.charts.scaling import contour_scene, modes_scene
from linreg_app.fitting.modes import all_modes, default_pair, scaled_mode
from linreg_app.i18n import _
from linreg_app.ui import banner, player, racing, routing, text
from linreg_app.ui.binding import later, remembered
from linreg_app.wording import ranges, results, verdict

workspace = routing.enter()
experiment = banner.experiment_or_stop(workspace)
design, names = experiment.design, results.parameter_names(experiment)

with st.container(gap="xsmall"):
    with st.container(), text.working(_("Working through the rows…")):
        modes = all_modes(experiment)
    shown = [modes["none"], modes[scaled_mode(experiment)]]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        usual = [names[j] for j in default_pair(experiment)]
        across = st.selectbox(
            _("Across"), names, width=200, **remembered("across", usual[0], names)
        )
        others = [name for name in names if name != across]
        up = st.selectbox(
            _("Up"), others, width=200, **remembered("up", usual[usual[1] != across], others)
        )
        text.aside(_("Click either plot to start from there."))
        if experiment.start.any():
            st.button(
                _("Start from zeros"), on_click=later(workspace.change, start=None, seed=None)
            )
    pair = names.index(across), names.index(up)

    def start_at(click: dict[str, Any]) -> None:
        workspace.change(
            start=shown[click["chart"]].start_at(pair, (click["x"], click["y"])), seed=None
        )

    text.aside(ranges.shapes(shown, pair))
    player.play(contour_scene(experiment, shown, pair), "contours", start_at)
    text.aside(ranges.held_fixed(names, pair))

text.table(ranges.before_and_after(experiment, shown[1].name), _("The central 95% of each feature"))
text.aside(ranges.rule_of_thumb(design))

with st.container(gap="xsmall"):
    text.aside(verdict.batch_forecast_line(experiment))
    player.play(
        modes_scene(experiment, list(modes.values())), "modes", partial(racing.act, workspace)
    )

term = st.selectbox(
    _("Feature"), design.terms, width=260, **remembered("formula", design.terms[0], design.terms)
)
text.table(
    ranges.formulas(experiment, design.terms.index(term)),
    _("Each mode's formula for “{name}”", name=term),
)
