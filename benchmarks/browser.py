"""In Chromium: how soon a new curve moves, and how smoothly α drags and twelve curves play."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser

from benchmarks.harness import Line, house_table, seconds
from tests.browser import driver

ROUNDS = 11
TWELVE = "0.001,0.002,0.003,0.005,0.01,0.02,0.03,0.05,0.1,0.3,0.5,1"

_UNTIL_IT_MOVES = """target => new Promise(done => {
  const root = document.querySelector(".linreg-player"), before = root.dataset.scene;
  const start = performance.now();
  target.click();
  (function watch() {
    const moves = root.dataset.scene !== before && root.player.timeline.moment > 0;
    moves ? done((performance.now() - start) / 1000) : requestAnimationFrame(watch);
  })();
})"""
# A frame counts when what is on screen differs from the frame before, and is not blank.
_FRAMES_A_SECOND = """() => new Promise(done => {
  const start = performance.now();
  let frames = 0, before;
  (function watch() {
    const now = document.querySelector(".linreg-player")?.player.timeline.moment
      ?? document.querySelector(".js-line")?.getAttribute("d");
    if (now && now !== before) [frames, before] = [frames + 1, now];
    const spent = performance.now() - start;
    spent < 4000 ? requestAnimationFrame(watch) : done((frames * 1000) / spent);
  })();
})"""


# The slider moves a notch in every frame, and a frame counts when its curve is a new one.
_WHILE_DRAGGING = """input => new Promise(done => {
  const { player } = input.closest(".linreg-player"), start = performance.now();
  let frames = 0, turn = 0, before;
  (function move() {
    input.valueAsNumber = turn++ % Number(input.max);
    input.dispatchEvent(new Event("input"));
    if (player.notch !== before) [frames, before] = [frames + 1, player.notch];
    const spent = performance.now() - start;
    spent < 4000 ? requestAnimationFrame(move) : done((frames * 1000) / spent);
  })();
})"""


def dragging(app: driver.Visit) -> float:
    app.page.bring_to_front()
    return float(app.player.locator(".dial input").evaluate(_WHILE_DRAGGING))


def change(app: driver.Visit, what: str, turn: int) -> float:
    app.page.bring_to_front()
    if what == "α":
        target = app.page.get_by_role("button", name=("0.1", "0.03")[turn % 2], exact=True)
    else:
        app.page.get_by_role("combobox", name="Feature scaling").click()
        target = app.page.get_by_role(
            "option", name=("Z-score, σ over m", "Z-score")[turn % 2], exact=True
        )
    spent = float(target.evaluate(_UNTIL_IT_MOVES))
    app.player.evaluate("root => root.player.seek(1)")  # so that it takes no time from the other
    app.settle()
    return spent


def latency(browser: Browser, url: str) -> Iterator[Line]:
    apps = []
    with TemporaryDirectory() as folder:
        for m in (47, 1_000_000):
            house_table(m).to_csv(path := Path(folder, f"{m}.csv"), index=False)
            apps.append(app := driver.Visit(browser, f"{url}/?iterations=1500"))
            app.upload(path)
            app.main.get_by_text(f"{m}.csv · m = {m:,} rows").wait_for(timeout=120_000)
            app.settle().playing(False)
    for what in ("α", "the scaling"):
        rounds = [[change(app, what, turn) for app in apps] for turn in range(ROUNDS)]
        small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
        work = f"change {what}, until the new curve moves, 1,000,000 × 20"
        yield Line.of(work, seconds, large, small, "47 × 20", at_most=1.3)
    small, large = map(dragging, apps)
    work, ours = "dragging α, 1,000,000 × 20", f"{large:.0f} frames a second"
    yield Line(work, ours, f"47 × 20: {small:.0f}", large / small)
    yield Line("the same", ours, "30, for smooth motion", large / 30, at_least=1)
    for app in apps:
        app.context.close()


def playback(browser: Browser, server: driver.Server, path: str, ready: str) -> tuple[float, float]:
    """Frames a second, and the share of a core that the server uses meanwhile."""
    app, process = driver.Visit(browser, f"{server.url}/{path}"), psutil.Process(server.process.pid)
    app.page.locator(ready).first.wait_for(state="attached", timeout=60_000)
    if path:
        app.settle().page.keyboard.press("Home")
    process.cpu_percent()
    found = float(app.page.evaluate(_FRAMES_A_SECOND)), process.cpu_percent() / 100
    app.context.close()
    return found


def measure() -> Iterator[Line]:
    if not driver.find_chromium():
        yield Line("the browser", "skipped: no Chromium", "")
        return
    baseline = [sys.executable, "-m", "streamlit", "run", "benchmarks/redraw_loop.py"]
    with driver.chromium() as browser:
        with driver.serve() as server:
            ours = playback(browser, server, f"compare?rates={TWELVE}", "[data-playing=true]")
            yield from latency(browser, server.url)
        with driver.serve(*baseline) as server:  # from the root, so our config.toml applies
            theirs = playback(browser, server, "", ".js-line")
    beside = f"an `st.empty` loop: {theirs[0]:.1f}"
    yield Line(
        "playing 12 runs", f"{ours[0]:.0f} frames a second", beside, ours[0] / theirs[0], at_least=5
    )
    yield Line(
        "the server meanwhile",
        f"{ours[1]:.0%} of a core",
        f"{theirs[1]:.0%}",
        ours[1] / theirs[1],
        at_most=0.05,
    )
