"""The Predict page's many houses."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from linreg_core import DataError
from linreg_lab.experiment import edits
from linreg_lab.explaining.trust import Segments
from linreg_lab.explaining.views import trust
from linreg_lab.exploring.widgets import file_controls
from linreg_lab.model.design import Design, Undecided
from linreg_lab.model.pricing.predictor import Estimates, Predictor
from linreg_lab.model.pricing.to_price import FileToPrice, PricedRows, price_blank_rows
from linreg_lab.reading.options import HowRead, ReadOptions
from linreg_lab.reading.source import UnknownEncoding, legacy_readings
from linreg_lab.text.i18n import _, explain, sentences
from linreg_lab.ui import downloads, elements, opening, upload
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session
from linreg_lab.valuing.views import estimates

PREVIEW_ROWS = 1_000


@dataclass
class ResultsState:
    order: int = 0  # of the priced rows: as in the file, or bargains first (1) or last (−1)


def _set_file(session: Session, file: FileToPrice | None) -> None:
    session.to_price, session.was_meant_to_fit = file, False


def cure(session: Session, found: Estimates, key: str) -> None:
    if found.has("negative") and not session.saved:
        turn_on = later(session.edit_if_it_fits, edits.take_logarithms, True)
        st.button(_("Fit logarithms"), key=f"logarithms-{key}", on_click=turn_on)


def many_houses(session: Session, predictor: Predictor, design: Design | None) -> None:
    label = _("A file of houses to price, with the same column names")
    upload.uploader(label, "to-price", lambda *upload: _set_file(session, FileToPrice(*upload)))
    if file := session.to_price:
        with st.container(horizontal=True, gap="small"):
            upload.remove_button(file.name, partial(_set_file, session, None), "remove-to-price")
            if session.was_meant_to_fit:
                fit_it = later(opening.open_to_fit, session, file.name, file.data)
                st.button(_("Fit this file instead"), type="tertiary", on_click=fit_it)
        _price_file(session, predictor, file)
    elif design and (blank := design.target.gaps):
        elements.aside(_("Rows of your file whose target is blank: {n:,}.", n=blank))
        _results(session, predictor, wait_for(partial(price_blank_rows, predictor, design)))


def _price_file(session: Session, predictor: Predictor, file: FileToPrice) -> None:
    def reread(options: ReadOptions) -> None:
        session.to_price = replace(file, options=options)

    how, priced = HowRead(), None
    try:
        table = wait_for(partial(file.table, predictor), _("Reading the file…"))
        how = table.how
        file_controls.encoding_guess("priced", table, file.options, reread)
        priced = wait_for(partial(file.priced, predictor))
    except Undecided as error:
        file_controls.ask(error, file.options, reread)
    except DataError as error:
        reason = explain(error)
        elements.notice(
            _("“{name}” was not loaded. {reason}", name=file.name, reason=reason), "error"
        )
        if isinstance(error, UnknownEncoding):
            file_controls.other_encodings(
                "priced", legacy_readings(file.data), file.options, reread
            )
    file_controls.layout("priced", how, file.options, reread)
    if priced:
        _results(session, predictor, priced)


def _results(session: Session, predictor: Predictor, priced: PricedRows) -> None:
    for note in (
        *estimates.about_priced(priced),
        *estimates.about_later(predictor, priced.estimates),
    ):
        elements.notice(note, "warning")
    state = session.file_states[ResultsState]
    results = estimates.results(priced, state.order)
    summary = _(
        "Priced: {priced:,} of {rows:,}.", priced=results["estimate"].count(), rows=len(results)
    )
    if noted := results["note"].ne("").sum():
        summary = sentences(summary, _("With a note to read: {n:,}.", n=noted))
    if len(results) > PREVIEW_ROWS:
        summary = sentences(summary, _("The first {n:,} rows are shown.", n=PREVIEW_ROWS))
    if priced.scored:
        elements.notice(estimates.about_given(priced))
        if study := trust.ratio_study(*priced.scored):
            elements.table(study, _("Ratio study"))
        elements.side_by_side(trust.segment_tables(Segments.given(predictor, priced)))
    with elements.row("priced"):
        elements.aside(summary)
        cure(session, priced.estimates, "many")
        if priced.scored:
            orders = {
                0: _("In the file's order"),
                1: _("Bargains first"),
                -1: _("Overpriced first"),
            }
            st.selectbox(
                _("Order"),
                orders,
                format_func=orders.__getitem__,
                label_visibility="collapsed",
                width=190,
                **bound("order", state.order, partial(setattr, state, "order")),
            )
        rows, cells = (
            partial(estimates.with_inputs, priced, results),
            len(results) * len(priced.names),
        )
        is_european = priced.table.how.separator == "semicolon"
        typed = partial(rows, typed=True)
        downloads.table(_("Priced rows"), "predictions", rows, cells, typed, is_european)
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
            estimates.SOLD_ABOVE: st.column_config.NumberColumn(format="percent"),
        },
        alt=summary,
    )
