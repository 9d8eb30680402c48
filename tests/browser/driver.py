"""A real server and a real Chromium. The tests, the benchmarks and the pictures all use these."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.files import ROOT

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
PATIENCE_MS = 60_000 if os.environ.get("CI") else 15_000

expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    names = [
        os.environ.get("CHROMIUM"),
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until_up(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        with suppress(OSError), direct.open(f"{server.url}/_stcore/health"):
            return
        if server.process.poll() is not None:
            raise RuntimeError("the server did not start")
        time.sleep(0.1)


@contextmanager
def serve(*command, port=None, **popen):
    """By default, the checkout's app with its default settings."""
    port = port or free_port()
    command = command or (sys.executable, "-m", "linreg_lab")
    flags = [f"--server.port={port}", "--server.headless=true"]
    process = subprocess.Popen(
        [*command, *flags], **{"cwd": ROOT, "stdout": subprocess.DEVNULL, **popen}
    )
    server = Server(f"http://127.0.0.1:{port}", port, process)
    try:
        wait_until_up(server)
        yield server
    finally:
        process.kill()
        process.wait()


class Visit:
    """One visitor, in a browser profile of their own."""

    def __init__(self, browser, url, width=1280, height=720, **context):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page, self.errors, self.requests = self.context.new_page(), [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", self._follow)
        self.is_answered, self.received = False, 0  # bytes
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")
        self.player = self.page.locator(".linreg-player").first
        self.verdict = self.page.locator(".st-key-row-verdict .notice")
        self.page.goto(url)

    def _follow(self, connection):
        """Keep track of whether the last run that the page asked for has ended."""
        asked = []

        def sent(frame):
            if isinstance(frame, bytes) and BackMsg.FromString(frame).HasField("rerun_script"):
                self.is_answered = False
                asked.append(frame)

        def received(frame):
            self.received += len(frame)
            message = ForwardMsg.FromString(frame)
            if message.HasField("new_session"):  # a run begins, and answers all before it
                self.is_answered = False
                asked.clear()
            elif message.HasField("script_finished"):
                was_cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
                self.is_answered = not (asked or was_cut_short)

        connection.on("framesent", sent)
        connection.on("framereceived", received)

    def settle(self):
        """Wait until the server has answered everything so far, and the page has drawn that."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        app, quiet_frames = self.page.get_by_test_id("stApp"), 0
        while quiet_frames < 3:  # the page sends a change within a frame or two
            assert time.monotonic() < deadline, "the server did not answer"
            expect(app).to_have_attribute("data-test-script-state", "notRunning")
            self.page.evaluate("new Promise(requestAnimationFrame)")
            quiet_frames = quiet_frames + 1 if self.is_answered else 0
        return self

    def upload(self, content, name="houses.csv", into=None):
        if not isinstance(content, Path):
            data = content.encode() if isinstance(content, str) else content
            content = {"name": name, "mimeType": "text/csv", "buffer": data}
        self.settle()
        (into or self.sidebar).locator("input[type=file]").set_input_files(content)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))

    def type(self, label, text):
        self.settle()
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def choose(self, label, option):
        box = self.settle().page.get_by_role("combobox", name=label)
        box.hover()  # which may scroll, and a scroll closes an open list
        self.settle()
        box.click()
        if label == "Encoding":  # a long list holds only the options in view
            box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def click(self, label):
        self.settle()
        self.page.get_by_text(label, exact=True).filter(visible=True).first.click()

    @contextmanager
    def behind(self, door):
        self.settle().page.get_by_role("button", name=door).first.click()
        yield
        self.settle().page.keyboard.press("Escape")

    def go(self, title):
        self.settle()
        self.page.get_by_role("link", name=title, exact=True).click()
        self.settle()

    def drag(self, share):
        """Press the α slider and move it to a share of its track, without letting go."""
        expect(self.player).to_have_attribute("data-scene", re.compile("."))
        box, mouse = self.player.locator(".dial [type=range]").bounding_box(), self.page.mouse
        middle = box["y"] + box["height"] / 2
        if not self.player.evaluate("root => Boolean(root.player.slider.held)"):
            mouse.move(box["x"] + box["width"] / 2, middle)
            mouse.down()
        mouse.move(box["x"] + share * box["width"], middle, steps=4)

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def row(self, label):
        """The cells of the first table row that starts with `label`."""
        row = self.main.locator("tr").filter(
            has=self.page.locator("td:first-child", has_text=label)
        )
        expect(row.first).to_be_attached()
        return row.first.locator("td").all_text_contents()

    def iteration(self):
        expect(self.player).to_have_attribute("data-iteration", re.compile(r"\d"))
        return int(self.player.get_attribute("data-iteration"))

    def playing(self, is_playing=True):
        expect(self.player).to_have_attribute("data-playing", str(is_playing).lower())

    def ink(self):
        """How many pixels of the first chart's moving layer are painted."""
        return self.player.locator("canvas").first.evaluate(
            """c => c.getContext("2d").getImageData(0, 0, c.width, c.height).data
                .filter((alpha, i) => i % 4 === 3 && alpha).length"""
        )
