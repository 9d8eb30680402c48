"""The sidebar that all pages share: file, target, features, scaling, lessons and language."""

from functools import partial
from pathlib import Path

import streamlit as st

from linreg_app import i18n
from linreg_app.fitting import sample
from linreg_app.fitting.settings import MOST_DEGREE
from linreg_app.i18n import _
from linreg_app.ui import upload
from linreg_app.ui.actions import begin_lesson, open_file
from linreg_app.ui.binding import later, setting
from linreg_app.ui.workspace import Workspace
from linreg_app.wording.labels import SCALINGS
from linreg_app.wording.lessons import LESSONS
from linreg_core import MODES

_PAGE_SCRIPT = Path(__file__).with_name("page.js").read_text("utf-8")


def show(workspace: Workspace) -> None:
    with st.sidebar:
        with st.container(gap="xsmall"):
            _file(workspace)
        _columns(workspace)
        with st.container(gap="xsmall"):
            _model(workspace)
            _lessons(workspace)
        _language(workspace)
        _page_script()


def _file(workspace: Workspace) -> None:
    upload.uploader(
        _("Your own data: CSV, text or Excel"),
        "upload",
        partial(open_file, workspace),
        _(
            "It is held in memory for your visit only. Without one, you see {n} simulated houses.",
            n=sample.HOUSES,
        ),
    )
    if workspace.own:
        upload.remove_button(workspace.own.name, partial(workspace.adopt, None), "remove-own")


def _columns(workspace: Workspace) -> None:
    settings, columns = workspace.settings, workspace.dataset.table.columns
    names = list(columns)
    targets = [n for n in names if columns[n].kind != "category" or n == settings.target]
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
        **setting("features", tuple, shown=list(settings.features or ())),
    )
    labels = {mode: str(SCALINGS[mode]) for mode in MODES}
    st.selectbox(
        _("Feature scaling"),
        MODES,
        format_func=labels.__getitem__,
        filter_mode=None,
        **setting("scaling"),
    )
    st.checkbox(_("Scale the target too"), **setting("scale_target"))


def _model(workspace: Workspace) -> None:
    settings = workspace.settings
    changed = settings.fill_gaps + settings.log_target + (settings.degree > 1)
    with st.popover(
        _("Model options") + f" ({changed})" * bool(changed), width="stretch", key="model-options"
    ):
        st.checkbox(
            _("Fill gaps with the median"),
            help=_("Otherwise a row with a gap in a chosen column is left out."),
            **setting("fill_gaps"),
        )
        st.checkbox(
            _("Fit the logarithm of the target"),
            help=_("Features then change the price by a percentage. Estimates stay in money."),
            **setting("log_target"),
        )
        st.slider(_("Powers of each feature, up to"), 1, MOST_DEGREE, **setting("degree"))


def _lessons(workspace: Workspace) -> None:
    with st.expander(_("Lessons")), st.container(gap=None):
        for position, lesson in enumerate(LESSONS, 1):
            st.button(
                ("**{}**" if lesson is workspace.lesson else "{}").format(
                    f"{position} · {lesson.title}"
                ),
                key=f"lesson-{position}",
                type="tertiary",
                on_click=later(begin_lesson, workspace, lesson),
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


def _page_script() -> None:
    st.components.v2.component("linreg_page", js=_PAGE_SCRIPT)(
        data={"language": i18n.language.get()}, key="page", on_reconnect_change=lambda: None
    )
