"""Controls for how to descend: the method, when to stop, the start and the batch size; and the
verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core.methods import Averaging
from linreg_lab.experiment import edits, exercises, parameters, presets
from linreg_lab.experiment.settings import Changes, DescentSpec
from linreg_lab.experiment.trial import Trial
from linreg_lab.reading import entries
from linreg_lab.text import markup
from linreg_lab.text.formats import short, shortest
from linreg_lab.text.i18n import Message, _
from linreg_lab.training.diagnosis import diagnose, finding, speedup, tone
from linreg_lab.training.views import verdicts
from linreg_lab.training.views.differences import differences
from linreg_lab.training.views.methods import WORDINGS
from linreg_lab.ui import elements, host
from linreg_lab.ui.binding import NothingMore, bound, later, setting, wait_for
from linreg_lab.ui.session import Session

USUAL_TEST_SHARE = 0.2


@dataclass
class StopRules:
    """What each stop rule had when it was last chosen."""

    iterations: int = 400
    epsilon: float = 0.001


def _choose_method(session: Session, name: str) -> None:
    alpha = session.settings.descent.alpha
    session.edit(edits.choose_method, name)
    if alpha and not session.settings.descent.alpha:
        said = Message(
            "Adam's α means something else, so {alpha} was replaced by this method's usual α.",
            alpha=shortest(alpha),
        )
        session.tell(said)


def _method(session: Session) -> None:
    how, names = session.settings.descent, {key: str(w.name) for key, w in WORDINGS.items()}
    st.selectbox(
        _("Method"),
        names,
        format_func=names.__getitem__,
        filter_mode=None,
        width=172,
        **bound("method", how.method, partial(_choose_method, session)),
    )
    if isinstance(how.optimiser, Averaging):
        st.text_input("β", width=100, **setting("beta", parameters.beta, shown=shortest(how.beta)))


def _stop_rule(session: Session) -> None:
    settings, last = session.settings.descent, session.file_states[StopRules]
    rules = {
        "converged": _("until converged"),
        "iterations": _("for N iterations"),
        "epsilon": _("until J falls by < ε"),
    }
    rule = "converged" if settings.iterations is None else "iterations"
    rule = "epsilon" if settings.epsilon else rule
    last.iterations = last.iterations if settings.iterations is None else settings.iterations
    last.epsilon = settings.epsilon or last.epsilon

    def choose(new: str) -> None:
        session.change(
            iterations=last.iterations if new == "iterations" else None,
            epsilon=last.epsilon if new == "epsilon" else None,
        )

    st.selectbox(
        _("Run"),
        rules,
        format_func=rules.__getitem__,
        filter_mode=None,
        width=172,
        **bound("rule", rule, choose),
    )
    if settings.iterations is not None:
        st.text_input(
            "N",
            width=104,
            **setting("iterations", entries.whole, shown=f"{settings.iterations:,}"),
        )
    if settings.epsilon is not None:
        st.text_input(
            "ε",
            width=104,
            **setting("epsilon", partial(entries.rate, name="ε"), shown=shortest(settings.epsilon)),
        )


def more_settings(session: Session, trial: Trial, more: Callable[[], object]) -> None:
    """All of a run's settings but α, and the page's `more`. Its label names any that is unusual."""
    how, usual = session.settings, session.settings.changed(descent=DescentSpec())
    unusual = differences(how.changed(scaling=usual.descent.scaling), usual)
    label = elements.literal(short(" · ".join([_("Method and stop rule"), *unusual]), 56))
    with host.popover(label, "run-settings") as is_open:
        if is_open:
            for row in (_method, _stop_rule):
                with st.container(horizontal=True, gap="xsmall"):
                    row(session)
            _start_and_batches(session, trial)
            more()


def _start_and_batches(session: Session, trial: Trial) -> None:
    settings = session.settings.descent
    starts = {"zeros": _("zeros"), "random": _("random"), "chosen": _("chosen")}
    start = "chosen" if settings.start else "zeros" if settings.seed is None else "random"

    def choose(new: str) -> None:
        here = trial.unscaled_start
        session.change(seed=1 if new == "random" else None, start=here if new == "chosen" else None)

    st.segmented_control(
        _("Starting θ"),
        starts,
        format_func=starts.__getitem__,
        required=True,
        **bound("start-kind", start, choose),
    )
    if settings.start:
        st.text_input(
            _("θ₀, θ₁, … in the file's units"),
            **setting(
                "start",
                parameters.theta,
                shown=", ".join(map(shortest, settings.start)),
            ),
        )
    elif settings.seed is not None:
        st.text_input(_("Seed"), **setting("seed", entries.whole, shown=str(settings.seed)))
    st.text_input(
        _("Batch size"),
        placeholder=_("all rows"),
        help=_(
            "With fewer than all the rows, each step sees a different few, and J can go up as "
            "well as down."
        ),
        **setting(
            "batch_size",
            lambda typed: entries.whole(typed, low=1) if typed.strip() else None,
            shown=str(settings.batch_size or ""),
        ),
    )
    st.checkbox(_("Scale the target too"), **setting("scale_target"))


def for_train(session: Session) -> None:
    share = session.settings.model.test_share

    def set_aside(is_on: bool) -> None:
        session.edit_if_it_fits(presets.set_test_share, USUAL_TEST_SHARE if is_on else 0.0)

    st.checkbox(
        _("Set {share:.0%} aside as a test set", share=share or USUAL_TEST_SHARE),
        help=_(
            "The model is not fitted on these rows, and an automatic one is chosen "
            "without them. They are the latest sales, or a random share if the file has "
            "no date of sale."
        ),
        **bound("test", bool(share), set_aside),
    )
    if session.view.held_out:  # which only a link asks for
        st.button(_("Hide the held-out J"), on_click=later(session.show, held_out=False))
    if exercise := session.exercise:
        label = _("Set up {exercise}", exercise=exercise.name)
        st.button(
            label,
            key="settings-exercise",
            on_click=later(session.edit_if_it_fits, exercises.set_up, exercise),
        )


def zeros_button(session: Session) -> None:
    st.button(_("Start from zeros"), on_click=later(session.change, start=None, seed=None))


def ask_for_answer(session: Session) -> None:
    with elements.row("verdict"):
        _ask(session)


def _ask(session: Session) -> None:
    elements.notice(_("What will happen? Guess, then ask."))
    st.button(_("Show the answer"), type="primary", on_click=later(session.reveal))


def stop_if_hidden(session: Session) -> None:
    if session.hides_answer:
        ask_for_answer(session)
        raise NothingMore


def verdict_row(
    session: Session, trial: Trial, more: Callable[[], object] | None = None
) -> DeltaGenerator:
    """Draw the run's verdict, and return the place for `offer_cure`.

    With `more`, the row also has the button for the run's other settings, and those widgets.
    """
    with elements.row("verdict"):
        said = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="said")
        with said:
            _verdict(session, trial)
        if more:
            more_settings(session, trial, more)
    return said


def _is_homework(session: Session, trial: Trial) -> bool:
    return session.is_as_set and trial.run.status != "diverged"


def _verdict(session: Session, trial: Trial) -> None:
    if session.hides_answer:
        _ask(session)
    elif session.exercise and _is_homework(session, trial):
        st.html(markup.verdict(verdicts.as_set(trial, session.exercise), "good", _("Running…")))
    else:
        said = wait_for(partial(verdicts.verdict, trial, in_money=True))
        st.html(markup.verdict(said, tone(trial, finding(trial)), verdicts.meanwhile(trial)))


def offer_cure(session: Session, trial: Trial, place: DeltaGenerator) -> None:
    """Put one button beside the verdict. Finding it takes trial runs, so the chart comes first."""
    if session.hides_answer or _is_homework(session, trial):
        return
    cure = wait_for(partial(diagnose, trial)).cure
    faster = None if cure else wait_for(partial(speedup, trial))
    with place:
        if cure:
            cure_button(session, cure, "cure")
        elif faster:
            change = later(session.change, **faster[0])
            st.button(verdicts.speedup_label(*faster), key="speedup", on_click=change)


def cure_button(session: Session, cure: Changes, key: str, **first: float) -> None:
    change = later(session.change, **(first | cure))
    st.button(verdicts.cure_label(cure), type="primary", key=key, on_click=change)
