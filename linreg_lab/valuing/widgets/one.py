"""The Predict page's one house: its form, its price, and the evidence for that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from linreg_core import DataError
from linreg_core.caches import cached
from linreg_lab.model.design import Design
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.terms.variables import Category, Vocabulary
from linreg_lab.player.scene import Event, Pick
from linreg_lab.reading import entries
from linreg_lab.text import markup
from linreg_lab.text.formats import rounded, short, span
from linreg_lab.text.i18n import _
from linreg_lab.text.years import date_of, year_of
from linreg_lab.ui import downloads, elements, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session
from linreg_lab.valuing.form import Form, edited, refilled
from linreg_lab.valuing.valuation import Valuation, text_of, typed_from
from linreg_lab.valuing.views import chart, estimates, house, sheet
from linreg_lab.valuing.widgets.many import cure

FIELDS_IN_VIEW = 6
WIDTH = 140
LONGEST_NARROW = 11  # characters of a level that fit a field of that width


class Edit(NamedTuple):
    """The field that is being changed, and the form before its first change."""

    name: str
    before: Form


@dataclass
class FormState:
    last_edit: Edit | None = None


def _form_of(session: Session) -> Form:
    return Form(session.view.house, session.view.rest)


@cached(2)
def _valued(predictor: Predictor, design: Design | None, form: Form, sale: int | None) -> Valuation:
    return Valuation.of(predictor, design, form.typed, sale, form.rest)


def valuation_of(session: Session, predictor: Predictor, design: Design | None) -> Valuation:
    return _valued(predictor, design, _form_of(session), session.view.sale)


def _begin_house(session: Session, house: Mapping[str, str], sale: int | None) -> None:
    """Start on another house, whose blank fields are filled from similar houses."""
    session.show(house=house, rest={}, sale=sale)
    session.file_states[FormState].last_edit = None


def _refill(session: Session, predictor: Predictor) -> None:
    session.show(rest=refilled(_form_of(session), predictor.place).rest)
    session.file_states[FormState].last_edit = None


def value_line(session: Session, line: int) -> None:
    """Open the house on a line of the file on the Predict page."""
    design = session.trial().design
    if (row := design.table.row_at(line)) is None:
        raise DataError("Line {line} holds no house.", line=line)
    _begin_house(session, typed_from(design, row), int(design.table.lines[row]))
    session.line, session.saved, session.next_page = None, None, "predict"


def _enter(session: Session, shown: Valuation, texts: Mapping[str, str]) -> None:
    """Set some fields. Further changes to one field are all set against the same first price."""
    state, before, name = session.file_states[FormState], _form_of(session), next(iter(texts))
    if not state.last_edit or state.last_edit.name != name:
        state.last_edit = Edit(name, before)
    after = edited(before, valuation_of(session, shown.predictor, shown.design), texts)
    session.show(house=after.typed, rest=after.rest)


def form(session: Session, valuation: Valuation) -> None:
    """A blank field shows in grey what stands in for it."""
    predictor, is_edited = valuation.predictor, any(_form_of(session))
    order = list(predictor.encoder.variables)
    if len(order) > FIELDS_IN_VIEW + 1:
        first = [*filter(None, [predictor.sold]), *(predictor.place[2:3] or predictor.place)]
        ranked = sorted(predictor.by_influence, key=predictor.place.__contains__)
        order = list(dict.fromkeys([*first, *ranked]))
    count = FIELDS_IN_VIEW if len(order) > FIELDS_IN_VIEW + 1 else len(order)

    def enter(name: str, typed: str) -> None:
        _enter(session, valuation, {name: typed})

    def fields(names: list[str]) -> None:
        with st.container(horizontal=True, gap="xsmall"):
            for name in names:
                _field(valuation, name, partial(enter, name))

    fields(order[:count])
    if lesser := order[count:]:
        label = _("Other fields ({n:,})", n=len(lesser))
        with (rest := st.expander(label, key="lesser", on_change="rerun")):
            fields(lesser if rest.open else [])
    if not is_edited:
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
                **bound("sale", str(session.view.sale or ""), partial(_start_from, session)),
            )
        if session.view.house and session.view.rest.keys() - set(predictor.place):
            refill = later(_refill, session, predictor)
            st.button(_("Fill the rest from similar houses"), on_click=refill)
        if is_edited:
            st.button(
                _("Back to the typical house"),
                on_click=later(_begin_house, session, {}, None),
            )


def _start_from(session: Session, typed: str) -> None:
    if typed.strip():
        value_line(session, entries.whole(typed.strip(), low=1))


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
        if max(map(len, variable.labels)) > LONGEST_NARROW:
            how["width"] = 2 * WIDTH + 8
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
                st.html(markup.paragraph(house.price_text(valuation), "figure"))
                make = partial(sheet.sheets, [valuation])
                downloads.download(_("Valuation sheet"), "valuation.html", make)
        if said := house.price_range(valuation):
            elements.notice(said)
        edit = session.file_states[FormState].last_edit
        if edit and {edit.name, *edit.before.typed, *edit.before.rest} <= valuation.given.keys():
            before = _valued(predictor, valuation.design, edit.before, valuation.line)
            if said := house.what_if(before, valuation, edit.name):
                elements.notice(said)
        said = house.warnings(valuation)
        if session.is_as_set and is_priced and not session.saved:
            if cautions := [*filter(None, [said, *estimates.about_prices(predictor)])]:
                with st.expander(_("Statistical cautions")):
                    elements.bullets(cautions)
        elif said:
            elements.notice(said, "warning")
        best = found.minimum.price[0] if found.minimum else np.nan
        if not np.isnan(best):
            price = house.price_text(valuation, best) if is_priced else rounded(best, 3)
            elements.notice(_("At the minimum, the estimate is {price}.", price=price))
        notes = [
            house.about_sale(valuation),
            house.tested(predictor),
            *estimates.about_medians(predictor),
        ]
        elements.aside(" ".join(filter(None, notes)) if is_priced else "")
        cure(session, found, "one")
        if is_priced and any(_form_of(session)):
            reasons = markup.waterfall(house.waterfall(valuation), _("Why this price"))
            st.html(markup.with_save_button(reasons))


def evidence(session: Session, valuation: Valuation) -> None:
    """Draw the comparable sales.

    It needs a search through the rows, so it comes after the price.
    """
    grid, scene = wait_for(lambda: (house.comparables(valuation), chart.maps(valuation)))
    if grid:
        elements.table(grid, _("Comparable sales"))
    elements.aside(house.about_comparables(valuation))

    def move(event: Event) -> None:
        if isinstance(event, Pick):
            east, north = valuation.predictor.place[:2]
            position = {east: f"{event.x:.5f}", north: f"{event.y:.5f}"}
            _enter(session, valuation, position)

    if scene:
        stage.play(scene, "surroundings", move)
