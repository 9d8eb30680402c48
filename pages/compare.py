"""Learning rates, or methods, side by side."""

from functools import partial

import streamlit as st

from linreg_lab.comparing import race, widgets
from linreg_lab.comparing.views import scenes
from linreg_lab.comparing.views.valley import valley_scene
from linreg_lab.i18n import _, language
from linreg_lab.shell import banner, routing, stage, text
from linreg_lab.shell.binding import wait_for
from linreg_lab.training.views import verdicts
from linreg_lab.training.views.methods import method_label
from linreg_lab.training.widgets import controls

workspace = routing.enter()
trial = banner.trial_or_stop(workspace)
desk, whole, act = workspace.desk, race.on_all_rows(trial), partial(widgets.act, workspace)

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center"):
        what = widgets.choose_race(workspace)
        if what == "rates" and not workspace.hides_answer:
            text.aside(f"{method_label(whole.settings.descent)} · {verdicts.spectrum_line(whole)}")
    if workspace.hides_answer:
        controls.ask_for_answer(workspace)
    if what == "methods":
        widgets.race_methods(workspace, trial)
        raise routing.NothingMore
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        series = widgets.choose_rates(workspace, whole)
        controls.door(workspace, trial, partial(widgets.choose_view, workspace))
    in_panels, asked = desk.view.panels, (trial, series, [*workspace.pins], language.get())
    raced, apart = wait_for(
        partial(desk.races.get, asked, partial(race.of_rates, whole, series, workspace.pins))
    )
    widgets.hints(workspace, trial, raced)
    if series or raced.pins:
        stage.play(scenes.race_scene(raced, series, in_panels, workspace.hides_answer), "race", act)
    else:
        text.notice(_("Choose a learning rate to race."))

with st.container():
    for position, group in enumerate(apart):
        text.notice(scenes.why_apart(group.pins[0], whole))
        stage.play(scenes.race_scene(group, {}), f"pinned-{position}", act)

if workspace.hides_answer:
    raise routing.NothingMore

with st.container():
    if valley := desk.valleys.get(asked, partial(valley_scene, whole, series)):
        stage.play(valley, "valley")
    elif whole.forecast:
        controls.verdict_row(workspace, whole)

widgets.search(workspace, whole)
