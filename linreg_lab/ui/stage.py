"""Mounting the chart player. `st.plotly_chart` would remount, and so flicker, on every change."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from linreg_lab.player import assets
from linreg_lab.player.scene import Event, Mount, Point, Scene, Track, plain, read_event, to_json
from linreg_lab.text.i18n import _
from linreg_lab.ui import host
from linreg_lab.ui.binding import later, session, wait_for

_LOADER = Path(__file__).with_name("loader.js").read_text("utf-8")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _addresses() -> tuple[str, str]:
    """A new release's scripts have a new one, since browsers keep them."""
    scripts = host.serve_folder(f"player-{assets.version()}", assets.SCRIPTS)
    return (
        f"{scripts}/component.js",
        f"{host.serve_folder('plotlyjs', assets.PLOTLY_FOLDER)}/plotly.min.js",
    )


def play(
    scene: Scene, name: str, on_event: Callable[[Event], object] | None = None, track_id: str = ""
) -> None:
    """An unchanged scene plays on undisturbed. `on_event` gets clicks on its charts and buttons."""
    module, plotly = _addresses()
    html = '<div class="linreg-player"></div>'
    mount = st.components.v2.component("linreg_player", html=html, js=_LOADER, isolate_styles=False)
    key, payload = f"player-{name}", scene.to_json()
    hides = session().hides_answer
    lessons = session().lessons_begun  # each starts with the axes it needs

    def clicked() -> None:
        st.session_state["heard"] = st.session_state.get("heard", 0) + 1
        event = read_event(sent) if (sent := host.sent(key, "event")) else None
        if isinstance(event, Point):
            later(session().look_at, event.line)()
        elif event and on_event:
            later(on_event, event)()

    data = Mount(
        name=f"{name}-{lessons}",
        scene=payload,
        id=f"{_digest(payload)}-{lessons}-{hides:d}",
        height=scene.charts[0].height
        + (180 if scene.dial else 0)
        + (30 if scene.steps is None else 70)
        + (50 if scene.readout else 0),
        module=module,
        plotly=plotly,
        track=track_id,
        heard=st.session_state.get("heard", 0),
        failure=_("The charts could not be loaded. Reload the page."),
        hides_answers=hides,
    )
    mount(key=key, data=plain(data), on_event_change=clicked)


def send_track(track_id: str, make: Callable[[], Track]) -> None:
    """The slider's runs follow the scene, and travel once. A browser that missed them, because a
    click cut that run short, asks again."""
    state = st.session_state
    with st.container(key="unseen-track"):
        place = st.empty()
    json = "" if state.get("sent-track") == track_id else wait_for(lambda: to_json(make()))
    with place:
        st.components.v2.component("linreg_track", js=_LOADER, isolate_styles=False)(
            key="track",
            data={"module": _addresses()[0], "id": track_id, "json": json},
            on_missed_change=lambda: state.pop("sent-track", None),
        )
    state["sent-track"] = track_id
