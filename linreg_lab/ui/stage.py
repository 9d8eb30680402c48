"""Mounting the chart player. `st.plotly_chart` would remount, and so flicker, on every change."""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from linreg_core.caches import cached
from linreg_lab.player import assets
from linreg_lab.player.scene import Event, Mount, Point, Runs, Scene, plain, read_event, to_json
from linreg_lab.text.i18n import _
from linreg_lab.ui import host
from linreg_lab.ui.binding import later, session

MOST_REMEMBERED = 12  # scenes; component.js keeps more than this


@dataclass
class Browser:
    """The scenes that the visitor's browser has been sent, and the last event that it sent."""

    scenes: deque[str] = field(default_factory=lambda: deque(maxlen=MOST_REMEMBERED))
    heard: str = ""


@cached()
def _digest(scene: Scene) -> str:
    return hashlib.sha256(scene.to_json().encode()).hexdigest()[:16]


def play(
    scene: Scene,
    name: str,
    on_event: Callable[[Event], object] | None = None,
    runs: Runs | None = None,
) -> None:
    """Show a scene. An unchanged one plays on undisturbed. `on_event` gets what is done to it.

    A scene travels once. A browser that missed it, because a click cut that run short, asks again.
    """
    current, key = session(), f"player-{name}"
    browser = current.visit_states[Browser]

    def clicked() -> None:
        if not (sent := host.sent(key, "event")):
            return
        browser.heard, event = sent["mark"], read_event(sent["event"])
        if isinstance(event, Point):
            later(session().look_at, event.line)()
        elif on_event:
            later(on_event, event)()

    is_sent = _digest(scene) in browser.scenes
    data = Mount(
        name=f"{name}-{current.lessons_begun}",  # each lesson starts with the axes that it needs
        file=current.experiment.name,
        id=_digest(scene),
        scene="" if is_sent else scene.to_json(),
        runs=to_json(runs) if runs else "",
        height=(scene.charts[0].height if scene.charts else 250)
        + (80 if scene.dial else 0)
        + (70 if runs or scene.steps is not None else 30)
        + (150 if scene.readout else 0),
        module=f"{host.serve_folder(assets.SCRIPTS)}/component.js",
        plotly=f"{host.serve_folder(assets.PLOTLY_FOLDER)}/plotly.min.js",
        heard=browser.heard if scene.dial else "",
        failure=_("The charts could not be loaded. Reload the page."),
        hides_answers=current.hides_answer,
    )
    html = '<div class="linreg-player"></div>'
    st.components.v2.component("linreg_player", html=html, js=host.LOADER, isolate_styles=False)(
        key=key, data=plain(data), on_event_change=clicked, on_missed_change=browser.scenes.clear
    )
    if not is_sent:
        browser.scenes.append(data.id)
