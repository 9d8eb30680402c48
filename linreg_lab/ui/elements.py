"""Showing text. Streamlit renders Markdown almost everywhere, so users' text goes as HTML."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from linreg_lab.text import markup
from linreg_lab.text.i18n import _
from linreg_lab.text.markup import Grid, Tone
from linreg_lab.ui import host


def notice(text: str, tone: Tone = "info") -> None:
    st.html(markup.paragraph(text, f"notice {tone}"))


@contextmanager
def notice_with_buttons(text: str, tone: Tone, key: str) -> Iterator[None]:
    with row(key):
        notice(text, tone)
        yield


@contextmanager
def row(key: str) -> Iterator[None]:
    """Lay elements out in a row, whose first takes the room that the others leave."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"row-{key}"):
        yield


def aside(text: str) -> None:
    st.html(markup.paragraph(text, "aside"))


def formula(text: str) -> None:
    st.html(markup.paragraph(text, "formula"))


def bullets(texts: list[str]) -> None:
    if texts:
        st.html(markup.bullets(texts))


def table(grid: Grid, caption: str) -> None:
    st.html(markup.with_save_button(markup.table(grid, caption)))


def side_by_side(tables: dict[str, Grid]) -> None:
    """Show tables, each under its caption."""
    if tables:
        for column, caption in zip(st.columns(len(tables), gap="medium"), tables, strict=True):
            with column:
                table(tables[caption], caption)


def literal(text: str) -> str:
    """Make a user's text safe in a widget's label.

    Only a code span keeps links, images and formulas from forming.
    """
    if re.fullmatch(r"[^\W_]+([_ ][^\W_]+)*", text):
        return text  # screen readers would speak the backticks
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def code(source: str, language: str) -> None:
    with st.container(gap=None):
        host.copy_button(source, _("Copy"), _("Copied"), key=f"copy-{language}")
        st.code(source, language=language, wrap_lines=True)
