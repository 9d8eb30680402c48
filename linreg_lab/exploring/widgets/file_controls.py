"""Controls that say how a file was read, and let the visitor change it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from linreg_lab.exploring.views import notes
from linreg_lab.model.columns.names import is_price
from linreg_lab.model.design import Undecided
from linreg_lab.reading.options import DECIMALS, SEPARATORS, HowRead, ReadOptions
from linreg_lab.reading.table import Table
from linreg_lab.text import labels
from linreg_lab.text.formats import short
from linreg_lab.text.i18n import _, explain
from linreg_lab.ui import elements
from linreg_lab.ui.binding import bound, later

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
LIKELY = 4


def encoding_guess(
    name: str, table: Table, options: ReadOptions, apply: Callable[[ReadOptions], object]
) -> None:
    if not (said := notes.about_encoding(table)):
        return
    guess, readings = table.how.encoding or "", table.how.readings
    with elements.notice_with_buttons(said, "warning", f"encoding-{name}"):
        confirm = later(apply, replace(options, encoding=guess))
        st.button(_("That is right"), key=f"{name}-as-guessed", on_click=confirm)
    others = {encoding: line for encoding, line in readings.items() if line != readings[guess]}
    other_encodings(name, others, options, apply)


def other_encodings(
    name: str,
    readings: Mapping[str, str],
    options: ReadOptions,
    apply: Callable[[ReadOptions], object],
) -> None:
    """Offer each different reading once, and first any in which a column is named like a price."""
    encodings: dict[str, str] = {}
    for encoding in sorted(readings, key=lambda encoding: not is_price(readings[encoding])):
        encodings.setdefault(readings[encoding], encoding)

    def buttons(lines: list[str]) -> None:
        for line in lines:
            st.button(
                elements.literal(short(line, 24)),
                key=f"{name}-as-{encodings[line]}",
                help=ENCODINGS[encodings[line]],
                size="small",
                on_click=later(apply, replace(options, encoding=encodings[line])),
            )

    if lines := list(encodings):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption(_("Or should it read:"), width="content")
            buttons(lines[:LIKELY])
            if lines[LIKELY:]:
                with st.popover(_("More"), type="tertiary", key=f"{name}-more"):
                    buttons(lines[LIKELY:])


def ask(error: Undecided, options: ReadOptions, answer: Callable[[ReadOptions], object]) -> None:
    with elements.notice_with_buttons(explain(error), "warning", "question"):
        for kind, meaning in error.question.answers.items():
            if kind in DECIMALS:
                label = _("It means {value}", value=meaning)
                answered = replace(options, decimal=DECIMALS[kind])
            else:
                label = str(labels.TYPES[kind])
                answered = replace(options, types={**options.types, error.question.column: kind})
            st.button(label, key=f"answer-{kind}", on_click=later(answer, answered))


def layout(
    name: str, how: HowRead, options: ReadOptions, apply: Callable[[ReadOptions], object]
) -> None:
    def option(field: str, found: object) -> dict[str, Any]:
        told = getattr(options, field)
        afresh = replace(options, header=None) if field == "sheet" else options
        return bound(
            f"{name}-{field}",
            found if told is None else told,
            lambda new: apply(replace(afresh, **{field: new})),
        )

    if how.is_frame:
        return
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
