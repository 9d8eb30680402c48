"""The pages in Streamlit's own test harness, which needs no browser."""

import base64
import html
import json
import re
from urllib.parse import parse_qs, urlencode

import numpy as np
import pytest
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from tests.files import ROOT


def arrays(sent):
    return np.frombuffer(base64.b64decode(sent["float64"])).tolist() if "float64" in sent else sent


class App:
    opened = ()  # the keys of the popovers and expanders that are open

    def __init__(self, link):
        self.kept = {}  # the scenes that a browser would have, by id
        page, _, query = link.partition("?")
        self.test = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=40)
        self.test.query_params.update(parse_qs(query, keep_blank_values=True))
        self.run()
        if page:
            self.go(page)

    def run(self):
        for key in self.opened:
            self.test.session_state[key] = True
        self.test.run()
        return self._received()

    def _received(self):
        assert [error.value for error in self.test.exception] == []
        self.kept |= {data["id"]: data["scene"] for data in self.mounts if data["scene"]}
        return self

    @property
    def mounts(self):
        sent = (json.loads(each.proto.json) for each in self.test.main.get("bidi_component"))
        return [data for data in sent if "scene" in data]

    @property
    def session(self):
        return self.test.session_state["session"]

    @property
    def text(self):
        shown = " ".join(each.proto.body for each in self.test.main.get("html"))
        return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", " ", shown))

    @property
    def scenes(self):
        """Each has the fields of its runs too."""
        return [
            json.loads(self.kept[data["id"]], object_hook=arrays)
            | json.loads(data["runs"] or "{}", object_hook=arrays)
            for data in self.mounts
        ]

    def rows(self, scene=0):
        return [row["cells"] for row in self.scenes[scene]["table"]["rows"]]

    def widget(self, kind, label):
        """Find a widget, and open the popovers if it is not on the page."""
        if not any(each.label == label for each in self.test.get(kind)):
            self.opened = ("run-settings", "choose", "by-hand", "axes", "rename", "teaching")
            self.run()
        return next(each for each in self.test.get(kind) if each.label == label)

    def close_popovers(self):
        for key in self.opened:
            self.test.session_state[key] = False
        self.opened = ()
        return self.run()

    def send(self, position=0, **event):
        """Send an event from a player, in the message that the browser would send."""
        player = [c for c in self.test.main.get("bidi_component") if '"scene"' in c.proto.json][
            position
        ]
        states = self.test._tree.get_widget_states()
        trigger = states.widgets.add(id=_make_trigger_id(player.proto.id, "events"))
        trigger.json_trigger_value = json.dumps(
            [{"event": "event", "value": {"event": event, "mark": "1"}}]
        )
        self.test._run(states)
        return self._received()

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def go(self, page):
        self.test.switch_page(f"pages/{page}.py")
        return self.run()

    def upload(self, content, name="houses.csv", where="sidebar"):
        data = content.encode() if isinstance(content, str) else content
        getattr(self.test, where).file_uploader[0].set_value((name, data, "text/csv"))
        return self.run()

    @property
    def link(self):
        return urlencode(self.test.query_params, doseq=True)


@pytest.fixture
def app(monkeypatch):
    # The harness would otherwise run pages/ the old way; browser tests cover cold links.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
    return lambda link="": App(link)
