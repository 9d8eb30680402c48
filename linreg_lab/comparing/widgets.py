"""The Compare page's controls: which rates race, and what the buttons in a race do."""

from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from linreg_core import DataError
from linreg_lab.comparing.grid import of_scalings
from linreg_lab.comparing.race import MOST_PINS, Entry, Race, ladder_for, of_methods, on_all_rows
from linreg_lab.comparing.race import search as course_search
from linreg_lab.comparing.views import scenes
from linreg_lab.comparing.views.grid import COLOUR_KEY, grid_scene, why_it_wins
from linreg_lab.experiment import parameters
from linreg_lab.experiment.trial import UNTIL_CONVERGED, Trial
from linreg_lab.player.scene import Event, Press, Slide
from linreg_lab.reading import entries
from linreg_lab.text.formats import shortest
from linreg_lab.text.i18n import _, sentences
from linreg_lab.training import plane
from linreg_lab.training.views.differences import start_label
from linreg_lab.training.views.methods import methods_scene
from linreg_lab.training.views.tables import parameter_names
from linreg_lab.training.widgets import controls
from linreg_lab.ui import elements, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session


@dataclass
class Pins:
    """Runs that were set aside to compare with later ones, even on another file."""

    entries: tuple[Entry, ...] = ()


@dataclass
class RaceState:
    colours: dict[float, int] = field(default_factory=dict)  # of the raced rates
    searches: int = 0  # so that each click plays the search again


def pinned(session: Session) -> tuple[Entry, ...]:
    return session.visit_states[Pins].entries


def pin(session: Session) -> None:
    trial, pins = session.trial(), pinned(session)
    if any(each.is_of(trial) for each in pins):
        return
    if len(pins) >= MOST_PINS:
        raise DataError("{n} runs are pinned already. Unpin one on the Compare page.", n=MOST_PINS)
    free = min({*range(1, MOST_PINS + 1)} - {each.number for each in pins})
    session.visit_states[Pins].entries = (*pins, replace(Entry.of(trial), number=free))


def pin_button(session: Session, trial: Trial) -> None:
    """Draw the button that pins a run.

    It is never disabled, as the click may follow an α that has only just been typed.
    """
    is_pinned = any(each.is_of(trial) for each in pinned(session))
    label = _("Pinned on Compare") if is_pinned else _("Pin this run on Compare")
    st.button(label, key="pin", on_click=later(pin, session))


def choose_race(session: Session) -> str:
    races = {"rates": _("Learning rates"), "grid": _("Scalings × rates"), "methods": _("Methods")}
    chosen = session.view.race
    st.segmented_control(
        _("Race"),
        races,
        format_func=races.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("race", chosen, lambda new: session.show(race=new)),
    )
    return chosen


def open_grid(session: Session) -> None:
    session.show(race="grid")
    session.next_page = "compare"


def race_scalings(session: Session, trial: Trial) -> None:
    rows = wait_for(partial(of_scalings, trial), _("Trying each scaling…"))
    with st.container():
        _start(session, trial)
        if not session.hides_answer:
            elements.notice(wait_for(partial(why_it_wins, rows)))
    stage.play(grid_scene(rows, raced_rates(session)), "grid", partial(act, session))
    how = _("Click a cell to play that run. The rates come from the Learning rates tab.")
    elements.aside(sentences(how, "" if session.hides_answer else str(COLOUR_KEY)))


def race_methods(session: Session, trial: Trial) -> None:
    trials = wait_for(partial(of_methods, trial))
    pair = plane.valley_pair(trial, session.view)
    with st.container():
        _start(session, trial)
    stage.play(
        methods_scene(trials, pair, parameter_names(trial)), "methods", partial(act, session)
    )
    elements.aside(_("For Adam, nine values of α were tried, and the best is shown."))


def raced_rates(session: Session) -> tuple[float, ...]:
    chosen = session.view.rates
    return ladder_for(on_all_rows(session.trial())) if chosen is None else chosen


def coloured_rates(session: Session) -> dict[float, int]:
    """Give the rates to race, each with the series whose colour it keeps."""
    state, rates = session.file_states[RaceState], raced_rates(session)
    state.colours = scenes.keep_colours(rates, state.colours)
    return {rate: state.colours[rate] for rate in rates}


def reset_button(session: Session) -> None:
    if session.view.rates is not None:
        st.button(_("Reset the rates"), on_click=later(session.show, rates=None))


def race_rates(session: Session, base: Trial, race: Race, series: dict[float, int]) -> None:
    scene = wait_for(partial(scenes.race_scene, race, base, session.is_the_courses))
    runs = scenes.race_runs(race, series, session.view.panels, session.hides_answer)
    stage.play(scene, "race", partial(act, session), runs)


def choose_view(session: Session) -> None:
    """Whether each run has a panel of its own."""
    views, panels = {False: _("Overlay"), True: _("Panels")}, session.view.panels
    st.segmented_control(
        _("View"),
        views,
        format_func=views.__getitem__,
        required=True,
        size="large",
        **bound("panels", panels, lambda new: session.show(panels=new)),
    )


def _start(session: Session, trial: Trial) -> None:
    how = trial.settings.descent
    if not how.starts_at_zero:
        said = _("Every run starts away from zeros: {start}.", start=start_label(how))
        with elements.notice_with_buttons(said, "info", "start"):
            controls.zeros_button(session)


def hints(session: Session, trial: Trial, race: Race) -> None:
    """Whatever would make the counts a puzzle, each with a way back."""
    with st.container(gap="xsmall"):
        if trial.run.batch_size:
            elements.aside(_("Here every step uses all the rows, whatever the batch size."))
        _start(session, trial)
        if race.is_hopeless and session.view.rates is not None:
            with elements.notice_with_buttons(
                _("None of these rates suits this data and scaling."), "warning", "ladder"
            ):
                st.button(
                    _("Use rates that suit it"),
                    type="primary",
                    on_click=later(session.show, rates=None),
                )


def search(session: Session, trial: Trial) -> None:
    state = session.file_states[RaceState]

    def again() -> None:
        state.searches += 1

    if not trial.forecast:
        elements.aside(
            _(
                "“Find α for me” needs a forecast, which Adam lacks. The race of methods tries "
                "nine α for it."
            )
        )
        return
    st.button(_("Find α for me"), type="primary", on_click=later(again))
    if state.searches and (found := wait_for(partial(course_search, trial))):
        stage.play(
            scenes.search_scene(found, session.is_the_courses),
            f"search-{state.searches}",
            partial(act, session),
        )
        with elements.notice_with_buttons(
            scenes.search_result(found), found.diagnosis.tone, "search"
        ):
            if cure := found.diagnosis.cure:
                controls.cure_button(session, cure, "search-cure", alpha=found.best.run.alpha)


def act(session: Session, event: Event) -> None:
    """Carry out what was done in a race: a rate was added, or a button in its table pressed."""
    as_raced = UNTIL_CONVERGED | {"batch_size": None}
    match event:
        case Slide(typed):
            rates = [*raced_rates(session), *entries.several_rates(str(typed))]
            session.show(rates=parameters.rates(",".join(map(shortest, rates))))
        case Press("remove", alpha):
            session.show(rates=tuple(each for each in raced_rates(session) if each != float(alpha)))
        case Press("unpin", unpinned):
            others = tuple(each for each in pinned(session) if each.id != unpinned)
            session.visit_states[Pins].entries = others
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
