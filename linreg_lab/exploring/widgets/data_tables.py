"""The Data page's tables."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from linreg_lab.experiment import presets
from linreg_lab.exploring.cleaning import steps
from linreg_lab.exploring.views import cells as exploring_cells
from linreg_lab.exploring.views import notes
from linreg_lab.exploring.views.steps import describe
from linreg_lab.model.design import Design
from linreg_lab.reading import entries
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session

PREVIEW_ROWS = 200
PREVIEW_CELLS = 20_000


@dataclass
class TablesState:
    first_line: int = 1  # of the preview
    example: int = 1  # the i and j of the notation
    feature: int = 1


def cleaning(session: Session, design: Design | None) -> None:
    experiment = session.experiment
    found = steps(experiment.table, experiment.settings, experiment.suspects) if design else []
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
        said = notes.about_lines(experiment.table) + (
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
        if wait_for(lambda: presets.start_afresh(experiment).settings) != experiment.settings:
            st.button(
                _("Back to the starting model"), on_click=later(session.edit, presets.start_afresh)
            )


def preview(session: Session) -> None:
    state, table = session.file_states[TablesState], session.experiment.table

    def go_to(typed: str) -> None:
        if typed.strip():
            state.first_line = entries.whole(typed, low=1)
            session.look_at(state.first_line)

    def selected() -> None:
        for row in st.session_state["preview"].selection.rows:
            later(session.look_at, int(lines[row]))()

    count = min(len(table), PREVIEW_ROWS, PREVIEW_CELLS // len(table.names))
    first = min(int(table.lines.searchsorted(state.first_line)), len(table) - count)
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


def notation(session: Session, design: Design) -> None:
    state = session.file_states[TablesState]
    with st.container(horizontal=True):
        i = st.number_input(
            _("Example i"),
            1,
            design.m,
            width=160,
            **bound("example", min(state.example, design.m), partial(setattr, state, "example")),
        )
        n = len(design.names)
        j = st.number_input(
            _("Feature j"),
            1,
            n,
            width=160,
            **bound("feature", min(state.feature, n), partial(setattr, state, "feature")),
        )
    elements.table(exploring_cells.notation(design, i, j), _("The course's symbols on this table"))
