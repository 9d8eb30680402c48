"""One column at full size, with its filter, its name and its unit."""

from functools import partial

import streamlit as st

from linreg_core.arrays import Ints
from linreg_lab.experiment import edits
from linreg_lab.experiment.trial import Trial
from linreg_lab.exploring import survey
from linreg_lab.exploring.survey import ColumnSummary
from linreg_lab.exploring.views import plots
from linreg_lab.model.columns import roles
from linreg_lab.model.filters import Filter
from linreg_lab.reading import entries
from linreg_lab.reading.categories import BLANK
from linreg_lab.reading.columns import Column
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
                lambda name: session.show(column=name, map=None),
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
                _edit(session, table.glance(summary.name))
            if position and trial:
                _map_switch(session)
        if position and trial and view.map:
            errors = wait_for(lambda: trial.fit.validation) if view.map == "error" else None
            scene = plots.map_scene(table, position, trial.design.target, kept, errors)
            stage.play(scene, "column")
            return
        draw = partial(
            plots.column_scene,
            table,
            summary.name,
            model.target,
            kept,
            trial.design.rows if trial else None,
        )
        if not summary.is_free_text and (drawn := wait_for(draw)):
            stage.play(drawn, "column")
        else:
            elements.notice(_("“{name}” has nothing to plot.", name=summary.name))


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
            _("Leave out the {n:,} over {value}", n=tail[1], value=amount(tail[0])),
            on_click=later(set_bound, "<=", shortest(tail[0])),
        )


def _edit(session: Session, column: Column) -> None:
    experiment, name = session.experiment, column.name

    def set_unit(unit: str) -> None:
        units = {**experiment.settings.reading.units, name: unit.strip()}
        session.change(units={other: told for other, told in units.items() if told})

    def rename(typed: str) -> None:
        session.show(column=name)  # so that it stays on the plot
        session.edit(edits.rename, name, typed)

    with host.popover(_("Rename"), "rename") as is_open:
        if not is_open:
            return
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
