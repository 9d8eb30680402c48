"""The list of pages, and the cure for a folder named `pages/`.

On a fresh server, Streamlit answers a first request for /compare by running that script alone,
without streamlit_app.py. So the router leaves a mark, and a page that finds none declares the real
navigation and asks for another run.
"""

import streamlit as st
from streamlit.navigation.page import Page

from linreg_app.i18n import _
from linreg_app.ui import visit
from linreg_app.ui.workspace import Workspace


def script(name: str) -> str:
    return f"pages/{name}.py"


def navigation() -> Page:
    titles = {
        "train": _("Train"),
        "compare": _("Compare"),
        "scaling": _("Scaling"),
        "predict": _("Predict"),
        "data": _("Data"),
    }
    pages = [
        st.Page(script(name), title=title, default=name == "train")
        for name, title in titles.items()
    ]
    return st.navigation(pages, position="top")


def go_to(name: str) -> None:
    """From an action: open this page once the action is done."""
    visit.workspace().view["next page"] = name


def current_page() -> str:
    return str(st.session_state["page name"])


def run(page: Page) -> None:
    name = visit.workspace().view.pop("next page", None)
    st.session_state["page name"] = page.url_path or "train"
    if name and name != current_page():
        st.switch_page(script(name))
    st.session_state["routed"] = True
    page.run()


def enter() -> Workspace:
    """Every page's first call."""
    if not st.session_state.pop("routed", False):
        navigation()
        st.rerun()
    return visit.workspace()
