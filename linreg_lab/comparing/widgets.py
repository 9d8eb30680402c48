"""The Compare page's controls: which rates race, and what the buttons in a race do."""

from functools import partial

import streamlit as st

from linreg_lab.comparing.race import Race, Search, ladder_for, of_methods
from linreg_lab.comparing.views import scenes
from linreg_lab.experiment import parameters
from linreg_lab.experiment.trial import UNTIL_CONVERGED, Trial
from linreg_lab.player.scene import Event, Press
from linreg_lab.reading import entries
from linreg_lab.text.formats import shortest
from linreg_lab.text.i18n import _
from linreg_lab.training import plane
from linreg_lab.training.views.differences import start_label
from linreg_lab.training.views.methods import methods_scene
from linreg_lab.training.views.tables import parameter_names
from linreg_lab.training.widgets import controls
from linreg_lab.ui import elements, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session


def choose_race(session: Session) -> str:
    races, chosen = (
        {"rates": _("Learning rates"), "methods": _("Methods")},
        session.desk.view.race,
    )
    st.segmented_control(
        _("Race"),
        races,
        format_func=races.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("race", chosen, lambda new: session.show(race=new)),
    )
    return chosen


def race_methods(session: Session, trial: Trial) -> None:
    trials = wait_for(partial(session.desk.methods.get, trial, partial(of_methods, trial)))
    pair = plane.valley_pair(trial, session.desk.view)
    with st.container():
        _start(session, trial)
    stage.play(
        methods_scene(trials, pair, parameter_names(trial)), "methods", partial(act, session)
    )
    elements.aside(_("Adam has no forecast: its α is the best of nine that were tried."))


def choose_rates(session: Session, trial: Trial) -> dict[float, int]:
    """The rates to race, each with the series whose colour it keeps."""
    desk, rungs = session.desk, ladder_for(trial)
    rates = rungs if desk.view.rates is None else desk.view.rates

    def choose(texts: list[str]) -> None:
        session.show(rates=parameters.rates(",".join(texts)))

    def add(typed: str) -> None:
        added = entries.several_rates(typed)
        choose([*map(shortest, [*(rungs if desk.view.rates is None else desk.view.rates), *added])])

    st.pills(
        _("Learning rates in the race"),
        [shortest(rate) for rate in sorted({*rungs, *rates})],
        selection_mode="multi",
        size="large",
        **bound("rates", [shortest(rate) for rate in rates], choose),
    )
    st.text_input(_("Add an α"), width=90, **bound("add-rate", "", add))
    if desk.view.rates is not None:
        st.button(_("Reset the rates"), on_click=later(session.show, rates=None))
    desk.colours = scenes.keep_colours(rates, desk.colours)
    return {rate: desk.colours[rate] for rate in rates}


def choose_view(session: Session) -> None:
    """Whether each run has a panel of its own."""
    views, panels = {False: _("Overlay"), True: _("Panels")}, session.desk.view.panels
    st.segmented_control(
        _("View"),
        views,
        format_func=views.__getitem__,
        required=True,
        size="large",
        **bound("panels", panels, lambda new: session.show(panels=new)),
    )


def _start(session: Session, trial: Trial) -> None:
    if not (how := trial.settings.descent).starts_at_zero:
        said = _("Every run starts away from zeros: {start}.", start=start_label(how))
        with elements.notice_with_buttons(said, "info", "start"):
            controls.zeros_button(session)


def hints(session: Session, trial: Trial, race: Race) -> None:
    """Whatever would make the counts a puzzle, each with a way back."""
    with st.container(gap="xsmall"):
        if trial.run.batch_size:
            elements.aside(_("Here every step uses all the rows, whatever the batch size."))
        _start(session, trial)
        if race.is_hopeless and session.desk.view.rates is not None:
            with elements.notice_with_buttons(
                _("None of these rates suits this data and scaling."), "warning", "ladder"
            ):
                st.button(
                    _("Race rates that do"),
                    type="primary",
                    on_click=later(session.show, rates=None),
                )


def search(session: Session, trial: Trial) -> None:
    desk = session.desk

    def again() -> None:
        desk.searches += 1

    if not trial.forecast:
        elements.aside(
            _(
                "“Find α for me” needs a forecast, which Adam lacks. The race of methods tries "
                "nine α for it."
            )
        )
        return
    st.button(_("Find α for me"), type="primary", on_click=later(again))
    if desk.searches and (found := wait_for(partial(Search.of, trial))):
        stage.play(scenes.search_scene(found), f"search-{desk.searches}", partial(act, session))
        with elements.notice_with_buttons(
            scenes.search_result(found), found.diagnosis.tone, "search"
        ):
            if cure := found.diagnosis.cure:
                controls.cure_button(session, cure, "search-cure", alpha=found.best.run.alpha)


def act(session: Session, event: Event) -> None:
    """A button in a table of runs."""
    as_raced = UNTIL_CONVERGED | {"batch_size": None}
    match event:
        case Press("unpin", pin):
            session.pins = [other for other in session.pins if other.id != pin]
        case Press("train", alpha):
            session.change(alpha=float(alpha), batch_size=None)
            session.next_page = "train"
        case Press("method", settings):
            method, alpha, beta = settings.split()
            session.change(method=method, alpha=float(alpha), beta=float(beta), **as_raced)
            session.next_page = "train"
        case Press("scale", both):
            scaling, alpha = both.split()
            session.change(
                scaling=scaling, method="plain", alpha=float(alpha), scale_target=False, **as_raced
            )
            session.next_page = "train"
