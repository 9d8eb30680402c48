"""The start of every run: find this visitor's workspace, and carry out what they just did."""

import streamlit as st

from linreg_app import i18n
from linreg_app.charts import assets
from linreg_app.ui import janitor, links
from linreg_app.ui.workspace import Workspace
from linreg_core import DataError

_SHELL = """
[data-testid="stMainBlockContainer"] { padding-inline: clamp(1rem, 2.5vw, 3rem); max-width: 90rem }
[data-testid="stSidebarHeader"] { height: 2.2rem; margin-bottom: 0 }
[data-testid="stWidgetLabel"] code { padding: 0; background: none; color: inherit; font: inherit }
[data-testid="stMain"] [data-testid="stButtonGroup"] [role] > button { padding-inline: 0.7rem }
.st-key-verdict > :first-child, .st-key-lesson > :first-child, .st-key-guess > :first-child {
  flex: 1 1 18rem }
.st-key-working:not(:has([data-testid="stSpinner"])) { display: none }
"""


def workspace() -> Workspace:
    current: Workspace = st.session_state["workspace"]
    return current


def begin() -> Workspace:
    janitor.note_run()
    if "workspace" not in st.session_state:
        fresh = Workspace()
        _speak(st.query_params.get("lang"))
        links.restore(fresh)
        st.session_state["workspace"] = fresh
    _speak(st.session_state.get("language") or workspace().language)
    st.html(f"<style>{assets.styles()}{_SHELL}</style>")
    return workspace()


def _speak(chosen: str | None) -> None:
    browser = (st.context.locale or "en").split("-")[0].lower()
    i18n.language.set(next(code for code in (chosen, browser, "en") if code in i18n.LANGUAGES))


def catch_up(current: Workspace) -> None:
    """An action leaves the queue only once it is done, as a further click interrupts the run."""
    if current.actions:
        current.messages = []
    # In quick clicking the browser resends a value that the server has since replaced.
    current.actions = [a for a in current.actions if not a.may_be_stale] or current.actions
    with st.container(key="working"):
        while current.actions:
            action = current.actions[0]
            try:
                action.do()
            except DataError as error:
                current.messages.append(error)
            except Exception:
                current.actions = current.actions[1:]
                raise
            current.actions = [other for other in current.actions if other is not action]
    links.record(current)
