"""Controls for how to descend: α, when to stop, the start and the batch size; and the verdict."""

from functools import partial

import streamlit as st

from linreg_app.charts.pins import MOST_PINS, Pin
from linreg_app.fitting import parameters
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.parameters import exact
from linreg_app.fitting.settings import DEFAULT_EPSILON
from linreg_app.i18n import _
from linreg_app.ui import text
from linreg_app.ui.binding import bound, later, remembered, setting
from linreg_app.ui.workspace import Workspace
from linreg_app.wording.numbers import limit
from linreg_app.wording.verdict import verdict
from linreg_core import DataError, ladder

DEFAULT_ITERATIONS = 400


def alpha(workspace: Workspace, experiment: Experiment) -> None:
    problem, rate = experiment.problem, experiment.run.alpha
    rungs = {exact(rung): rung for rung in ladder.around(problem.default_alpha)}
    st.text_input(
        _("Learning rate α"),
        width=112,
        **setting(
            "alpha",
            lambda typed: parameters.rate(typed) if typed.strip() else None,
            shown=exact(rate),
        ),
    )
    automatic = _("auto")
    on_ladder = exact(rate) if exact(rate) in rungs else None
    chosen = automatic if workspace.settings.alpha is None else on_ladder
    st.segmented_control(
        _("The 1-3-10 ladder")
        if experiment.in_batches
        else _("Stable below α = {limit}", limit=limit(problem.alpha_limit, rate)),
        [automatic, *rungs],
        size="large",
        required=True,
        help=_(
            "“auto” follows the data and the scaling: the highest rung that does not overshoot."
        ),
        **bound("ladder", chosen, lambda rung: workspace.change(alpha=rungs.get(rung))),
    )


def stop_rule(workspace: Workspace) -> None:
    settings, view = workspace.settings, workspace.view
    rules = {
        "converged": _("until converged"),
        "iterations": _("for N iterations"),
        "epsilon": _("until J falls by < ε"),
    }
    rule = (
        "epsilon"
        if settings.epsilon
        else "converged"
        if settings.iterations is None
        else "iterations"
    )
    if rule != "converged":
        view[rule] = getattr(settings, rule)

    def choose(new: str) -> None:
        workspace.change(
            iterations=view.get("iterations", DEFAULT_ITERATIONS) if new == "iterations" else None,
            epsilon=view.get("epsilon", DEFAULT_EPSILON) if new == "epsilon" else None,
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
            width=88,
            **setting("iterations", parameters.whole, shown=f"{settings.iterations:,}"),
        )
    if settings.epsilon is not None:
        st.text_input(
            "ε",
            width=88,
            **setting("epsilon", partial(parameters.rate, name="ε"), shown=exact(settings.epsilon)),
        )


def advanced(workspace: Workspace, experiment: Experiment) -> bool:
    """Returns whether to draw held-out J."""
    settings = workspace.settings
    starts = {"zeros": _("zeros"), "random": _("random"), "chosen": _("chosen")}
    start = "chosen" if settings.start else "zeros" if settings.seed is None else "random"
    unusual = [_("{kind} θ", kind=starts[start])] * (start != "zeros")
    unusual += [_("batches of {n:,}", n=settings.batch_size or 0)] * experiment.in_batches

    def choose(new: str) -> None:
        here = tuple(experiment.unscaled_start.tolist())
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
                    shown=", ".join(map(exact, settings.start)),
                ),
            )
        elif settings.seed is not None:
            st.text_input(_("Seed"), **setting("seed", parameters.whole, shown=str(settings.seed)))
        st.text_input(
            _("Batch size"),
            placeholder=_("all rows"),
            help=_(
                "With fewer than all the rows, each step sees a different few, and J can go up as "
                "well as down."
            ),
            **setting(
                "batch_size",
                lambda typed: parameters.whole(typed, low=1) if typed.strip() else None,
                shown=str(settings.batch_size or ""),
            ),
        )
        return st.checkbox(
            _("Draw held-out J too"),
            help=_(
                "J on rows that descent did not see, over five folds. If it rises while the "
                "training J falls, the model overfits."
            ),
            **remembered("held out", False),
        )


def verdict_row(workspace: Workspace, experiment: Experiment) -> None:
    said = verdict(experiment)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="verdict"):
        text.notice(said.sentence, said.tone)
        if said.cure:
            st.button(
                said.cure.label,
                type="primary",
                key="cure",
                on_click=later(workspace.change, **said.cure.changes),
            )
        is_pinned = any(pin.is_of(experiment) for pin in workspace.pins)
        st.button(
            _("Pinned") if is_pinned else _("Pin"),
            key="pin",
            disabled=is_pinned,
            help=_("Keep this run on the Compare page."),
            on_click=later(_pin, workspace, experiment),
        )


def _pin(workspace: Workspace, experiment: Experiment) -> None:
    if len(workspace.pins) >= MOST_PINS:
        raise DataError("{n} runs are pinned already. Unpin one on the Compare page.", n=MOST_PINS)
    if not any(pin.is_of(experiment) for pin in workspace.pins):
        workspace.pins.append(Pin.of(experiment))
