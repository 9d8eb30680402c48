"""Why scaling matters."""

from functools import partial

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.comparing import widgets
from linreg_lab.player.scene import Event, Pick
from linreg_lab.scaling import trials
from linreg_lab.scaling import widgets as scaling_widgets
from linreg_lab.scaling.views import ranges, scenes
from linreg_lab.text.i18n import _
from linreg_lab.training import plane
from linreg_lab.training.views import tables
from linreg_lab.training.widgets import controls
from linreg_lab.ui import elements, host, stage
from linreg_lab.ui.binding import NothingMore, bound, later, wait_for

session = routing.enter()
trial = banner.trial_or_stop(session)
design, names = trial.design, tables.parameter_names(trial)
pair = plane.plotted_pair(trial, session.view)


def choose_axes() -> None:
    across = bound(
        "across",
        names[pair[0]],
        lambda name: session.show(across=names.index(name), up=pair[1]),
    )
    st.selectbox(_("Across"), names, **across)
    up = bound(
        "up",
        names[pair[1]],
        lambda name: session.show(across=pair[0], up=names.index(name)),
    )
    st.selectbox(_("Up"), [name for name in names if name != names[pair[0]]], **up)


def start_at(click: Event) -> None:
    if isinstance(click, Pick):
        session.change(
            start=plane.start_at(shown[click.chart], pair, (click.x, click.y)), seed=None
        )


with st.container(gap="xsmall"):
    shown = wait_for(partial(trials.unscaled_and_scaled, trial.usual))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with host.popover(_("Choose the axes"), "axes") as is_open:
            if is_open:
                choose_axes()
        elements.aside(_("Click either plot to start from there."))
        if not trial.settings.descent.starts_at_zero:
            controls.zeros_button(session)
    if session.hides_answer:
        controls.ask_for_answer(session)
    else:
        elements.aside(scenes.shapes(shown, pair))
    stage.play(scenes.contour_scene(shown, pair, session.hides_answer), "contours", start_at)
    elements.aside(scenes.held_fixed(names, pair))
    if trial.settings.descent.method != "plain":
        elements.aside(_("This page uses plain descent, whatever the method."))

if session.hides_answer:
    raise NothingMore

scaled = shown[1].problem.scaling.mode
elements.table(
    ranges.before_and_after(trial, scaled),
    _("The range of each feature, without its lowest and highest 2.5%"),
)
elements.aside(ranges.rule_of_thumb(design))

st.button(_("Compare all the scalings"), on_click=later(widgets.open_grid, session))

scaling_widgets.formulas(session, trial)
