"""“Check my run”: a box to paste into, and the answer."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from linreg_core import DataError
from linreg_core.caches import cached
from linreg_lab.checking import pasted, views
from linreg_lab.checking.check import Check, check
from linreg_lab.experiment.trial import Trial
from linreg_lab.text.i18n import _, explain
from linreg_lab.ui import elements, stage
from linreg_lab.ui.binding import bound, later, wait_for
from linreg_lab.ui.session import Session


@dataclass
class Pasted:
    text: str = ""


@cached()
def _checked(trial: Trial, typed: str) -> Check:
    return check(trial, pasted.read(typed))


def show(session: Session, trial: Trial) -> None:
    state = session.visit_states[Pasted]
    with st.expander(_("Check my run: why does my code give other numbers?"), key="check"):
        elements.aside(_("First set α, the features and the scaling as they are in your code."))
        st.text_area(
            _("Your J values, or your final θ"),
            placeholder="[6.43007496e+10 6.30367950e+10 6.17991118e+10 …]",
            help=_(
                "Paste what Python, numpy or Octave printed, or a spreadsheet's column. w and b "
                "are understood too."
            ),
            **bound("pasted", state.text, partial(setattr, state, "text")),
        )
        st.button(_("Check"))  # leaving the box sends it
        if state.text.strip():
            _answer(session, trial, state.text)


def _answer(session: Session, trial: Trial, typed: str) -> None:
    try:
        found = wait_for(partial(_checked, trial, typed))
    except DataError as error:
        elements.notice(explain(error), "error")
        return
    with elements.notice_with_buttons(views.sentence(found, trial), views.tone(found), "check"):
        if changes := found.convention(trial):
            adopt = later(session.change, **changes)
            st.button(_("Use my convention"), type="primary", on_click=adopt)
    if source := views.lines(found, trial):
        st.code(source, language="python", wrap_lines=True)
    if grid := views.theta_table(found, trial):
        elements.table(grid, "θ")
    if scene := views.check_scene(found, trial):
        stage.play(scene, "check")
