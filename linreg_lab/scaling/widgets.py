"""The Scaling page's table of formulas."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from linreg_lab.experiment.trial import Trial
from linreg_lab.scaling.views import ranges
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import bound
from linreg_lab.ui.session import Session


@dataclass
class FormulaState:
    column: str | None = None


def formulas(session: Session, trial: Trial) -> None:
    state, names = session.file_states[FormulaState], trial.design.names
    column = state.column if state.column in names else names[0]
    choice = bound("formula", column, partial(setattr, state, "column"))
    st.selectbox(_("Feature"), names, width=260, **choice)
    elements.table(
        ranges.formulas(trial, names.index(column)),
        _("Each scaling's formula for “{name}”", name=column),
    )
