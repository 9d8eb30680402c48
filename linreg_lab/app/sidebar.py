"""The sidebar that all pages share: file, target, features, scaling, lessons and language."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core import MODES
from linreg_lab.experiment import edits
from linreg_lab.explaining.widgets import controls as explaining_controls
from linreg_lab.lessons import widgets as lessons_widgets
from linreg_lab.model.columns import roles
from linreg_lab.text import formats, i18n
from linreg_lab.text.formats import short
from linreg_lab.text.i18n import _
from linreg_lab.text.labels import SCALINGS
from linreg_lab.ui import elements, host, opening, upload
from linreg_lab.ui.binding import bound, later, setting
from linreg_lab.ui.session import Session


def show(session: Session) -> DeltaGenerator | None:
    """Draw the sidebar.

    Return the place for what has to wait until the page has its run, if that is open.
    """
    with st.sidebar:
        with st.container(gap="xsmall"):
            _file(session)
        is_by_hand = session.page == "train" and session.lesson and session.lesson[0].by_hand
        if not (is_by_hand or (session.saved and session.page == "predict")):
            _model(session)
        with (
            section := st.expander(_("Lessons and hand-outs"), key="teaching", on_change="rerun")
        ):
            if section.open:
                lessons_widgets.lessons(session)
            teachers = st.container() if section.open else None
        _language(session)
    return teachers


def _file(session: Session) -> None:
    upload.uploader(
        _("CSV, Excel, Parquet or a saved model"),
        "upload",
        partial(opening.open_file, session),
    )
    if session.own:
        upload.remove_button(
            session.own.experiment.name, partial(opening.make_own, session, None), "remove-own"
        )


def _model(session: Session) -> None:
    model = session.settings.model
    with st.container(gap="xsmall"):
        names = formats.listed((short(name, 20) for name in model.inputs), 8)
        elements.aside(
            _("Predicting “{target}” from: {names}", target=model.target or "?", names=names or "?")
        )
        with host.popover(_("Choose target and features"), "choose", width="stretch") as is_open:
            if is_open:
                _columns(session)
    explaining_controls.choose_preset(session)
    labels = {mode: str(SCALINGS[mode]) for mode in MODES}
    st.selectbox(
        _("Feature scaling"),
        MODES,
        format_func=labels.__getitem__,
        filter_mode=None,
        **setting("scaling"),
    )


def _columns(session: Session) -> None:
    settings, table = session.settings.model, session.experiment.table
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
            "features",
            [*(settings.features or ()), *settings.words],
            session.editor(edits.choose),
        ),
    )
    for name in settings.features or ():
        if name not in table.options.types and name in table and roles.is_code(table.glance(name)):
            st.button(
                _("Read {name} as a category", name=elements.literal(short(name, 20))),
                key=f"as-category-{name}",
                help=_("A numeric code, such as a postcode, is better as a category."),
                size="small",
                on_click=later(session.edit, edits.retype, name, "category"),
            )


def _language(session: Session) -> None:
    """Draw the language switch.

    Its callback cannot wait its turn, as the page's first words come before that.
    """
    for code, name in i18n.LANGUAGES.items():
        if code != i18n.language.get():
            switch = partial(setattr, session, "language", code)
            st.button(
                name, key="language", type="tertiary", icon=":material/language:", on_click=switch
            )
