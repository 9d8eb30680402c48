"""Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi to it."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress

import pytest
from websockets.sync.client import connect

from tests.browser import driver

PLAYER = "document.querySelector('.linreg-player')"
INK = f"""{PLAYER}.querySelector("canvas").getContext("2d").getImageData(0, 0, 900, 900).data
    .filter((alpha, i) => i % 4 === 3 && alpha).length"""


def eventually(attempt):
    deadline = time.monotonic() + 2 * driver.PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := attempt():
                return found
        time.sleep(0.1)
    raise TimeoutError


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.tab = {"context": self.ask("browsingContext.create", type="tab")["context"]}

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self.socket.recv(60))["result"]

    def value(self, script):
        asked = {"expression": f"JSON.stringify({script})", "awaitPromise": False}
        found = self.ask("script.evaluate", target=self.tab, **asked)
        return json.loads(found.get("result", {}).get("value", "null"))

    def mouse(self, *actions):
        source = {"type": "pointer", "id": "mouse", "actions": actions}
        self.ask("input.performActions", actions=[source], **self.tab)


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("it needs Firefox on PATH")
    port = driver.free_port()
    command = [path, "--headless", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    try:
        with eventually(lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)) as socket:
            yield Firefox(socket)
    finally:
        process.kill()
        process.wait()


def test_it_plays_and_drags(firefox, server):
    firefox.ask("browsingContext.navigate", url=f"{server.url}/?iterations=20", **firefox.tab)
    eventually(lambda: firefox.value(f"{PLAYER}.dataset.playing") == "true")
    eventually(lambda: firefox.value(f"{PLAYER}.dataset.iteration") == "20")
    played = firefox.value(INK)
    box = firefox.value(f"{PLAYER}.querySelector('.dial [type=range]').getBoundingClientRect()")
    middle, third = (
        {"type": "pointerMove", "x": int(box["x"] + share * box["width"]), "y": int(box["y"] + 20)}
        for share in (0.5, 0.3)
    )
    firefox.mouse(middle, {"type": "pointerDown", "button": 0}, third)
    alpha = eventually(lambda: firefox.value(f"{PLAYER}.player.slider.held"))
    assert 0.005 < alpha < 0.1
    assert 500 < firefox.value(INK) != played
    firefox.mouse({"type": "pointerUp", "button": 0})
    eventually(lambda: f"alpha={alpha}" in firefox.value("location.search"))
