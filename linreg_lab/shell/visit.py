"""One run of the app: find this visitor's workspace, carry out what they just did, draw a page."""

from contextlib import suppress

import streamlit as st

from linreg_lab import i18n
from linreg_lab.exploring.widgets import house_card
from linreg_lab.lessons import widgets as lessons_widgets
from linreg_lab.player import assets
from linreg_lab.shell import binding, host, links, routing, sidebar, text
from linreg_lab.shell.workspace import OUT_OF_MEMORY, Workspace


def run() -> None:
    """Nothing here may be a global: this module outlives the visit, and would keep its upload."""
    host.begin_run()
    st.set_page_config(page_title="linreg-lab", page_icon="📉", layout="wide")
    workspace = _workspace()
    largest = i18n._(
        "Up to {n} MB, kept for your visit only", n=st.get_option("server.maxUploadSize")
    )
    words = host.upload_words(i18n._("Upload"), largest)
    st.html(f"<style>{assets.styles()}{host.STYLES}{words}</style>")
    name, page = routing.navigation()
    is_new_page, workspace.page = workspace.page != name, name
    if is_new_page:
        links.return_to_lesson(workspace)

    def catch_up() -> None:
        workspace.catch_up(is_new_page)
        workspace.settings  # noqa: B018  # choosing the starting model may take a while

    with st.container(key="working"):
        binding.wait_for(catch_up, outlives_run=True)
    routing.follow(workspace, page)
    links.record(workspace)
    teachers = sidebar.show(workspace)
    routing.links_for_phones()
    with suppress(routing.NothingMore):
        host.mark_routed()
        try:
            page.run()
        except MemoryError:
            text.notice(str(OUT_OF_MEMORY), "error")
    if teachers:
        with teachers:
            lessons_widgets.for_teachers(workspace)
    house_card.show(workspace)
    host.end_run(
        i18n.language.get(),
        workspace.lessons_begun,
        repr(
            (
                workspace.dataset.name,
                workspace.settings.model.target,
                workspace.settings.descent.scaling,
            )
        ),
        lambda line: binding.later(workspace.look_at, line)(),
        lambda lesson: binding.later(workspace.travel_to, lesson)(),
    )


def _workspace() -> Workspace:
    if "workspace" not in st.session_state:
        _speak(st.query_params.get("lang"))
        st.session_state["workspace"] = links.restore(host.in_address_bar())
    _speak(binding.workspace().language)
    return binding.workspace()


def _speak(chosen: str | None) -> None:
    browser = (st.context.locale or "en").split("-")[0].lower()
    i18n.language.set(next(code for code in (chosen, browser, "en") if code in i18n.LANGUAGES))
