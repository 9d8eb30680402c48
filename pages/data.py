"""Explore the file, choose its columns and clean it."""

import streamlit as st

from linreg_lab.app import banner, routing
from linreg_lab.exploring.views import notes
from linreg_lab.exploring.widgets import column_list, data_tables, explorer, file_controls
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements
from linreg_lab.ui.binding import wait_for

session = routing.enter()
trial = banner.show(session)
dataset, design = session.dataset, trial.design if trial else None
looks = wait_for(dataset.survey)

explorer.show(session, looks, trial)
column_list.show(session, looks)

st.subheader(_("Cleaning"), anchor=False)
data_tables.cleaning(session, design)

st.subheader(_("The table as it was read"), anchor=False)
data_tables.preview(session)
elements.bullets(notes.about_sheets(dataset.table))
file_controls.layout("file", dataset.table.how, dataset.chosen.reading, session.reread)

if design:
    st.subheader(_("Notation"), anchor=False)
    data_tables.notation(session.desk, design)
