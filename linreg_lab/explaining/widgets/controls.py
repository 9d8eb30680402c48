"""Changing the model: by one click, step by step, or by hand."""

from functools import partial
from typing import Literal

import streamlit as st

from linreg_lab.explaining.quality import judge
from linreg_lab.explaining.views import errors, remarks
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.formats import short, shortest
from linreg_lab.i18n import _
from linreg_lab.model import parameters, saved
from linreg_lab.model.spec import MOST_DEGREE, Shape
from linreg_lab.model.steps import Step
from linreg_lab.model.terms import SHAPES
from linreg_lab.model.validation import Validation
from linreg_lab.shell import stage, text
from linreg_lab.shell.binding import bound, later, later_with_progress, setting
from linreg_lab.shell.workspace import Workspace
from linreg_lab.training.trial import Trial
from linreg_lab.training.views import verdicts
from linreg_lab.training.views.scenes import cost_scene


def verdict_row(workspace: Workspace, trial: Trial, validation: Validation | None) -> None:
    quality = judge(validation) if validation else None
    said = _("There are too few rows, or too few different prices, to hold any out.")
    if validation and quality:
        said = errors.verdict(trial, validation, quality)
    with text.notice_with_buttons(said, "good" if quality == "sound" else "warning", "quality"):
        if validation:
            st.button(
                _("Improve"),
                key="improve",
                type="secondary" if workspace.desk.improvement else "primary",
                help=_(
                    "Search for bends, products, a logarithm and a λ that lower the held-out error."
                ),
                on_click=later_with_progress(workspace.improve, _("Searching for a better model…")),
            )
        exports_widgets.download(
            _("Save model"), "model.json", lambda: saved.save(trial.fit.appraiser)
        )
    if exposure := remarks.about_saving(trial.fit):
        text.notice(exposure, "warning")


def logarithms(workspace: Workspace, trial: Trial) -> None:
    if said := remarks.about_logarithms(trial.fit):
        with text.notice_with_buttons(said, "info", "logarithms"):
            st.button(_("Turn logarithms off"), on_click=later(workspace.take_logarithms, False))


def improvement(workspace: Workspace, trial: Trial) -> None:
    if (steps := workspace.desk.improvement) is None:
        return
    if not steps:
        text.notice(_("Nothing that was tried clearly helps, so the model is unchanged."))
        return
    listed, run = st.columns(2, gap="medium")
    with listed, st.container(gap=None):
        st.caption(_("What each step took off the error during the search"))
        for position, step in enumerate(steps):
            _step(workspace, step, position)
    with run, st.container(gap="xsmall"):
        stage.play(cost_scene(trial), "improved")
        text.aside(verdicts.verdict(trial))


def _step(workspace: Workspace, step: Step, position: int) -> None:
    is_in = step.is_in(workspace.settings.model)

    def toggle() -> None:
        model = workspace.settings.model
        workspace.change_if_fit(**vars(step.taken_back(model) if is_in else step.made(model)))

    with text.row(f"step-{position}"):
        text.aside(errors.step_line(step), is_struck=not is_in)
        st.button(
            _("Take back") if is_in else _("Put back"),
            key=f"step-{position}",
            type="tertiary",
            size="small",
            on_click=later(toggle),
        )


def by_hand(workspace: Workspace) -> None:
    model, table = workspace.settings.model, workspace.dataset.table
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        st.text_input(
            _("Ridge λ"),
            width=90,
            help=_("A penalty on the size of the scaled θ, against overfitting. 0 is none."),
            **setting(
                "ridge",
                lambda typed: parameters.penalty(typed.strip() or "0"),
                shown=shortest(model.ridge),
            ),
        )
        if quantities := [name for name in model.features or () if table.kind(name) != "category"]:
            with st.popover(_("Shape a column"), key="shape"):
                _shape(workspace, quantities)
        with st.popover(_("Combine two"), key="combine"):
            _combine(workspace)
        st.checkbox(
            _("Fit logarithms"),
            help=_(
                "Of the target, and of features with a long tail. Features then change the price "
                "by a percentage. Estimates stay in money."
            ),
            **bound("log_target", model.log_target, workspace.take_logarithms),
        )


def _shape(workspace: Workspace, quantities: list[str]) -> None:
    desk, model = workspace.desk, workspace.settings.model
    name = desk.shaped if desk.shaped in quantities else quantities[0]
    shape = model.shape_of(name)
    forms = {kind: term.forms[kind] for kind, term in SHAPES.items()}
    kinds = {"plain": _("itself")} | {kind: str(form.label) for kind, form in forms.items()}

    def reshape(new: Shape) -> None:
        shapes = {**workspace.settings.model.shapes, name: new}
        workspace.change_if_fit(
            shapes={n: s for n, s in shapes.items() if s != Shape("powers", model.degree)}
        )

    def choose(kind: str) -> None:
        reshape(Shape("powers", 1) if kind == "plain" else Shape(kind, forms[kind].usual))

    st.selectbox(_("Column"), quantities, **bound("shaped", name, partial(setattr, desk, "shaped")))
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


def _combine(workspace: Workspace) -> None:
    desk, model = workspace.desk, workspace.settings.model
    names = [name for name in workspace.dataset.table.names if name != model.target]
    usual = [*model.inputs, *names, *names]
    first, second = (name if name in names else usual[j] for j, name in enumerate(desk.combined))

    def pick(position: int, name: str) -> None:
        desk.combined[position] = name

    def add(field: Literal["products", "ratios"]) -> None:
        pair = desk.combined[0] or first, desk.combined[1] or second
        workspace.if_fit(partial(workspace.dataset.combine, field, pair))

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
                    name=text.literal(f"{short(pair[0], 18)} {sign} {short(pair[1], 18)}"),
                ),
                key=f"remove-{field}-{pair}",
                type="tertiary",
                icon=":material/close:",
                on_click=later(workspace.change, **{field: tuple(p for p in pairs if p != pair)}),
            )
