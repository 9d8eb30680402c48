"""Controls for how to descend: α, when to stop, the start and the batch size; and the verdict."""

from functools import partial

import streamlit as st

from linreg_core.methods import METHODS, Averaging
from linreg_lab import entries, markup
from linreg_lab.formats import shortest
from linreg_lab.i18n import _
from linreg_lab.model import parameters
from linreg_lab.model.settings import Changes
from linreg_lab.shell import text
from linreg_lab.shell.binding import bound, later, setting, wait_for
from linreg_lab.shell.workspace import Workspace
from linreg_lab.training.diagnosis import diagnose, with_momentum
from linreg_lab.training.trial import Trial
from linreg_lab.training.views import verdicts
from linreg_lab.training.views.methods import WORDINGS


def alpha(trial: Trial) -> None:
    st.text_input(
        _("Learning rate α"),
        width=205,
        **setting(
            "alpha",
            lambda typed: entries.rate(typed) if typed.strip() else None,
            shown=shortest(trial.run.alpha),
        ),
    )


def method(workspace: Workspace) -> None:
    how, names = workspace.settings.descent, {key: str(w.name) for key, w in WORDINGS.items()}

    def choose(new: str) -> None:
        carries_over = METHODS[new].alpha_is_a_distance == how.optimiser.alpha_is_a_distance
        workspace.change(method=new, alpha=how.alpha if carries_over else None)

    st.selectbox(
        _("Method"),
        names,
        format_func=names.__getitem__,
        filter_mode=None,
        width=150,
        label_visibility="collapsed",
        **bound("method", how.method, choose),
    )
    if isinstance(how.optimiser, Averaging):
        st.text_input("β", width=100, **setting("beta", parameters.beta, shown=shortest(how.beta)))


def stop_rule(workspace: Workspace, is_in_line: bool = False) -> None:
    settings, desk = workspace.settings.descent, workspace.desk
    rules = {
        "converged": _("until converged"),
        "iterations": _("for N iterations"),
        "epsilon": _("until J falls by < ε"),
    }
    rule = "converged" if settings.iterations is None else "iterations"
    rule = "epsilon" if settings.epsilon else rule
    desk.iterations = desk.iterations if settings.iterations is None else settings.iterations
    desk.epsilon = settings.epsilon or desk.epsilon

    def choose(new: str) -> None:
        workspace.change(
            iterations=desk.iterations if new == "iterations" else None,
            epsilon=desk.epsilon if new == "epsilon" else None,
        )

    st.selectbox(
        _("Run"),
        rules,
        format_func=rules.__getitem__,
        filter_mode=None,
        width=172,
        label_visibility="collapsed" if is_in_line else "visible",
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


def advanced(workspace: Workspace, trial: Trial) -> None:
    settings = workspace.settings.descent
    starts = {"zeros": _("zeros"), "random": _("random"), "chosen": _("chosen")}
    start = "chosen" if settings.start else "zeros" if settings.seed is None else "random"
    unusual = [] if start == "zeros" else [_("random θ") if start == "random" else _("chosen θ")]
    if settings.scale_target:
        unusual.append(_("target scaled"))
    if trial.run.batch_size:
        unusual.append(_("batches of {n:,}", n=trial.run.batch_size))

    def choose(new: str) -> None:
        here = trial.unscaled_start
        workspace.change(
            seed=1 if new == "random" else None, start=here if new == "chosen" else None
        )

    with st.popover(" · ".join(unusual) or _("More"), key="advanced"):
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
        st.checkbox(
            _("Draw held-out J too"),
            help=_(
                "J on rows that descent did not see, over five folds. If it rises while the "
                "training J falls, the model overfits."
            ),
            **bound(
                "held-out", workspace.desk.view.held_out, lambda new: workspace.show(held_out=new)
            ),
        )


def zeros_button(workspace: Workspace) -> None:
    st.button(_("Start from zeros"), on_click=later(workspace.change, start=None, seed=None))


def ask_for_answer(workspace: Workspace) -> None:
    with text.notice_with_buttons(_("What will happen? Guess, then ask."), "info", "verdict"):
        st.button(_("Show the answer"), type="primary", on_click=later(workspace.reveal))


def verdict_row(workspace: Workspace, trial: Trial) -> None:
    if workspace.hides_answer:
        ask_for_answer(workspace)
        return
    diagnosis, faster = wait_for(lambda: (diagnose(trial), with_momentum(trial)))
    with text.row("verdict"):
        st.html(markup.verdict(verdicts.verdict(trial), diagnosis.tone, verdicts.meanwhile(trial)))
        if diagnosis.cure:
            cure_button(workspace, diagnosis.cure, "cure")
        if faster:
            change = later(workspace.change, **faster[0])
            st.button(verdicts.momentum_label(faster[1]), key="momentum", on_click=change)
        # Never disabled, as the click may follow an α that has only just been typed.
        st.button(
            _("Pinned") if any(pin.is_of(trial) for pin in workspace.pins) else _("Pin"),
            key="pin",
            help=_("Keep this run on the Compare page."),
            on_click=later(workspace.pin),
        )


def cure_button(workspace: Workspace, cure: Changes, key: str, **first: float) -> None:
    change = later(workspace.change, **(first | cure))
    st.button(verdicts.cure_label(cure), type="primary", key=key, on_click=change)
