"""One column at full size beside the correlations, with its filter and how it is read."""

from functools import partial

import numpy as np
import streamlit as st

from linreg_core.arrays import Ints
from linreg_lab.experiment import edits
from linreg_lab.experiment.trial import Trial
from linreg_lab.exploring import survey
from linreg_lab.exploring.survey import ColumnSummary
from linreg_lab.exploring.views import cells, overview, plots
from linreg_lab.model.columns import roles
from linreg_lab.model.filters import Filter
from linreg_lab.player.scene import Event, Pick, Scene
from linreg_lab.reading import entries
from linreg_lab.reading.categories import BLANK
from linreg_lab.reading.columns import Column
from linreg_lab.reading.options import TYPES
from linreg_lab.text import labels
from linreg_lab.text.formats import amount, shortest
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements, host, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session

MOST_LEVELS_OFFERED = 2_000


def show(session: Session, found: list[ColumnSummary], trial: Trial | None) -> None:
    table, model, view = session.experiment.table, session.settings.model, session.view
    by_name, position = {summary.name: summary for summary in found}, roles.position(table)
    usual = next((summary for summary in found if summary.name in (model.features or ())), found[0])
    summary = by_name.get(view.column or "", usual)
    kept = wait_for(partial(survey.filtered_rows, table, model.filters))
    on_map = position and trial and view.map
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            picked = bound(
                "column",
                None if on_map else summary.name,
                lambda name: session.show(column=name, against=None, map=None),
            )
            st.selectbox(
                _("Column"),
                list(by_name),
                index=None if on_map else 0,
                placeholder=_("Column"),
                width=190,
                **picked,
            )
            if not summary.is_free_text and not on_map:
                _filter(session, table[summary.name], kept)
            if not on_map:
                _edit(session, table.glance(summary.name), summary)
            if position and trial:
                _map_switch(session)
        if position and trial and view.map:
            errors = wait_for(lambda: trial.fit.validation) if view.map == "error" else None
            scene = plots.map_scene(table, position, trial.design.target, kept, errors)
            stage.play(scene, "column")
            return
        used = trial.design.rows if trial else None
        if trial and trial.design.test:
            used = np.append(trial.design.rows, trial.design.test.rows)
        _plots(session, found, summary, kept, used)


def _plots(
    session: Session,
    found: list[ColumnSummary],
    chosen: ColumnSummary,
    kept: Ints,
    used: Ints | None,
) -> None:
    table, model = session.experiment.table, session.settings.model
    numbers = [each.name for each in found if each.kind == "number" and each.gap_share < 1]
    against = session.view.against if session.view.against in numbers else model.target
    asked = [name for name in dict.fromkeys([against, chosen.name]) if name in numbers]
    others = [name for name in numbers if name not in asked][
        : overview.MOST_CORRELATED - len(asked)
    ]
    names = [name for name in numbers if name in (*asked, *others)]

    def draw() -> Scene:
        charts = (
            []
            if chosen.is_free_text
            else plots.column_charts(table, chosen.name, against, kept, used)
        )
        if len(names) < 2:
            return Scene(charts)
        matrix = overview.correlation_chart(table, names, model.filters, len(numbers))
        return Scene([matrix, *charts], "beside")

    def picked(event: Event) -> None:
        if isinstance(event, Pick):
            across, up = (
                names[min(max(round(at), 0), len(names) - 1)] for at in (event.x, event.y)
            )
            across, up = (up, across) if across == model.target else (across, up)
            session.show(column=across, against=None if up == model.target else up)

    scene = wait_for(draw)
    if all(chart.is_pickable for chart in scene.charts):
        elements.notice(_("“{name}” has nothing to plot.", name=chosen.name))
    stage.play(scene, "column", picked)


def _map_switch(session: Session) -> None:
    colours = {"price": _("price"), "error": _("error")}
    switch = bound("map", session.view.map, lambda new: session.show(map=new))
    st.segmented_control(
        _("Map, by"), colours, format_func=colours.__getitem__, size="large", **switch
    )


def _filter(session: Session, column: Column, rows: Ints) -> None:
    name = column.name
    own = [each for each in session.settings.model.filters if each.column == name]
    if column.kind == "category":
        kept = [each.value for each in own if each.sign == "="]
        levels = sorted({*(level or BLANK for level in column.levels[:MOST_LEVELS_OFFERED]), *kept})
        st.multiselect(
            _("Keep only"),
            levels,
            placeholder=_("all levels"),
            width=340,
            **bound(
                f"keep-{name}",
                kept,
                lambda new: session.edit(
                    edits.keep, name, ("=",), [Filter(name, "=", each) for each in new]
                ),
            ),
        )
        return

    def set_bound(sign: str, typed: str) -> None:
        value = typed.strip()
        if value and column.kind == "number":
            value = shortest(entries.figure(value))
        session.edit(
            edits.keep, name, (sign, sign[0]), [Filter(name, sign, value)] if value else []
        )

    for sign, label in ((">=", _("Keep from")), ("<=", _("Keep up to"))):
        value = next((each.value for each in own if each.sign[0] == sign[0]), "")
        hint = "2014-07-02" if column.kind == "date" else _("any")
        st.text_input(
            label,
            placeholder=hint,
            width=105,
            **bound(f"{sign}{name}", value, partial(set_bound, sign)),
        )
    if (
        column.kind == "number"
        and not any(each.sign[0] == "<" for each in own)
        and (tail := survey.tail(column, rows))
    ):
        st.button(
            _("Leave out those above {value} (rows: {n:,})", n=tail[1], value=amount(tail[0])),
            on_click=later(set_bound, "<=", shortest(tail[0])),
        )


def _edit(session: Session, column: Column, summary: ColumnSummary) -> None:
    experiment, name = session.experiment, column.name

    def set_unit(unit: str) -> None:
        units = {**experiment.settings.reading.units, name: unit.strip()}
        session.change(units={other: told for other, told in units.items() if told})

    def rename(typed: str) -> None:
        session.show(column=name)  # so that it stays on the plot
        session.edit(edits.rename, name, typed)

    with host.popover(_("Type, gaps and name"), "rename") as is_open:
        if not is_open:
            return
        types, model = {key: str(labels.TYPES[key]) for key in TYPES}, session.settings.model
        told = experiment.settings.reading.types.get(name) or summary.kind
        retype = bound(f"type-{name}", told, session.editor(edits.retype, name))
        st.selectbox(_("Type"), TYPES, format_func=types.__getitem__, filter_mode=None, **retype)
        if summary.gap_share and name in model.inputs and summary.kind != "category":
            choices = cells.gap_choices(summary.gap_share)
            fill = bound(f"fill-{name}", model.fills(name), session.editor(edits.fill, name))
            st.radio(_("Gaps"), choices, format_func=choices.__getitem__, **fill)
        st.text_input(_("Name"), **bound(f"name-{name}", name, rename))
        st.text_input(
            _("Unit"),
            disabled=column.kind == "date",
            help=_(
                "Areas, periods of rent, and magnitudes such as k, M and 万 are converted. Cells "
                "in any other unit become gaps."
            ),
            **bound(f"unit-{name}", column.unit, set_unit),
        )
