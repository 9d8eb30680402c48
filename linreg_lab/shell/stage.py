"""Mounting the chart player. `st.plotly_chart` would remount, and so flicker, on every change."""

import hashlib
from collections.abc import Callable

import streamlit as st

from linreg_lab.i18n import _
from linreg_lab.player import assets
from linreg_lab.player.scene import Event, Mount, Point, Scene, plain, read_event
from linreg_lab.shell import host
from linreg_lab.shell.binding import later, workspace


def play(scene: Scene, name: str, on_event: Callable[[Event], object] | None = None) -> None:
    """An unchanged scene plays on undisturbed. `on_event` gets clicks on its charts and buttons."""
    mount = st.components.v2.component(
        "linreg_player",
        html='<div class="linreg-player"></div>',
        js=assets.script("component"),
        isolate_styles=False,
    )
    key, payload = f"player-{name}", scene.to_json()
    hides = workspace().hides_answer
    lessons = workspace().lessons_begun  # each starts with the axes it needs

    def clicked() -> None:
        event = read_event(sent) if (sent := st.session_state[key].get("event")) else None
        if isinstance(event, Point):
            later(workspace().look_at, event.line)()
        elif event and on_event:
            later(on_event, event)()

    data = Mount(
        name=f"{name}-{lessons}",
        scene=payload,
        id=f"{hashlib.sha256(payload.encode()).hexdigest()[:16]}-{lessons}-{hides:d}",
        height=scene.charts[0].height
        + (180 if scene.dial else 0)
        + (30 if scene.steps is None else 70)
        + (50 if scene.readout else 0),
        plotly=f"{host.serve_folder('plotlyjs', assets.PLOTLY_FOLDER)}/plotly.min.js",
        failure=_("The charts could not be loaded. Reload the page."),
        hides_answers=hides,
    )
    mount(key=key, data=plain(data), on_event_change=clicked)
