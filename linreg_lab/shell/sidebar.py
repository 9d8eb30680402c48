"""The sidebar that all pages share: file, target, features, scaling, lessons and language."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core import MODES
from linreg_lab import i18n
from linreg_lab.formats import short
from linreg_lab.i18n import _
from linreg_lab.labels import SCALINGS
from linreg_lab.lessons import widgets as lessons_widgets
from linreg_lab.model import looks
from linreg_lab.shell import text, upload
from linreg_lab.shell.binding import bound, later, setting
from linreg_lab.shell.workspace import Workspace


def show(workspace: Workspace) -> DeltaGenerator:
    """Returns the place for what has to wait until the page has its run."""
    with st.sidebar:
        with st.container(gap="xsmall"):
            _file(workspace)
        if not (workspace.saved and workspace.page == "predict"):
            _columns(workspace)
        lessons_widgets.lessons(workspace)
        teachers = st.container()
        _language(workspace)
    return teachers


def _file(workspace: Workspace) -> None:
    upload.uploader(
        _("CSV, Excel, Parquet or a saved model"),
        "upload",
        workspace.open,
        _("It is held in memory for your visit only."),
    )
    if workspace.own:
        upload.remove_button(
            workspace.own.dataset.name, partial(workspace.adopt, None), "remove-own"
        )


def _columns(workspace: Workspace) -> None:
    settings, table = workspace.settings.model, workspace.dataset.table
    names = table.names
    targets = [n for n in names if table.kind(n) != "category" or n == settings.target]
    st.selectbox(
        _("Target, y"), targets, index=None if settings.target is None else 0, **setting("target")
    )
    st.multiselect(
        _("Features, x"),
        [name for name in names if name != settings.target],
        placeholder=_("Choose at least one feature."),
        help=_(
            "The Data page plots each column against the target, and says why some were not "
            "preselected."
        ),
        **bound(
            "features", [*(settings.features or ()), *settings.words], workspace.dataset.choose
        ),
    )
    for name in settings.features or ():
        if name not in table.options.types and name in table and looks.is_code(table.glance(name)):
            st.button(
                _("Read {name} as a category", name=text.literal(short(name, 20))),
                key=f"as-category-{name}",
                help=_("A numeric code, such as a postcode, is better as a category."),
                size="small",
                on_click=later(workspace.retype, name, "category"),
            )
    labels = {mode: str(SCALINGS[mode]) for mode in MODES}
    st.selectbox(
        _("Feature scaling"),
        MODES,
        format_func=labels.__getitem__,
        filter_mode=None,
        **setting("scaling"),
    )


def _language(workspace: Workspace) -> None:
    st.session_state["language"] = i18n.language.get()
    st.segmented_control(
        "Language · 语言",
        i18n.LANGUAGES,
        format_func=i18n.LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
        key="language",
        on_change=lambda: setattr(workspace, "language", st.session_state["language"]),
    )
