"""One line of the file, whole, over whatever page it was clicked on."""

import streamlit as st

from linreg_lab import i18n
from linreg_lab.exploring.views import cells
from linreg_lab.i18n import _
from linreg_lab.shell import text
from linreg_lab.shell.binding import later
from linreg_lab.shell.workspace import Workspace


def show(workspace: Workspace) -> None:
    if (asked := workspace.line) is None:
        return
    table, model, language = workspace.dataset.table, workspace.settings.model, i18n.language.get()
    row = table.row_at(asked)
    line = asked if row is None else int(table.lines[row])

    @st.dialog(_("Line {line}", line=line), on_dismiss=later(workspace.look_at, None))
    def card() -> None:
        i18n.language.set(language)  # a click in a dialog runs the dialog alone
        if workspace.actions:
            st.rerun()
        if row is None:
            text.notice(cells.why_no_row(table, line))
            return
        label = _("Put it back") if line in model.dropped_lines else _("Leave it out")
        with st.container(horizontal=True):
            st.button(
                label,
                key="toggle-line",
                type="primary",
                on_click=later(workspace.toggle_line, line),
            )
            st.button(_("Value this house"), on_click=later(workspace.value_line, line))
        text.table(cells.whole_row(table, row, model), _("The house as the file has it"))

    card()
