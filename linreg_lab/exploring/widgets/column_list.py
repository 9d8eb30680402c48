"""The Data page's columns: whether each is used, how much it helps, its type and its gaps."""

from functools import partial

import streamlit as st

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


def show(session: Session, looks: list[ColumnSummary]) -> None:
    desk, reasons = session.desk, wait_for(lambda: session.dataset.reasons)
    with st.container(key="columns", gap="xxsmall"):
        headings = [_("Use"), _("Helps, by itself"), _("Type"), _("Gaps"), _("Why it was left out")]
        for cell, heading in zip(st.columns(WIDTHS, gap="xsmall"), headings, strict=True):
            cell.caption(heading)
        with st.container(height=250 if len(looks) > 6 else "content", border=False, gap="xxsmall"):
            for look in looks[: (shown := AT_FIRST + AT_ONCE * desk.more_columns)]:
                _row(session, look, str(reasons.get(look.name, "")))
            if len(looks) > shown:
                more = later(setattr, desk, "more_columns", desk.more_columns + 1)
                st.button(_("More columns ({n:,})", n=len(looks) - shown), on_click=more)


def _row(session: Session, look: ColumnSummary, reason: str) -> None:
    dataset, model, name = session.dataset, session.settings.model, look.name
    is_target, is_used = name == model.target, name in (*(model.features or ()), *model.words)
    use, helps, kind, gaps, why = st.columns(WIDTHS, gap="xsmall", vertical_alignment="center")
    with use, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        ticked = bound(f"use-{name}", is_used or is_target, partial(dataset.use, name))
        label = elements.literal(name)
        st.checkbox(label, disabled=is_target, label_visibility="collapsed", width=20, **ticked)
        st.button(
            elements.literal(short(name, 26)),
            key=f"plot-{name}",
            type="tertiary",
            on_click=later(session.show, column=name, map=None),
        )
    helps.html(markup.paragraph(_("the target"), "aside") if is_target else markup.meter(look.help))
    types = {key: str(labels.TYPES[key]) for key in TYPES}
    told = dataset.settings.reading.types.get(name) or look.kind
    kind.selectbox(
        _("Type of {name}", name=label),
        TYPES,
        format_func=types.__getitem__,
        label_visibility="collapsed",
        filter_mode=None,
        **bound(f"type-{name}", told, partial(session.retype, name)),
    )
    if look.gap_share and name in model.inputs and look.kind != "category":
        choices = cells.gap_choices(look.gap_share)
        gaps.selectbox(
            _("Gaps in {name}", name=label),
            choices,
            format_func=choices.__getitem__,
            label_visibility="collapsed",
            filter_mode=None,
            **bound(f"fill-{name}", model.fills(name), partial(dataset.fill, name)),
        )
    elif look.gap_share:
        gaps.html(markup.paragraph(cells.percent(look.gap_share), "aside"))
    if reason and not (is_used or is_target):
        why.html(markup.paragraph(reason, "aside"))
