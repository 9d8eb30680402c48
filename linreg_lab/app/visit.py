"""One run of the app: find this visitor's session, carry out what they just did, draw a page."""

from contextlib import suppress

import streamlit as st

from linreg_lab.app import house_card, links, routing, sidebar
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.player import assets
from linreg_lab.text import i18n
from linreg_lab.ui import binding, elements, host
from linreg_lab.ui.actions import OUT_OF_MEMORY
from linreg_lab.ui.binding import NothingMore
from linreg_lab.ui.session import Session


def run() -> None:
    """Run the app once.

    Nothing here may be a global: this module outlives the visit, and would keep its upload.
    """
    host.begin_run()
    st.set_page_config(page_title="linreg-lab", page_icon="📉", layout="wide")
    session = _session()
    largest = i18n._(
        "Up to {n} MB, kept for your visit only", n=st.get_option("server.maxUploadSize")
    )
    words = host.upload_words(i18n._("Upload"), largest)
    styles = [f"{host.serve_folder(assets.STYLES)}/{name}.css" for name in assets.APP_STYLES]
    styles.append(f"{host.serve_folder(host.STATIC)}/host.css")
    imports = "".join(f'@import "{address}";' for address in styles)
    st.html(f"<style>{imports}{words}</style>")
    name, page = routing.navigation()
    is_new_page = session.page != name
    if is_new_page:
        links.return_to_lesson(session)
    session.page = name  # only now, since reading the address may cut this run short

    def catch_up() -> None:
        session.actions.catch_up(is_new_page)
        session.settings  # noqa: B018  # choosing the starting model may take a while

    with st.container(key="working"):
        binding.wait_for(catch_up, outlives_run=True)
    routing.follow(session, page)
    links.record(session)
    teachers = sidebar.show(session)
    routing.links_for_phones()
    with suppress(NothingMore):
        host.mark_routed()
        try:
            page.run()
        except MemoryError:
            elements.notice(str(OUT_OF_MEMORY), "error")
    if teachers:
        with teachers:
            exports_widgets.for_teachers(session)
    house_card.show(session)
    host.end_run(
        session.experiment.name,
        i18n.language.get(),
        session.lessons_begun,
        repr(
            (
                session.experiment.name,
                session.settings.model.target,
                session.settings.descent.scaling,
            )
        ),
        lambda line: binding.later(session.look_at, line)(),
        lambda lesson: binding.later(links.travel_to, session, lesson)(),
    )


def _session() -> Session:
    if "session" not in st.session_state:
        _speak(st.query_params.get("lang"))
        st.session_state["session"] = links.restore(host.in_address_bar())
    _speak(binding.session().language)
    return binding.session()


def _speak(chosen: str | None) -> None:
    browser = (st.context.locale or "en").split("-")[0].lower()
    i18n.language.set(next(code for code in (chosen, browser, "en") if code in i18n.LANGUAGES))
