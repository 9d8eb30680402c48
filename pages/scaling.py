"""Why scaling matters."""

from functools import partial

import streamlit as st

from linreg_lab.comparing import race, widgets
from linreg_lab.i18n import _
from linreg_lab.player.scene import Event, Pick
from linreg_lab.scaling.views import ranges, scenes
from linreg_lab.shell import banner, host, routing, stage, text
from linreg_lab.shell.binding import bound, wait_for
from linreg_lab.training import plane
from linreg_lab.training.views import tables
from linreg_lab.training.widgets import controls

workspace = routing.enter()
trial = banner.trial_or_stop(workspace)
desk, design, names = workspace.desk, trial.design, tables.parameter_names(trial)
pair = plane.plotted_pair(trial, desk.view)


def choose_axes() -> None:
    across = bound(
        "across",
        names[pair[0]],
        lambda name: workspace.show(across=names.index(name), up=pair[1]),
    )
    st.selectbox(_("Across"), names, **across)
    up = bound(
        "up",
        names[pair[1]],
        lambda name: workspace.show(across=pair[0], up=names.index(name)),
    )
    st.selectbox(_("Up"), [name for name in names if name != names[pair[0]]], **up)


def start_at(click: Event) -> None:
    if isinstance(click, Pick):
        workspace.change(
            start=plane.start_at(shown[click.chart], pair, (click.x, click.y)), seed=None
        )


with st.container(gap="xsmall"):
    shown = wait_for(partial(desk.contours.get, trial, partial(plane.unscaled_and_scaled, trial)))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with host.door(_("Choose the axes"), "axes") as is_open:
            if is_open:
                choose_axes()
        text.aside(_("Click either plot to start from there."))
        if not trial.settings.descent.starts_at_zero:
            controls.zeros_button(workspace)
    if workspace.hides_answer:
        controls.ask_for_answer(workspace)
    else:
        text.aside(scenes.shapes(shown, pair))
    stage.play(scenes.contour_scene(shown, pair, workspace.hides_answer), "contours", start_at)
    text.aside(scenes.held_fixed(names, pair))
    if trial.settings.descent.method != "plain":
        text.aside(_("This page uses plain descent, whatever the method."))

if workspace.hides_answer:
    raise routing.NothingMore

scaled = shown[1].problem.scaling.mode
text.table(ranges.before_and_after(trial, scaled), _("The central 95% of each feature"))
text.aside(ranges.rule_of_thumb(design))

with st.container():
    modes = wait_for(partial(desk.scalings.get, trial, partial(race.of_scalings, trial)))
    stage.play(scenes.modes_scene(modes), "modes", partial(widgets.act, workspace))

column = desk.formula_column if desk.formula_column in design.names else design.names[0]
choice = bound("formula", column, partial(setattr, desk, "formula_column"))
st.selectbox(_("Feature"), design.names, width=260, **choice)
text.table(
    ranges.formulas(trial, design.names.index(column)),
    _("Each mode's formula for “{name}”", name=column),
)
