"""The Data page's table of columns: a click uses one, or plots it."""

from dataclasses import dataclass

import streamlit as st

from linreg_lab.experiment import edits
from linreg_lab.exploring.survey import ColumnSummary
from linreg_lab.exploring.views.overview import overview_scene
from linreg_lab.player.scene import Event, Press
from linreg_lab.text.i18n import _
from linreg_lab.ui import stage
from linreg_lab.ui.binding import later, wait_for
from linreg_lab.ui.session import Session

AT_FIRST = 100  # rows


@dataclass
class ColumnListState:
    shows_all: bool = False


def show(session: Session, summaries: list[ColumnSummary]) -> None:
    state, experiment = session.file_states[ColumnListState], session.experiment
    shown = summaries if state.shows_all else summaries[:AT_FIRST]

    def pressed(event: Event) -> None:
        model = session.settings.model
        match event:
            case Press("plot", name):
                session.show(column=name, against=None, map=None)
            case Press("use", name):
                session.edit(edits.use, name, name not in (*(model.features or ()), *model.words))

    scene = wait_for(
        lambda: overview_scene(
            experiment.table, shown, experiment.settings.model, experiment.reasons
        )
    )
    with st.container(key="columns", gap="xsmall"):
        stage.play(scene, "columns", pressed)
        if len(shown) < len(summaries):
            label = _("Show all {n:,} columns", n=len(summaries))
            st.button(label, on_click=later(setattr, state, "shows_all", True))
