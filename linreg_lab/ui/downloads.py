"""Buttons that download a file, which is made only on the click."""

from collections.abc import Callable
from contextvars import copy_context

import pandas as pd
import streamlit as st

from linreg_lab.text import spreadsheets
from linreg_lab.ui import host

Maker = Callable[[], pd.DataFrame]
_MEDIA = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "py": "text/x-python",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(label: str, file_name: str, make: Callable[[], bytes | str], note: str = "") -> None:
    """The file is made only on a click, in another thread, which must know the language too."""
    context = copy_context()
    st.download_button(
        label,
        lambda: context.copy().run(make),
        file_name,
        host.own_media_type(_MEDIA[file_name.rpartition(".")[2]]),
        help=note or None,
        on_click="ignore",
        icon=":material/download:",
    )


def table(
    label: str,
    stem: str,
    make: Maker,
    cells: int = 0,
    typed: Maker | None = None,
    is_european: bool = False,
) -> None:
    """`typed` makes it for a workbook, if that differs."""
    if cells <= spreadsheets.MOST_WORKBOOK_CELLS:
        download(
            f"{label} (Excel)", f"{stem}.xlsx", lambda: spreadsheets.to_workbook((typed or make)())
        )
    download(f"{label} (CSV)", f"{stem}.csv", lambda: spreadsheets.to_csv(make(), is_european))
