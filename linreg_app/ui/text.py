"""Showing text. Streamlit renders Markdown almost everywhere, so users' text goes as HTML."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from linreg_app.charts import markup
from linreg_app.wording.results import Grid
from linreg_app.wording.verdict import Tone
from linreg_core.progress import Progress

PATIENCE = 0.5  # seconds before work shows its progress


def notice(text: str, tone: Tone = "info") -> None:
    st.html(markup.paragraph(text, f"notice {tone}"))


def aside(text: str) -> None:
    st.html(markup.paragraph(text, "aside"))


def bullets(texts: list[str]) -> None:
    if texts:
        st.html(markup.bullets(texts))


def table(grid: Grid, caption: str) -> None:
    st.html(markup.table(grid, caption))


def literal(text: str) -> str:
    """For a widget's label: only a code span keeps links, images and formulas from forming."""
    if re.fullmatch(r"[^\W_]+([_ ][^\W_]+)*", text):
        return text  # screen readers would speak the backticks
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


@contextmanager
def working(label: str) -> Iterator[Progress]:
    """A spinner, and a bar once the work reports how far it is. Quick work shows neither."""
    bar, due = st.empty(), time.monotonic() + PATIENCE

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            bar.progress(min(done, 1.0))

    try:
        with st.spinner(label):
            yield report
    finally:
        bar.empty()
