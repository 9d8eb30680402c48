"""The Data page's columns: whether each is used, how much it helps, its type and its gaps."""

from dataclasses import dataclass

import streamlit as st

from linreg_lab.experiment import edits
from linreg_lab.exploring.survey import ColumnSummary
from linreg_lab.exploring.views import cells
from linreg_lab.reading.options import TYPES
from linreg_lab.text import labels, markup
from linreg_lab.text.formats import short
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session

AT_FIRST, AT_ONCE = 25, 100  # rows; each is several widgets
WIDTHS = [3.1, 2.2, 1.9, 2.3, 3.1]


@dataclass
class ColumnListState:
    more_columns: int = 0  # how often more were asked for


def show(session: Session, summaries: list[ColumnSummary]) -> None:
    state, reasons = (
        session.file_states[ColumnListState],
        wait_for(lambda: session.experiment.reasons),
    )
    with st.container(key="columns", gap="xxsmall"):
        headings = [_("Use"), _("Helps, by itself"), _("Type"), _("Gaps"), _("Why it was left out")]
        for cell, heading in zip(st.columns(WIDTHS, gap="xsmall"), headings, strict=True):
            cell.caption(heading)
        with st.container(
            height=250 if len(summaries) > 6 else "content", border=False, gap="xxsmall"
        ):
            for summary in summaries[: (shown := AT_FIRST + AT_ONCE * state.more_columns)]:
                _row(session, summary, str(reasons.get(summary.name, "")))
            if len(summaries) > shown:
                more = later(setattr, state, "more_columns", state.more_columns + 1)
                st.button(_("More columns ({n:,})", n=len(summaries) - shown), on_click=more)


def _row(session: Session, summary: ColumnSummary, reason: str) -> None:
    experiment, model, name = session.experiment, session.settings.model, summary.name
    is_target, is_used = name == model.target, name in (*(model.features or ()), *model.words)
    use, helps, kind, gaps, why = st.columns(WIDTHS, gap="xsmall", vertical_alignment="center")
    with use, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        ticked = bound(f"use-{name}", is_used or is_target, session.editor(edits.use, name))
        label = elements.literal(name)
        st.checkbox(label, disabled=is_target, label_visibility="collapsed", width=20, **ticked)
        st.button(
            elements.literal(short(name, 26)),
            key=f"plot-{name}",
            type="tertiary",
            on_click=later(session.show, column=name, map=None),
        )
    helps.html(
        markup.paragraph(_("the target"), "aside") if is_target else markup.meter(summary.help)
    )
    types = {key: str(labels.TYPES[key]) for key in TYPES}
    told = experiment.settings.reading.types.get(name) or summary.kind
    kind.selectbox(
        _("Type of {name}", name=label),
        TYPES,
        format_func=types.__getitem__,
        label_visibility="collapsed",
        filter_mode=None,
        **bound(f"type-{name}", told, session.editor(edits.retype, name)),
    )
    if summary.gap_share and name in model.inputs and summary.kind != "category":
        choices = cells.gap_choices(summary.gap_share)
        gaps.selectbox(
            _("Gaps in {name}", name=label),
            choices,
            format_func=choices.__getitem__,
            label_visibility="collapsed",
            filter_mode=None,
            **bound(f"fill-{name}", model.fills(name), session.editor(edits.fill, name)),
        )
    elif summary.gap_share:
        gaps.html(markup.paragraph(cells.percent(summary.gap_share), "aside"))
    if reason and not (is_used or is_target):
        why.html(markup.paragraph(reason, "aside"))
