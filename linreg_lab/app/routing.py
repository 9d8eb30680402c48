"""The list of pages, and moving between them."""

import streamlit as st
from streamlit.navigation.page import Page

from linreg_lab.text.i18n import _
from linreg_lab.ui import binding, host
from linreg_lab.ui.session import Session

FIRST = "train"


def titles() -> dict[str, str]:
    return {
        "train": _("Train"),
        "compare": _("Compare"),
        "scaling": _("Scaling"),
        "model": _("Model"),
        "predict": _("Predict"),
        "data": _("Data"),
    }


def page(name: str) -> Page:
    path = "home" if name == FIRST else name  # the default page is at /, whatever this says
    return st.Page(f"pages/{name}.py", title=titles()[name], url_path=path, default=name == FIRST)


def navigation() -> tuple[str, Page]:
    by_name = st.Page(lambda: None, title=FIRST, url_path=FIRST, visibility="hidden")  # leads to /
    chosen = st.navigation([*map(page, titles()), by_name], position="top")
    return chosen.url_path or FIRST, chosen


def links_for_phones() -> None:
    """Draw links to the pages.

    On a narrow screen Streamlit moves its own into the drawer. Elsewhere these are hidden.
    """
    with st.container(horizontal=True, gap=None, key="pages"):
        for name in titles():
            st.page_link(page(name))


def follow(session: Session, current: Page) -> None:
    """Open the page that an action asked for."""
    name, session.next_page = session.next_page or session.page, None
    if name != session.page or current.url_path == FIRST:
        st.switch_page(page(name))


def enter() -> Session:
    """Every page's first call."""
    host.insist_on_router(navigation)
    return binding.session()
