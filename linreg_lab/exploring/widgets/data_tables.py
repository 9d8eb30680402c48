"""The Data page's tables."""

from functools import partial

import pandas as pd
import streamlit as st

from linreg_lab.exploring.cleaning import steps
from linreg_lab.exploring.views import cells as exploring_cells
from linreg_lab.exploring.views import notes
from linreg_lab.exploring.views.steps import describe
from linreg_lab.model.design import Design
from linreg_lab.reading import entries
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import bound, later
from linreg_lab.ui.open_file import OpenFile
from linreg_lab.ui.session import Session

PREVIEW_ROWS = 200
PREVIEW_CELLS = 20_000


def cleaning(session: Session, design: Design | None) -> None:
    dataset = session.dataset
    found = steps(dataset.table, dataset.settings, dataset.start.suspects) if design else []
    with st.container(gap="xsmall"):
        for position, step in enumerate(found):
            with elements.notice_with_buttons(
                describe(step), "info" if step.is_applied else "warning", f"step-{position}"
            ):
                label, key = (
                    _("Undo") if step.is_applied else _("Clean it"),
                    f"{step.kind}-{step.column}-{step.is_applied}",
                )
                st.button(label, key=key, on_click=later(session.change, **step.toggle))
        said = notes.about_lines(dataset.table) + (
            [
                *notes.about_rows(design),
                *notes.about_units(design.columns),
                *notes.about_features(design),
            ]
            if design
            else []
        )
        elements.bullets(
            said if said or found else [_("Nothing needed cleaning, and no line was left out.")]
        )
        if dataset.chosen.model.features is not None:
            st.button(_("Back to the starting model"), on_click=later(dataset.start_afresh))


def preview(session: Session) -> None:
    desk, table = session.desk, session.dataset.table

    def go_to(typed: str) -> None:
        if typed.strip():
            desk.first_line = entries.whole(typed, low=1)
            session.look_at(desk.first_line)

    def selected() -> None:
        for row in st.session_state["preview"].selection.rows:
            later(session.look_at, int(lines[row]))()

    count = min(len(table), PREVIEW_ROWS, PREVIEW_CELLS // len(table.names))
    first = min(int(table.lines.searchsorted(desk.first_line)), len(table) - count)
    rows = slice(first, first + count)
    lines = table.lines[rows]
    cells = {
        name: table[name].values[rows]
        if table.kind(name) == "number"
        else table.texts[name].cells[rows].to_pylist()
        for name in table.names
    }
    st.dataframe(
        pd.DataFrame(cells, index=lines),
        placeholder="",
        height=min(38 + 35 * count, 320),
        key="preview",
        on_select=selected,
        selection_mode="single-row",
        alt=_("The table as it was read"),
    )
    with elements.row("preview"):
        elements.aside(
            _(
                "Lines {first} to {last} of the file. Tick one to see it whole.",
                first=lines[0],
                last=lines[-1],
            )
        )
        st.text_input(
            _("Go to line"),
            placeholder=_("Go to line"),
            label_visibility="collapsed",
            width=130,
            **bound("go-to-line", "", go_to),
        )


def notation(desk: OpenFile, design: Design) -> None:
    with st.container(horizontal=True):
        i = st.number_input(
            _("Example i"),
            1,
            design.m,
            width=160,
            **bound("example", min(desk.example, design.m), partial(setattr, desk, "example")),
        )
        n = len(design.names)
        j = st.number_input(
            _("Feature j"),
            1,
            n,
            width=160,
            **bound("feature", min(desk.feature, n), partial(setattr, desk, "feature")),
        )
    elements.table(exploring_cells.notation(design, i, j), _("The course's symbols on this table"))
