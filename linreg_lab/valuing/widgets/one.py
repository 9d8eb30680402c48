"""The Predict page's one house: its form, its price, and the evidence for that."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from linreg_lab.model.design import Design
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.terms.variables import Category, Vocabulary
from linreg_lab.player.scene import Event, Pick
from linreg_lab.reading import entries
from linreg_lab.text import markup
from linreg_lab.text.formats import number, short, span
from linreg_lab.text.i18n import _
from linreg_lab.text.years import date_of, year_of
from linreg_lab.ui import downloads, elements, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session
from linreg_lab.valuing.valuation import Valuation, text_of
from linreg_lab.valuing.views import chart, estimates, house, sheet
from linreg_lab.valuing.widgets.many import cure

FIELDS_IN_VIEW = 6
WIDTH = 140


def valuation_of(session: Session, predictor: Predictor, design: Design | None) -> Valuation:
    return session.desk.valuation(predictor, design, session.desk.form)


def form(session: Session, valuation: Valuation) -> None:
    """A blank field shows in grey what stands in for it."""
    predictor, desk = valuation.predictor, session.desk
    order = list(predictor.encoder.variables)
    if len(order) > FIELDS_IN_VIEW + 1:
        first = [*filter(None, [predictor.sold]), *(predictor.place[2:3] or predictor.place)]
        ranked = sorted(predictor.by_influence, key=predictor.place.__contains__)
        order = list(dict.fromkeys([*first, *ranked]))
    count = FIELDS_IN_VIEW if len(order) > FIELDS_IN_VIEW + 1 else len(order)

    def enter(name: str, typed: str) -> None:
        desk.enter(predictor, valuation.design, {name: typed})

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
        elements.aside(_("This is the typical house. Type over any value."))
    elif any(map(valuation.is_filled, order)):
        elements.aside(_("The price uses the grey values too. Type over any that you know."))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if valuation.design and len(order) > 2:
            st.text_input(
                _("Start from a line of the file"),
                placeholder=_("Start from line…"),
                label_visibility="collapsed",
                width=WIDTH,
                **bound("sale", str(desk.view.sale or ""), partial(_start_from, session)),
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


def _start_from(session: Session, typed: str) -> None:
    if typed.strip():
        session.value_line(entries.whole(typed.strip(), low=1))


def _field(valuation: Valuation, name: str, enter: Callable[[str], None]) -> None:
    variable, is_filled = valuation.predictor.encoder.variables[name], valuation.is_filled(name)
    label = elements.literal(house.with_unit(short(name, 40), variable.source))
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


def price(session: Session, valuation: Valuation) -> None:
    predictor, found, is_priced = (
        valuation.predictor,
        valuation.estimates,
        not np.isnan(valuation.price),
    )
    with st.container(gap="xsmall", key="estimate"):
        if is_priced:
            elements.aside(house.heading(valuation))
            with elements.row("price"):
                st.html(markup.paragraph(number(valuation.price, 5), "figure"))
                make = partial(sheet.sheets, [valuation])
                downloads.download(_("Valuation sheet"), "valuation.html", make)
        if said := house.price_range(valuation):
            elements.notice(said)
        if change := session.desk.last_change:
            before = session.desk.valuation(predictor, valuation.design, change[1])
            if said := house.what_if(before, valuation, change[0]):
                elements.notice(said)
        said = house.warnings(valuation)
        if session.is_as_set and is_priced and not session.saved:
            if cautions := [*filter(None, [said, *estimates.about_prices(predictor)])]:
                with st.expander(_("Statistical cautions")):
                    elements.bullets(cautions)
        elif said:
            elements.notice(said, "warning")
        if found.minimum and not np.isnan(best := found.minimum.price[0]):
            elements.notice(_("At the minimum, the estimate is {price}.", price=number(best, 5)))
        notes = [
            house.about_sale(valuation),
            house.tested(predictor),
            *estimates.about_medians(predictor),
        ]
        elements.aside(" ".join(filter(None, notes)) if is_priced else "")
        cure(session, found, "one")
        if is_priced and any(session.desk.form):
            st.html(markup.waterfall(house.waterfall(valuation), _("Why this price")))


def evidence(session: Session, valuation: Valuation) -> None:
    """It needs a search through the rows, so it comes after the price."""
    grid, scene = wait_for(lambda: (house.comparables(valuation), chart.maps(valuation)))
    if grid:
        elements.table(grid, _("Comparable sales"))
    elements.aside(house.about_comparables(valuation))

    def move(event: Event) -> None:
        if isinstance(event, Pick):
            east, north = valuation.predictor.place[:2]
            position = {east: f"{event.x:.5f}", north: f"{event.y:.5f}"}
            session.desk.enter(valuation.predictor, valuation.design, position)

    if scene:
        stage.play(scene, "surroundings", move)
