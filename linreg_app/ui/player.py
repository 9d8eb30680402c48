"""Mounting the chart player. `st.plotly_chart` would remount, and so flicker, on every change."""

import hashlib
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from linreg_app.charts import assets
from linreg_app.charts.scene import Scene
from linreg_app.i18n import _
from linreg_app.ui import visit
from linreg_app.ui.binding import later


def play(
    scene: Scene, name: str, on_event: Callable[[dict[str, Any]], object] | None = None
) -> None:
    """An unchanged scene plays on undisturbed. `on_event` gets clicks on its charts and buttons."""
    # This only makes the server offer plotly's own copy of plotly.js, so that no CDN is needed.
    folder = declare_component("plotlyjs", path=assets.PLOTLY_FOLDER)
    mount = st.components.v2.component(
        "linreg_player",
        html='<div class="linreg-player"></div>',
        js=assets.script("component"),
        isolate_styles=False,
    )
    key, payload = f"player-{name}", scene.to_json()
    lessons = visit.workspace().lessons_begun  # each starts with the axes it needs

    def clicked() -> None:
        if on_event and (event := st.session_state[key].get("event")):
            later(on_event, event)()

    data = {
        "name": f"{name}-{lessons}",
        "scene": payload,
        "id": f"{hashlib.sha256(payload.encode()).hexdigest()[:16]}-{lessons}",
        "height": scene.charts[0].height
        + 30
        + 40 * (scene.steps is not None)
        + 50 * bool(scene.readout),
        "plotly": f"component/{folder.name}/plotly.min.js",
        "failure": _("The charts could not be loaded. Reload the page."),
    }
    mount(key=key, data=data, on_event_change=clicked)
