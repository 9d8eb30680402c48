"""Changing the model: by one click, or by hand."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core import DataError
from linreg_lab.experiment import edits, parameters, presets
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.quality import judge
from linreg_lab.explaining.views import errors, remarks
from linreg_lab.model.automatic import improving
from linreg_lab.model.pricing import saved
from linreg_lab.model.pricing.exposure import shareable
from linreg_lab.model.spec import MOST_DEGREE, Shape
from linreg_lab.model.terms.single import SHAPES
from linreg_lab.model.validation import Validation
from linreg_lab.text.formats import short, shortest
from linreg_lab.text.i18n import Message, _, explain
from linreg_lab.text.labels import TERM_KINDS
from linreg_lab.ui import downloads, elements, host
from linreg_lab.ui.binding import bound, later, later_with_progress, setting, wait_for
from linreg_lab.ui.session import Session


@dataclass
class ByHandState:
    shaped: str | None = None  # the column whose shape is shown
    combined: tuple[str | None, str | None] = None, None


def choose_preset(session: Session) -> None:
    """Show the one choice of model. After a change by hand, none of the three is marked."""
    labels = {
        "plain": _("Columns as they are"),
        "automatic": _("Automatic"),
        "improved": _("Improved"),
    }

    def choose(preset: presets.Preset) -> None:
        if preset == "improved":
            improve(session)
        else:
            session.edit_if_it_fits(presets.plain if preset == "plain" else presets.automatic)

    st.radio(
        _("Model"),
        labels,
        index=None,
        format_func=labels.__getitem__,
        **bound(
            "preset", presets.preset_of(session.settings.model), choose, _("Fitting the model…")
        ),
    )


def improve(session: Session) -> None:
    improved, gain = presets.improved(session.experiment)
    session.adopt(improved)
    if gain:
        session.tell(
            Message("Improve lowered the error on unseen houses by {share:.1%}.", share=gain.share)
        )
    else:
        session.tell(Message("Nothing clearly helps, so the model is unchanged."))


def verdict_row(session: Session, trial: Trial, validation: Validation | None) -> DeltaGenerator:
    """Draw the model's verdict with its buttons, and return the place for `save_button`."""
    quality = judge(validation, bool(trial.design.tuning)) if validation else None
    said = _(
        "The error on new houses cannot be measured: there are too few rows, or too "
        "few different prices."
    )
    if validation and quality:
        said = errors.verdict(trial.fit, validation, quality)
    with elements.notice_with_buttons(said, "good" if quality == "sound" else "warning", "quality"):
        if validation and not trial.settings.model.evidence:
            st.button(
                _("Improve"),
                key="improve",
                type="primary",
                help=_(
                    "Adds curves, pairs of columns and the map. A penalty keeps each from "
                    "overfitting."
                ),
                on_click=later_with_progress(partial(improve, session), _("Improving the model…")),
            )
        with host.popover(_("Change by hand"), "by-hand") as is_open:
            if is_open:
                _by_hand(session)
        saving = st.container(width="content", horizontal=True, gap="xsmall")  # filled last
    return saving


def save_button(trial: Trial, place: DeltaGenerator) -> None:
    fit = trial.fit
    try:
        said = wait_for(partial(remarks.about_saving, fit))
        if said:
            wait_for(lambda: shareable(fit))
    except DataError as error:
        place.button(_("Save model"), disabled=True, help=explain(error))
        return
    with place:
        downloads.download(_("Save model"), "model.json", lambda: saved.save(shareable(fit)), said)


def improvement(session: Session, trial: Trial) -> None:
    """A switch for each kind of term that the file allows, with what it buys."""
    experiment, model = session.experiment, trial.settings.model
    if not model.evidence:
        return
    fit = trial.fit
    gains = wait_for(
        partial(improving.gains, fit),
        _("Measuring how much each kind of term helps…"),
    )
    kinds = wait_for(lambda: improving.on_offer(experiment.table, model, experiment.addable))
    for column, kind in zip(st.columns(len(kinds), gap="small"), kinds, strict=True):
        is_on, (name, meaning) = improving.is_on(model, kind), TERM_KINDS[kind]

        def switch(is_on: bool, kind: str = kind) -> None:
            session.edit_if_it_fits(presets.switch, kind, is_on)

        with column, st.container(gap=None):
            st.checkbox(str(name), help=str(meaning), **bound(f"kind-{kind}", is_on, switch))
            if kind in gains:
                elements.aside(errors.bought(gains[kind]))
    if len(gains) > 1:
        elements.aside(_("Each is measured with the others on, so they do not add up."))


def _by_hand(session: Session) -> None:
    model, table = session.settings.model, session.experiment.table
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        if model.ridge or not model.evidence:
            st.text_input(
                _("Ridge λ"),
                width=90,
                help=_("Penalises large θ, to prevent overfitting. 0 means no penalty."),
                **setting(
                    "ridge",
                    lambda typed: parameters.penalty(typed.strip() or "0"),
                    shown=shortest(model.ridge),
                ),
            )
        st.checkbox(
            _("Fit logarithms"),
            help=_(
                "Takes the logarithm of the target and of skewed features. Each feature then "
                "changes the price by a percentage. Estimates are still in money."
            ),
            **bound(
                "log_target",
                model.log_target,
                lambda is_on: session.edit_if_it_fits(edits.take_logarithms, is_on),
            ),
        )
    shaping, combining = st.columns(2, gap="medium", width=480)
    shaping.caption(_("Shape a column"))
    combining.caption(_("Combine two"))
    if quantities := [name for name in model.features or () if table.kind(name) != "category"]:
        with shaping:
            _shape(session, quantities)
    with combining:
        _combine(session)


def _shape(session: Session, quantities: list[str]) -> None:
    state, model = session.file_states[ByHandState], session.settings.model
    name = state.shaped if state.shaped in quantities else quantities[0]
    shape = model.shape_of(name)
    forms = {kind: term.forms[kind] for kind, term in SHAPES.items()}
    kinds = {"plain": _("what the data suggests") if model.evidence else _("itself")} | {
        kind: str(form.label) for kind, form in forms.items()
    }

    def reshape(new: Shape) -> None:
        shapes = {**session.settings.model.shapes, name: new}
        session.edit_if_it_fits(
            edits.change,
            shapes={n: s for n, s in shapes.items() if s != Shape("powers", model.degree)},
        )

    def choose(kind: str) -> None:
        reshape(Shape("powers", 1) if kind == "plain" else Shape(kind, forms[kind].usual))

    st.selectbox(
        _("Column"), quantities, **bound("shaped", name, partial(setattr, state, "shaped"))
    )
    kind = "plain" if shape == Shape("powers", 1) else shape.kind
    st.selectbox(
        _("Enters as"), kinds, format_func=kinds.__getitem__, **bound(f"shape-{name}", kind, choose)
    )
    if shape.n and kind != "plain":
        st.slider(
            "n",
            1,
            forms[kind].most,
            **bound(f"n-{kind}-{name}", shape.n, lambda n: reshape(Shape(shape.kind, n))),
        )
    st.slider(_("Powers of every other feature, up to"), 1, MOST_DEGREE, **setting("degree"))


def _combine(session: Session) -> None:
    state, model = session.file_states[ByHandState], session.settings.model
    names = [name for name in session.experiment.table.names if name != model.target]
    usual = [*model.inputs, *names, *names]
    first, second = (name if name in names else usual[j] for j, name in enumerate(state.combined))

    def pick(position: int, name: str) -> None:
        state.combined = (name, state.combined[1]) if position == 0 else (state.combined[0], name)

    def add(field: Literal["products", "ratios"]) -> None:
        pair = state.combined[0] or first, state.combined[1] or second
        session.edit_if_it_fits(edits.combine, field, pair)

    st.selectbox(_("First column"), names, **bound("first", first, partial(pick, 0)))
    st.selectbox(_("Second column"), names, **bound("second", second, partial(pick, 1)))
    with st.container(horizontal=True):
        st.button(_("Add their product"), on_click=later(add, "products"))
        st.button(_("Add their ratio"), on_click=later(add, "ratios"))
    for field, sign in (("products", "×"), ("ratios", "/")):
        for pair in (pairs := getattr(model, field)):
            st.button(
                _(
                    "Remove {name}",
                    name=elements.literal(f"{short(pair[0], 18)} {sign} {short(pair[1], 18)}"),
                ),
                key=f"remove-{field}-{pair}",
                type="tertiary",
                icon=":material/close:",
                on_click=later(session.change, **{field: tuple(p for p in pairs if p != pair)}),
            )
