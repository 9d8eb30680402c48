"""One line of the file, whole, over whatever page it was clicked on."""

import streamlit as st

from linreg_lab.experiment import edits
from linreg_lab.exploring.views import cells
from linreg_lab.text import formats, i18n
from linreg_lab.text.i18n import Message, _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import later
from linreg_lab.ui.session import Session
from linreg_lab.valuing.widgets import one


def show(session: Session) -> None:
    if (asked := session.line) is None:
        return
    table, model, language = session.experiment.table, session.settings.model, i18n.language.get()
    row = table.row_at(asked)
    line = asked if row is None else int(table.lines[row])

    @st.dialog(_("Line {line}", line=line), on_dismiss=later(session.look_at, None))
    def card() -> None:
        i18n.language.set(language)  # a click in a dialog runs the dialog alone
        if session.actions.waiting:
            st.rerun()
        if row is None:
            elements.notice(cells.why_no_row(table, line))
            return
        label = _("Put it back") if line in model.dropped_lines else _("Leave it out")
        with st.container(horizontal=True):
            st.button(
                label,
                key="toggle-line",
                type="primary",
                on_click=later(toggle_line, session, line),
            )
            st.button(_("Value this house"), on_click=later(one.value_line, session, line))
        elements.table(cells.whole_row(table, row, model), _("The house as the file has it"))

    card()


def toggle_line(session: Session, line: int) -> None:
    session.look_at(None)
    session.edit_if_it_fits(edits.toggle_line, line)
    if line in session.settings.model.dropped_lines:
        said = Message("Line {line} is left out. Click it to put it back.", line=formats.line(line))
        session.tell(said)
