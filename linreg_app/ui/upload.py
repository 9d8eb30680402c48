"""A file uploader that hands its file over and is empty again."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from linreg_app.i18n import _
from linreg_app.ui import text
from linreg_app.ui.binding import later
from linreg_app.wording.numbers import short


def uploader(
    label: str, name: str, receive: Callable[[str, bytes], object], hint: str | None = None
) -> None:
    """Left in the widget, a file would be copied on every rerun, and lost on a change of page."""
    turn = st.session_state.setdefault(f"{name}-turn", 0)
    key = f"{name}-{turn}"

    def uploaded() -> None:
        if file := st.session_state[key]:
            later(receive, file.name, file.getvalue())()
            st.session_state[f"{name}-turn"] = turn + 1
            context = get_script_run_ctx()
            if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    st.file_uploader(label, key=key, help=hint, on_change=uploaded)


def remove_button(file_name: str, remove: Callable[[], object], key: str) -> None:
    label = _("Remove {name}", name=text.literal(short(file_name, 22)))
    st.button(label, key=key, type="tertiary", icon=":material/close:", on_click=later(remove))
