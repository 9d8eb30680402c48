"""Taking a file in, and letting it go."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from linreg_lab.jobs.waiting import Turns
from linreg_lab.text.formats import short
from linreg_lab.text.i18n import _
from linreg_lab.ui import elements, host
from linreg_lab.ui.binding import later, later_with_progress

_READING = Turns(seconds=0.5)  # for a class that uploads at once


def uploader(label: str, name: str, receive: Callable[[str, bytes], object]) -> None:
    def in_turn(file_name: str, data: bytes) -> None:
        with _READING.taken():
            receive(file_name, data)

    def uploaded(*file: Any) -> None:
        later_with_progress(partial(in_turn, *file), said)()

    said = _("Reading the file…")  # now, as a callback does not know the language
    host.uploader(label, name, uploaded)


def remove_button(file_name: str, remove: Callable[[], object], key: str) -> None:
    def clicked() -> None:
        later(remove)()
        host.forget_downloads()

    label = _("Remove {name}", name=elements.literal(short(file_name, 22)))
    st.button(label, key=key, type="tertiary", icon=":material/close:", on_click=clicked)
