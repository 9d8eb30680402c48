"""Learning rates, scalings or methods, side by side."""

from functools import partial

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.comparing import race, widgets
from linreg_lab.comparing.views import scenes
from linreg_lab.comparing.views.valley import valley_scene
from linreg_lab.training.views import verdicts
from linreg_lab.training.views.methods import method_label
from linreg_lab.training.widgets import controls
from linreg_lab.ui import elements, stage
from linreg_lab.ui.binding import NothingMore, wait_for

session = routing.enter()
trial = banner.trial_or_stop(session)
whole, act = race.on_all_rows(trial), partial(widgets.act, session)

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        what = widgets.choose_race(session)
        if what == "rates":
            st.space("stretch")
            widgets.reset_button(session)
            controls.more_settings(session, trial, partial(widgets.choose_view, session))
    if session.hides_answer:
        controls.ask_for_answer(session)
    if what == "grid":
        widgets.race_scalings(session, whole)
        raise NothingMore
    if what == "methods":
        widgets.race_methods(session, trial)
        raise NothingMore
    series = widgets.coloured_rates(session)
    raced, apart = wait_for(partial(race.of_rates, whole, tuple(series), widgets.pinned(session)))
    widgets.hints(session, trial, raced)
    widgets.race_rates(session, whole, raced, series)
    if not session.hides_answer:
        elements.aside(f"{method_label(whole.settings.descent)} · {verdicts.spectrum_line(whole)}")
        elements.aside(verdicts.why_slow(whole))

with st.container():
    for position, group in enumerate(apart):
        elements.notice(scenes.why_apart(group.pins[0], whole))
        scene = scenes.race_scene(group, None, session.is_the_courses)
        stage.play(scene, f"pinned-{position}", act, scenes.race_runs(group, {}))

if session.hides_answer:
    raise NothingMore

with st.container():
    if valley := valley_scene(whole, series):
        stage.play(valley, "valley")
    elif whole.forecast:
        controls.offer_cure(session, whole, controls.verdict_row(session, whole))

widgets.search(session, whole)
