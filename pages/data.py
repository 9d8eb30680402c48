"""The table as it was read."""

from functools import partial

import streamlit as st

from linreg_app.i18n import _
from linreg_app.ui import actions, banner, columns, reading, routing, text
from linreg_app.wording import notes

workspace = routing.enter()
experiment = banner.show(workspace)
dataset, design = workspace.dataset, experiment.design if experiment else None

columns.overview(dataset)

st.subheader(_("The table as it was read"), anchor=False)
columns.preview(dataset.table)
reading.file_controls(
    "file", dataset.table.how, dataset.chosen.reading, partial(actions.reread, workspace)
)
reading.column_controls(workspace)

st.subheader(_("Lines left out"), anchor=False)
columns.left_out(dataset.table, design)

if design:
    text.bullets(notes.about_features(design))
    st.subheader(_("Notation"), anchor=False)
    columns.notation(design)
