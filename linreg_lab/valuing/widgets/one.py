"""The Predict page's one house: its form, its price, and the evidence for that."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from linreg_lab import entries, markup
from linreg_lab.exports import sheet
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.formats import number, short, span
from linreg_lab.i18n import _
from linreg_lab.model.appraiser import Appraiser
from linreg_lab.model.design import Design
from linreg_lab.model.variables import Category, Vocabulary
from linreg_lab.player.scene import Event, Pick
from linreg_lab.shell import stage, text
from linreg_lab.shell.binding import bound, later, wait_for
from linreg_lab.shell.workspace import Workspace
from linreg_lab.valuing.valuation import Valuation, text_of
from linreg_lab.valuing.views import chart, estimates, house
from linreg_lab.valuing.widgets.many import cure
from linreg_lab.years import date_of, year_of

FIELDS_IN_VIEW = 6
WIDTH = 140


def valuation_of(workspace: Workspace, appraiser: Appraiser, design: Design | None) -> Valuation:
    return workspace.desk.valuation(appraiser, design, workspace.desk.form)


def form(workspace: Workspace, valuation: Valuation) -> None:
    """A blank field shows in grey what stands in for it."""
    appraiser, desk = valuation.appraiser, workspace.desk
    order = list(appraiser.encoder.variables)
    if len(order) > FIELDS_IN_VIEW + 1:
        first = [*filter(None, [appraiser.sold]), *(appraiser.place[2:3] or appraiser.place)]
        ranked = sorted(appraiser.by_influence, key=appraiser.place.__contains__)
        order = list(dict.fromkeys([*first, *ranked]))
    count = FIELDS_IN_VIEW if len(order) > FIELDS_IN_VIEW + 1 else len(order)

    def enter(name: str, typed: str) -> None:
        desk.enter(appraiser, valuation.design, {name: typed})

    def fields(names: list[str]) -> None:
        with st.container(horizontal=True, gap="xsmall"):
            for name in names:
                _field(valuation, name, partial(enter, name))

    fields(order[:count])
    if lesser := order[count:]:
        label = _("Other fields ({n:,})", n=len(lesser))
        with (rest := st.expander(label, key="lesser", on_change="rerun")):
            fields(lesser if rest.open else [])
    if not any(desk.form):
        text.aside(_("This is the typical house. Type over any value."))
    elif any(map(valuation.is_filled, order)):
        text.aside(_("The price uses the grey values too. Type over any that you know."))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if valuation.design and len(order) > 2:
            st.text_input(
                _("Start from a line of the file"),
                placeholder=_("Start from line…"),
                label_visibility="collapsed",
                width=WIDTH,
                **bound("sale", str(desk.view.sale or ""), partial(_start_from, workspace)),
            )
        if desk.view.house and desk.view.rest:
            refill = later(lambda: desk.begin_house(desk.view.house, desk.view.sale))
            st.button(_("Fill the rest from like houses"), type="tertiary", on_click=refill)
        if any(desk.form):
            st.button(
                _("Back to the typical house"),
                type="tertiary",
                on_click=later(desk.begin_house, {}, None),
            )


def _start_from(workspace: Workspace, typed: str) -> None:
    if typed.strip():
        workspace.value_line(entries.whole(typed.strip(), low=1))


def _field(valuation: Valuation, name: str, enter: Callable[[str], None]) -> None:
    variable, is_filled = valuation.appraiser.encoder.variables[name], valuation.is_filled(name)
    label = text.literal(house.with_unit(short(name, 40), variable.source))
    given = (
        None
        if name in valuation.assumed or valuation.given[name] != valuation.given[name]
        else valuation.given[name]
    )
    how: dict[str, Any] = {"width": WIDTH}
    if is_filled or not given:
        how["placeholder"] = house.shown(variable, valuation.house[name])
    if isinstance(variable, Vocabulary):
        how["width"] = 2 * WIDTH + 8
        st.text_input(label, **how, **bound(f"text-{name}", given or "", enter))
    elif isinstance(variable, Category):
        level = None if given is None else variable.labels[int(given)]
        chosen = bound(f"level-{name}", level, lambda new: enter(new or ""))
        st.selectbox(label, sorted(variable.labels, key=str.casefold), index=None, **how, **chosen)
    elif variable.source.kind == "date":
        value = valuation.house[name]
        day = date_of(variable.median if np.isnan(value) else value)
        chosen = bound(f"date-{name}", day, lambda new: enter(text_of(variable, year_of(new))))
        ends: dict[str, Any] = {"min_value": date_of(1), "max_value": date_of(9998)}
        st.date_input(label, format="YYYY-MM-DD", width=WIDTH, **ends, **chosen)
    else:

        def read(typed: str) -> None:
            enter(text_of(variable, entries.figure(typed)) if typed.strip() else "")

        st.text_input(
            label,
            help=_("The training rows run from {span}.", span=span((variable.low, variable.high))),
            **how,
            **bound(f"amount-{name}", "" if given is None else text_of(variable, given), read),
        )


def price(workspace: Workspace, valuation: Valuation) -> None:
    appraiser, found, is_priced = (
        valuation.appraiser,
        valuation.estimates,
        not np.isnan(valuation.price),
    )
    with st.container(gap="xsmall", key="estimate"):
        if is_priced:
            text.aside(house.heading(valuation))
            with text.row("price"):
                st.html(markup.paragraph(number(valuation.price, 5), "figure"))
                make = partial(sheet.sheets, [valuation])
                exports_widgets.download(_("Valuation sheet"), "valuation.html", make)
        if said := house.price_range(valuation):
            text.notice(said)
        if change := workspace.desk.last_change:
            before = workspace.desk.valuation(appraiser, valuation.design, change[1])
            if said := house.what_if(before, valuation, change[0]):
                text.notice(said)
        said = house.warnings(valuation)
        if workspace.is_as_set and is_priced and not workspace.saved:
            if cautions := [*filter(None, [said, *estimates.about_prices(appraiser)])]:
                with st.expander(_("Statistical cautions")):
                    text.bullets(cautions)
        elif said:
            text.notice(said, "warning")
        if found.minimum and not np.isnan(best := found.minimum.price[0]):
            text.notice(_("At the minimum, the estimate is {price}.", price=number(best, 5)))
        notes = [
            house.about_sale(valuation),
            house.tested(appraiser),
            *estimates.about_medians(appraiser),
        ]
        text.aside(" ".join(filter(None, notes)) if is_priced else "")
        cure(workspace, found, "one")
        if is_priced and any(workspace.desk.form):
            st.html(markup.waterfall(house.waterfall(valuation), _("Why this price")))


def evidence(workspace: Workspace, valuation: Valuation) -> None:
    """It needs a search through the rows, so it comes after the price."""
    grid, scene = wait_for(lambda: (house.comparables(valuation), chart.maps(valuation)))
    if grid:
        text.table(grid, _("Comparable sales"))
    text.aside(house.about_comparables(valuation))

    def move(event: Event) -> None:
        if isinstance(event, Pick):
            east, north = valuation.appraiser.place[:2]
            position = {east: f"{event.x:.5f}", north: f"{event.y:.5f}"}
            workspace.desk.enter(valuation.appraiser, valuation.design, position)

    if scene:
        stage.play(scene, "surroundings", move)
