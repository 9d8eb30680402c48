"""The Model page's lower half. Only the section that is open is computed."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_lab.experiment import edits
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining import drivers, overfitting
from linreg_lab.explaining.history import History
from linreg_lab.explaining.trust import held_out_segments, market
from linreg_lab.explaining.views import effect_table, errors, remarks, trust
from linreg_lab.explaining.views import effects as explaining_effects
from linreg_lab.model.spec import Shape
from linreg_lab.model.validation import Validation
from linreg_lab.player.scene import Scene
from linreg_lab.text import spreadsheets
from linreg_lab.text.formats import shortest
from linreg_lab.text.i18n import _, sentences
from linreg_lab.training.views import tables as training_tables
from linreg_lab.ui import downloads, elements, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session


def first_chart(session: Session, trial: Trial) -> DeltaGenerator | None:
    """Draw what needs no held-out errors, and return the place beside it for `show` to fill."""
    if (session.view.section or "drivers") != "drivers":
        return None
    return _importances(trial)


def _importances(trial: Trial) -> DeltaGenerator:
    left, right = st.columns(2, gap="medium")
    with left:
        found = wait_for(partial(drivers.drivers, trial.fit))
        chart = explaining_effects.importance_chart(found, trial.design.spec.log_target)
        stage.play(Scene([replace(chart, height=chart.height + 45)]), "drivers")
    return right


def choose(session: Session) -> None:
    titles = {
        "drivers": _("What drives the price"),
        "errors": _("Errors"),
        "overfitting": _("Overfitting"),
        "models": _("Models compared"),
    }
    section = session.view.section or "drivers"
    st.segmented_control(
        _("Show"),
        titles,
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="large",
        **bound("section", section, lambda new: session.show(section=new)),
    )


def show(
    session: Session, trial: Trial, validation: Validation | None, beside: DeltaGenerator | None
) -> None:
    section = session.view.section
    if beside or not validation:
        _drivers(session, trial, beside or _importances(trial))
    elif section == "errors":
        _errors(trial, validation)
    elif section == "overfitting":
        _overfitting(session, trial)
    else:
        _models(session, trial)


def _column(session: Session, labels: dict[str, str]) -> str:
    name = session.view.column if session.view.column in labels else next(iter(labels))
    picked = bound("effect-of", name, lambda new: session.show(column=new))
    st.selectbox(
        _("Column"),
        labels,
        format_func=labels.__getitem__,
        width=200,
        label_visibility="collapsed",
        **picked,
    )
    return str(name)


def _drivers(session: Session, trial: Trial, beside: DeltaGenerator) -> None:
    fit, effects = trial.fit, drivers.drivers(trial.fit)
    with beside, st.container(gap="xxsmall"):
        name = _column(session, {each.name: effect_table.label(each) for each in effects})
        driver = next(each for each in effects if each.name == name)
        chosen = wait_for(partial(drivers.explained, fit, driver))
        if chart := explaining_effects.effect_chart(chosen, fit.design.spec.log_target):
            stage.play(Scene([chart]), "effect")
    with st.container(gap="xsmall"):
        grid = wait_for(partial(effect_table.effect_table, fit))
        elements.table(grid, _("What drives the price, the most important first"))
        elements.aside(effect_table.about_typical_house(fit))


def _errors(trial: Trial, validation: Validation) -> None:
    fit = trial.fit
    tested = fit.tested_prices(validation)
    picture, figures = st.columns(2, gap="medium")
    with picture:
        stage.play(Scene([errors.estimates_chart(fit, validation)]), "estimates")
    with figures:
        elements.notice(sentences(errors.which_houses(fit, validation), trust.accuracy(*tested)))
        if grid := training_tables.scores(fit):
            elements.table(grid, _("Errors"))
        elements.aside(str(training_tables.ABOUT_SCORES))

    st.subheader(_("Where it errs"), anchor=False)
    elements.aside(errors.about_cross_validation(validation))
    segments, prices = wait_for(lambda: (held_out_segments(fit), market(fit)))
    elements.side_by_side(trust.segment_tables(segments))
    picture, worst = st.columns(2, gap="medium")
    with picture:
        stage.play(errors.residuals_scene(trial, validation), "residuals")
    with worst:
        elements.table(training_tables.worst_rows(trial, validation), _("The largest errors"))
        elements.bullets(remarks.about_errors(trial.design, validation))
    if prices:
        stage.play(trust.market_scene(*prices), "market")

    if study := wait_for(partial(trust.ratio_study, *tested)):
        st.subheader(_("Ratio study"), anchor=False)
        elements.aside(sentences(str(trust.ABOUT_RATIOS), errors.which_houses(fit, validation)))
        elements.table(study, _("Each estimate divided by its price"))


def error_against_ridge(session: Session, trial: Trial) -> None:
    """Draw both errors against λ.

    While answers are hidden, the player leaves the held-out curve out.
    """
    ridge = trial.settings.model.ridge
    curve = wait_for(partial(overfitting.against_ridge, trial.basis, trial.problem.scaling.mode))
    if not curve:
        return
    stage.play(errors.error_scene(curve, _("Error against λ"), "λ", ridge), "ridges")
    if curve.best != ridge and not session.hides_answer:
        label = _("Use λ = {value}", value=shortest(curve.best))
        st.button(label, on_click=later(session.change, ridge=curve.best))


def _overfitting(session: Session, trial: Trial) -> None:
    model, table = trial.settings.model, trial.design.table
    if said := remarks.about_penalties(trial.fit):
        elements.notice(said)
        return
    ridges, degrees = st.columns(2, gap="medium")
    with ridges:
        error_against_ridge(session, trial)
    features = [name for name in trial.fit.by_influence if name in (model.features or ())]
    quantities = [name for name in features if table.kind(name) != "category"]
    if not quantities:
        return
    with degrees:
        picture, controls = st.container(), st.container(horizontal=True)
        with controls:
            name = _column(session, {name: name for name in quantities})
        with picture:
            job = partial(overfitting.against_degree, trial.fit, trial.problem.scaling.mode, name)
            if not (curve := wait_for(job)):
                return
            shape = model.shape_of(name)
            now, best = shape.n if shape.kind == "powers" else 0, int(curve.best)
            stage.play(
                errors.error_scene(
                    curve, _("Error against the degree of “{name}”", name=name), _("degree"), now
                ),
                "degrees",
            )
        if best != now:
            shapes = {**model.shapes, name: Shape("powers", best)}
            controls.button(
                _("Use degree {n}", n=best), on_click=later(session.change, shapes=shapes)
            )


def _models(session: Session, trial: Trial) -> None:
    found = wait_for(
        partial(session.file_states[History].comparison, session.experiment),
        _("Measuring the error by cross-validation…"),
    )
    if not found:
        elements.notice(_("The models tried have too few rows in common to be compared."))
        return
    grid = errors.standings(found, trial)
    widths = [1.6, 5, *[1.6] * (len(grid.header) - 2), 1.3]
    with st.container(gap="xsmall", key="models"):
        for cell, heading in zip(st.columns(widths), grid.header, strict=False):
            cell.caption(heading)
        for position, (standing, row) in enumerate(zip(found.standings, grid.rows, strict=True)):
            cells = st.columns(widths, vertical_alignment="center")
            for cell, said in zip(cells, row, strict=False):
                with cell:
                    elements.aside(said)
            if not standing.is_current:
                cells[-1].button(
                    _("Go back"),
                    key=f"model-{position}",
                    size="small",
                    on_click=later(session.edit, edits.go_back, standing.tried.settings),
                )
        frame = pd.DataFrame(grid.rows, columns=grid.header)
        downloads.download("CSV", "models.csv", lambda: spreadsheets.to_csv(frame))
