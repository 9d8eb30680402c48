"""The Predict page's forms: one house, and many."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from linreg_core import DataError
from linreg_lab import markup
from linreg_lab.exploring.widgets import file_controls
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.formats import number, rounded, short, span
from linreg_lab.i18n import _, explain, sentences
from linreg_lab.model.appraiser import Appraiser, Estimates
from linreg_lab.model.design import Design, Undecided
from linreg_lab.model.fit import Fit
from linreg_lab.model.to_price import FileToPrice, PricedRows, price_blank_rows
from linreg_lab.model.typical import House, as_houses, typical_house
from linreg_lab.model.variables import Category, Source, Variable, Vocabulary
from linreg_lab.reading.options import HowRead, ReadOptions
from linreg_lab.reading.source import UnknownEncoding, legacy_readings
from linreg_lab.shell import text, upload
from linreg_lab.shell.binding import bound, later, wait_for
from linreg_lab.shell.desk import Desk
from linreg_lab.shell.workspace import Workspace
from linreg_lab.valuing.views import estimates
from linreg_lab.years import date_of, year_of

PREVIEW_ROWS = 1_000
FIELDS_IN_VIEW = 8


def house_form(desk: Desk, appraiser: Appraiser, fit: Fit | None) -> House:
    """A value for each feature. What the visitor typed is kept for as long as the file is."""
    variables, typed = appraiser.encoder.variables, desk.house
    house = {
        name: _value(variables[name], usual, typed)
        for name, usual in (fit.typical_house if fit else typical_house(appraiser)).items()
    }
    order = list(house if len(house) > FIELDS_IN_VIEW else variables)

    def keep(name: str, value: float | str) -> None:
        """From then on the whole house is the visitor's, and no change of model alters it."""
        for other, shown in house.items():
            each = variables[other]
            typed.setdefault(
                other, each.labels[int(shown)] if isinstance(each, Category) else shown
            )
        typed[name] = value

    def fields(names: list[str]) -> None:
        with st.container(horizontal=True):
            for name in names:
                _field(variables[name], house[name], partial(keep, name))

    fields(order[:FIELDS_IN_VIEW])
    if lesser := order[FIELDS_IN_VIEW:]:
        label = _("Features that matter less ({n:,})", n=len(lesser))
        with (rest := st.expander(label, key="lesser", on_change="rerun")):
            fields(lesser if rest.open else [])
    if typed:
        st.button(_("Back to a typical house"), on_click=later(typed.clear))
    return house


def _value(variable: Variable, usual: float, typed: dict[str, float | str]) -> float | str:
    entered = typed.get(variable.source.name)
    if isinstance(variable, Vocabulary):
        return entered if isinstance(entered, str) else usual
    if isinstance(variable, Category):
        return float(variable.labels.index(entered)) if entered in variable.labels else usual
    return entered if isinstance(entered, float) else usual


def _with_unit(name: str, source: Source) -> str:
    return f"{name} ({source.unit})" if source.unit else name


def _field(variable: Variable, value: Any, keep: Callable[[float | str], None]) -> None:
    name = variable.source.name
    label = text.literal(_with_unit(short(name, 40), variable.source))
    if isinstance(variable, Vocabulary):
        st.text_input(label, width=376, **bound(f"text-{name}", value, keep))
        return
    if isinstance(variable, Category):
        level = bound(f"level-{name}", variable.labels[int(value)], keep)
        st.selectbox(label, variable.labels, width=180, **level)
        return
    if variable.source.kind == "date":
        day = bound(f"date-{name}", date_of(value), lambda new: keep(year_of(new)))
        st.date_input(
            label,
            min_value=date_of(1),
            max_value=date_of(9998),
            format="YYYY-MM-DD",
            width=180,
            **day,
        )
        return
    tenth = np.floor(np.log10((variable.high - variable.low) or 1)) - 1
    st.number_input(
        label,
        step=float(10 ** max(tenth, -2 if value % 1 else 0)),
        format="%.10g",
        width=180,
        help=_("The training rows run from {span}.", span=span((variable.low, variable.high))),
        **bound(f"amount-{name}", value, keep),
    )


def estimate(workspace: Workspace, appraiser: Appraiser, house: House) -> bool:
    """Whether there was one to show."""
    found, target = appraiser.estimate(as_houses(house)), appraiser.target
    is_priced = not np.isnan(found.price[0])
    with st.container(gap="xsmall", key="estimate"):
        if is_priced:
            text.aside(_with_unit(_("Estimated {target}", target=target.name), target))
            st.html(markup.paragraph(number(found.price[0], 5), "figure"))
        if not np.isnan(found.low[0]):
            low, high = rounded(found.low[0], 3), rounded(found.high[0], 3)
            text.notice(_("90% range: {low} to {high}", low=low, high=high))
        if caution := estimates.cautions(found)[0]:
            text.notice(caution, "warning")
        if found.minimum and not np.isnan(best := found.minimum.price[0]):
            text.notice(_("At the minimum, the estimate is {price}.", price=number(best, 5)))
        for note in estimates.about_medians(appraiser) if is_priced else ():
            text.aside(note)
        _cure(workspace, found, "one")
    return is_priced


def _cure(workspace: Workspace, found: Estimates, key: str) -> None:
    if found.has("negative") and not workspace.saved:
        turn_on = later(workspace.take_logarithms, True)
        st.button(_("Fit logarithms"), key=f"logarithms-{key}", on_click=turn_on)


def many_houses(workspace: Workspace, appraiser: Appraiser, design: Design | None) -> None:
    label = _("A file of houses to price, with the same column names")
    upload.uploader(label, "to-price", workspace.open_to_price)
    if file := workspace.to_price:
        upload.remove_button(file.name, workspace.remove_to_price, "remove-to-price")
        _price_file(workspace, appraiser, file)
    elif design and (blank := design.target.gaps):
        text.aside(_("Rows of your file whose target is blank: {n:,}.", n=blank))
        job = partial(price_blank_rows, appraiser, design)
        _results(
            workspace, wait_for(partial(workspace.desk.blank_rows.get, appraiser.identity, job))
        )


def _price_file(workspace: Workspace, appraiser: Appraiser, file: FileToPrice) -> None:
    def reread(options: ReadOptions) -> None:
        file.options = options

    how, priced = HowRead(), None
    try:
        table = wait_for(partial(file.table, appraiser), _("Reading the file…"))
        how = table.how
        file_controls.encoding_guess("priced", table, file.options, reread)
        priced = wait_for(partial(file.priced, appraiser))
    except Undecided as error:
        file_controls.ask(error, file.options, reread)
    except DataError as error:
        reason = explain(error)
        text.notice(_("“{name}” was not loaded. {reason}", name=file.name, reason=reason), "error")
        if isinstance(error, UnknownEncoding):
            file_controls.other_encodings(
                "priced", legacy_readings(file.data), file.options, reread
            )
    file_controls.layout("priced", how, file.options, reread)
    if priced:
        _results(workspace, priced)


def _results(workspace: Workspace, priced: PricedRows) -> None:
    for note in estimates.about_priced(priced):
        text.notice(note, "warning")
    results = estimates.results(priced)
    summary = _(
        "Priced: {priced:,} of {rows:,}.", priced=results["estimate"].count(), rows=len(results)
    )
    if noted := results["note"].ne("").sum():
        summary = sentences(summary, _("With a note to read: {n:,}.", n=noted))
    if len(results) > PREVIEW_ROWS:
        summary = sentences(summary, _("The first {n:,} rows are shown.", n=PREVIEW_ROWS))
    with text.row("priced"):
        text.aside(summary)
        _cure(workspace, priced.estimates, "many")
        rows, cells = partial(estimates.with_inputs, priced), len(results) * len(priced.names)
        exports_widgets.table(
            _("Priced rows"), "predictions", rows, cells, partial(rows, typed=True)
        )
    shown = estimates.with_inputs(priced, results.head(PREVIEW_ROWS))
    places = estimates.decimals(priced.estimates)
    amount = st.column_config.NumberColumn(format=f"%,.{places}f")
    wide = st.column_config.TextColumn(width=min(60 + 7 * int(shown["note"].str.len().max()), 620))
    st.dataframe(
        shown,
        hide_index=True,
        placeholder="",
        column_config={
            **dict.fromkeys(["estimate", "low", "high", "minimum"], amount),
            "note": wide,
        },
        alt=summary,
    )
