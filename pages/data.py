"""Explore the file, choose its columns and clean it."""

from functools import partial

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.experiment import edits
from linreg_lab.exploring.survey import survey
from linreg_lab.exploring.views import notes
from linreg_lab.exploring.widgets import column_list, data_tables, explorer, file_controls
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import wait_for

session = routing.enter()
trial = banner.show(session)
experiment, design = session.experiment, trial.design if trial else None
model = experiment.settings.model
summaries = wait_for(partial(survey, experiment.table, model.target, model.filters))

overview = st.container()  # filled second, as its reasons may take a while
explorer.show(session, summaries, trial)
with overview:
    column_list.show(session, summaries)

st.subheader(_("Cleaning"), anchor=False)
data_tables.cleaning(session, design)

st.subheader(_("The table as it was read"), anchor=False)
data_tables.preview(session)
elements.bullets(notes.about_sheets(experiment.table))
with st.expander(_("Read the file another way"), expanded=not notes.read_cleanly(experiment.table)):
    reread = session.editor(edits.reread)
    file_controls.layout("file", experiment.table.how, experiment.chosen.reading, reread)

if design:
    notation = st.expander(_("The course's notation"), key="notation", on_change="rerun")
    if notation.open:
        with notation:
            data_tables.notation(session, design)
