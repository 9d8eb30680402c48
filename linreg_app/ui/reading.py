"""Controls that say how a file was read, and let the visitor change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from linreg_app.i18n import _
from linreg_app.reading.options import SEPARATORS, TYPES, ReadOptions
from linreg_app.reading.table import HowRead
from linreg_app.ui.actions import reread
from linreg_app.ui.binding import bound, later, remembered
from linreg_app.ui.workspace import Workspace
from linreg_app.wording import labels

ENCODINGS = {
    "ascii": "ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 (BOM)",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "gb18030": "GB18030 · 简体中文",
    "cp950": "Big5 · 繁體中文",
    "cp932": "Shift JIS · 日本語",
    "cp949": "EUC-KR · 한국어",
    "cp1252": "Windows-1252 · é ü ñ",
    "cp1250": "Windows-1250 · ł č ő",
    "cp1251": "Windows-1251 · Кириллица",
    "cp1253": "Windows-1253 · Ελληνικά",
    "cp1254": "Windows-1254 · Türkçe",
    "cp1255": "Windows-1255 · עברית",
    "cp1256": "Windows-1256 · العربية",
    "cp1257": "Windows-1257 · ā ė ū",
    "cp1258": "Windows-1258 · Tiếng Việt",
    "cp874": "Windows-874 · ไทย",
    "mac-roman": "Mac Roman",
}


def file_controls(
    name: str, how: HowRead, options: ReadOptions, apply: Callable[[ReadOptions], object]
) -> None:
    def option(field: str, found: object) -> dict[str, Any]:
        told = getattr(options, field)
        afresh = replace(options, types={}, units={})  # the columns may be others now
        if field == "sheet":
            afresh = replace(afresh, header=None)
        return bound(
            f"{name}-{field}",
            found if told is None else told,
            lambda new: apply(replace(afresh, **{field: new})),
        )

    automatic = _("automatic")
    with st.container(horizontal=True):
        if how.sheets:
            st.selectbox(_("Sheet"), how.sheets, width=220, **option("sheet", how.sheet))
        else:
            used = options.encoding or how.encoding
            encodings = {**({used: used} if used else {}), **ENCODINGS}
            separators = {key: str(labels.SEPARATORS[key]) for key in SEPARATORS}
            for field, label, choices in (
                ("encoding", _("Encoding"), encodings),
                ("separator", _("Separator"), separators),
            ):
                st.selectbox(
                    label,
                    choices,
                    index=None,
                    format_func=choices.__getitem__,
                    placeholder=automatic,
                    width=220,
                    **option(field, getattr(how, field)),
                )
        st.number_input(
            _("Header line (0 for none)"),
            0,
            10**6,
            value=None,
            placeholder=automatic,
            width=220,
            **option("header", how.header if how != HowRead() else None),
        )


def column_controls(workspace: Workspace) -> None:
    table, options = workspace.dataset.table, workspace.settings.reading
    names, types = list(table.columns), {key: str(labels.TYPES[key]) for key in TYPES}

    def tell(field: str, name: str, value: str) -> None:
        told = {**getattr(options, field), name: value.strip()}
        changes: dict[str, Any] = {field: {key: said for key, said in told.items() if said}}
        reread(workspace, replace(options, **changes))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = table[
            st.selectbox(_("Column"), names, width=220, **remembered("column", names[0], names))
        ]
        st.selectbox(
            _("Type"),
            TYPES,
            format_func=types.__getitem__,
            width=220,
            help=_("A numeric code, such as a postcode, is better as a category."),
            **bound(
                "column-type", column.convention or column.kind, partial(tell, "types", column.name)
            ),
        )
        st.text_input(
            _("Unit"),
            width=220,
            disabled=column.kind == "date",
            help=_(
                "Cells in any other unit become gaps. Magnitudes such as k, M and 万 are converted."
            ),
            **bound("column-unit", column.unit, partial(tell, "units", column.name)),
        )
        if options != ReadOptions():
            st.button(_("Undo all changes"), on_click=later(reread, workspace, ReadOptions()))
