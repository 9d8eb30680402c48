"""Explore the file, choose its columns and clean it."""

import streamlit as st

from linreg_lab.exploring.views import notes
from linreg_lab.exploring.widgets import column_list, data_tables, explorer, file_controls
from linreg_lab.i18n import _
from linreg_lab.shell import banner, routing, text
from linreg_lab.shell.binding import wait_for

workspace = routing.enter()
trial = banner.show(workspace)
dataset, design = workspace.dataset, trial.design if trial else None
looks = wait_for(dataset.survey)

explorer.show(workspace, looks, trial)
column_list.show(workspace, looks)

st.subheader(_("Cleaning"), anchor=False)
data_tables.cleaning(workspace, design)

st.subheader(_("The table as it was read"), anchor=False)
data_tables.preview(workspace)
text.bullets(notes.about_sheets(dataset.table))
file_controls.layout("file", dataset.table.how, dataset.chosen.reading, workspace.reread)

if design:
    st.subheader(_("Notation"), anchor=False)
    data_tables.notation(workspace.desk, design)
