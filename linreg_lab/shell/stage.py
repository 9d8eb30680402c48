"""Mounting the chart player. `st.plotly_chart` would remount, and so flicker, on every change."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from linreg_lab.i18n import _
from linreg_lab.player import assets
from linreg_lab.player.scene import Event, Mount, Point, Scene, plain, read_event
from linreg_lab.shell import host
from linreg_lab.shell.binding import later, workspace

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
    scene: Scene, name: str, on_event: Callable[[Event], object] | None = None, notches: str = ""
) -> None:
    """An unchanged scene plays on undisturbed. `on_event` gets clicks on its charts and buttons.

    The slider's `notches`, as JSON, are an element of their own. Streamlit does not send a large
    element again while it stays the same.
    """
    (module, plotly), notches_id = _addresses(), notches and _digest(notches)
    html = '<div class="linreg-player"></div>'
    mount = st.components.v2.component("linreg_player", html=html, js=_LOADER, isolate_styles=False)
    key, payload = f"player-{name}", scene.to_json()
    hides = workspace().hides_answer
    lessons = workspace().lessons_begun  # each starts with the axes it needs

    def clicked() -> None:
        event = read_event(sent) if (sent := host.sent(key, "event")) else None
        if isinstance(event, Point):
            later(workspace().look_at, event.line)()
        elif event and on_event:
            later(on_event, event)()

    data = Mount(
        name=f"{name}-{lessons}",
        scene=payload,
        id=f"{_digest(payload + notches_id)}-{lessons}-{hides:d}",
        height=scene.charts[0].height
        + (180 if scene.dial else 0)
        + (30 if scene.steps is None else 70)
        + (50 if scene.readout else 0),
        module=module,
        plotly=plotly,
        notches=notches_id,
        failure=_("The charts could not be loaded. Reload the page."),
        hides_answers=hides,
    )
    mount(key=key, data=plain(data), on_event_change=clicked)
    if notches:
        with st.container(key="unseen-notches"):
            keep = st.components.v2.component("linreg_notches", js=_LOADER, isolate_styles=False)
            keep(key="notches", data={"module": module, "id": notches_id, "json": notches})
