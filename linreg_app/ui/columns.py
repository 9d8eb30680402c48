"""The Data page's tables."""

import numpy as np
import pandas as pd
import streamlit as st

from linreg_app.charts.thumbnails import rows_to_plot, thumbnail
from linreg_app.fitting.dataset import Dataset
from linreg_app.fitting.design import Design
from linreg_app.i18n import _
from linreg_app.reading.table import Table
from linreg_app.ui import text
from linreg_app.ui.binding import remembered
from linreg_app.wording import columns

PREVIEW_ROWS = 1_000
PREVIEW_CELLS = 50_000
MOST_PLOTS = 200


def overview(dataset: Dataset) -> None:
    table, target = dataset.table, dataset.settings.target
    grid, rows = columns.overview(dataset), rows_to_plot(len(table))
    frame = pd.DataFrame(grid.rows, columns=grid.header)
    plots = [
        thumbnail(column, table[target], rows)
        if target and j < MOST_PLOTS and column.name != target
        else None
        for j, column in enumerate(table.columns.values())
    ]
    heading = _("Against the target")
    frame.insert(1, heading, plots)
    st.dataframe(
        frame,
        hide_index=True,
        row_height=52,
        height=min(38 + 52 * len(frame), 480),
        placeholder="",
        column_config={heading: st.column_config.ImageColumn(width=140)},
        alt=_("Each column's type, range and gaps"),
    )
    if len(rows) < len(table):
        text.aside(_("The small plots show a sample of {n:,} rows.", n=len(rows)))


def preview(table: Table) -> None:
    count = min(len(table), PREVIEW_ROWS, PREVIEW_CELLS // len(table.columns))
    frame = table.frame(slice(count)).set_axis(pd.Index(table.lines[:count]))
    st.dataframe(
        frame, placeholder="", height=min(38 + 35 * count, 320), alt=_("The table as it was read")
    )
    shown = _("The first {n:,} rows are shown.", n=count) + " " if count < len(table) else ""
    text.aside(shown + _("The numbers on the left are lines of the file."))


def left_out(table: Table, design: Design | None) -> None:
    total = len(table.left_out) + (len(design.rows_with_gaps) if design else 0)
    if not total:
        text.aside(_("No line was left out."))
        return
    grid = columns.left_out(table, design, PREVIEW_ROWS)
    frame = pd.DataFrame(grid.rows, columns=grid.header).astype({grid.header[0]: np.int64})
    st.dataframe(
        frame, hide_index=True, height=min(38 + 35 * len(frame), 250), alt=_("Lines left out")
    )
    if total > len(frame):
        text.aside(_("The first {n:,} of {total:,} are listed.", n=len(frame), total=total))


def notation(design: Design) -> None:
    with st.container(horizontal=True):
        i = st.number_input(
            _("Example i"),
            1,
            design.m,
            width=160,
            **remembered("example", 1, range(1, design.m + 1)),
        )
        n = len(design.terms)
        j = st.number_input(
            _("Feature j"), 1, n, width=160, **remembered("term", 1, range(1, n + 1))
        )
    text.table(columns.notation(design, i, j), _("The course's symbols on this table"))
