"""The Predict page's many houses."""

from functools import partial

import streamlit as st

from linreg_core import DataError
from linreg_lab.explaining.trust import Segments
from linreg_lab.explaining.views import trust
from linreg_lab.exploring.widgets import file_controls
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.i18n import _, explain, sentences
from linreg_lab.model.appraiser import Appraiser, Estimates
from linreg_lab.model.design import Design, Undecided
from linreg_lab.model.to_price import FileToPrice, PricedRows, price_blank_rows
from linreg_lab.reading.options import HowRead, ReadOptions
from linreg_lab.reading.source import UnknownEncoding, legacy_readings
from linreg_lab.shell import text, upload
from linreg_lab.shell.binding import bound, later, wait_for
from linreg_lab.shell.workspace import Workspace
from linreg_lab.valuing.views import estimates

PREVIEW_ROWS = 1_000


def cure(workspace: Workspace, found: Estimates, key: str) -> None:
    if found.has("negative") and not workspace.saved:
        turn_on = later(workspace.take_logarithms, True)
        st.button(_("Fit logarithms"), key=f"logarithms-{key}", on_click=turn_on)


def many_houses(workspace: Workspace, appraiser: Appraiser, design: Design | None) -> None:
    label = _("A file of houses to price, with the same column names")
    upload.uploader(label, "to-price", workspace.open_to_price)
    if file := workspace.to_price:
        with st.container(horizontal=True, gap="small"):
            upload.remove_button(file.name, workspace.remove_to_price, "remove-to-price")
            if workspace.diverted is file:
                fit_it = later(workspace.open_as_data, file.name, file.data)
                st.button(_("Fit this file instead"), type="tertiary", on_click=fit_it)
        _price_file(workspace, appraiser, file)
    elif design and (blank := design.target.gaps):
        text.aside(_("Rows of your file whose target is blank: {n:,}.", n=blank))
        job = partial(price_blank_rows, appraiser, design)
        _results(
            workspace,
            appraiser,
            wait_for(partial(workspace.desk.blank_rows.get, appraiser.identity, job)),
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
        _results(workspace, appraiser, priced)


def _results(workspace: Workspace, appraiser: Appraiser, priced: PricedRows) -> None:
    for note in (
        *estimates.about_priced(priced),
        *estimates.about_later(appraiser, priced.estimates),
    ):
        text.notice(note, "warning")
    desk, results = workspace.desk, estimates.results(priced, workspace.desk.order)
    summary = _(
        "Priced: {priced:,} of {rows:,}.", priced=results["estimate"].count(), rows=len(results)
    )
    if noted := results["note"].ne("").sum():
        summary = sentences(summary, _("With a note to read: {n:,}.", n=noted))
    if len(results) > PREVIEW_ROWS:
        summary = sentences(summary, _("The first {n:,} rows are shown.", n=PREVIEW_ROWS))
    if priced.scored:
        text.notice(estimates.about_given(priced))
        if study := trust.ratio_study(*priced.scored):
            text.table(study, _("Ratio study"))
        text.side_by_side(trust.segment_tables(Segments.given(appraiser, priced)))
    with text.row("priced"):
        text.aside(summary)
        cure(workspace, priced.estimates, "many")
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
                **bound("order", desk.order, partial(setattr, desk, "order")),
            )
        rows, cells = (
            partial(estimates.with_inputs, priced, results),
            len(results) * len(priced.names),
        )
        is_european = priced.table.how.separator == "semicolon"
        typed = partial(rows, typed=True)
        exports_widgets.table(_("Priced rows"), "predictions", rows, cells, typed, is_european)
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
