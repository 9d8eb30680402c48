"""In Chromium: how soon a new curve moves, and how smoothly α drags and twelve curves play."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser

from benchmarks.harness import Line, house_table, seconds
from benchmarks.wire import STREAMLIT
from tests.browser import driver

ROUNDS = 11
TWELVE = "0.001,0.002,0.003,0.005,0.01,0.02,0.03,0.05,0.1,0.3,0.5,1"

# From the key or the click until the text is new, and any curve is new and moves.
_WATCH = """on => { window.answered = new Promise(done => document.addEventListener(on, () => {
  const said = () => document.querySelector(".verdict, [data-testid=stText]")?.textContent;
  const root = document.querySelector(".linreg-player");
  const [start, text, scene] = [performance.now(), said(), root?.experiment.scene];
  (function watch() {
    const moves = !root || (root.experiment.scene !== scene && root.player.timeline.moment > 0);
    const isNew = moves && said() !== text;
    isNew ? done((performance.now() - start) / 1000) : requestAnimationFrame(watch);
  })();
}, { once: true, capture: true })) }"""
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
    return float(app.player.locator(".dial [type=range]").evaluate(_WHILE_DRAGGING))


def change(app: driver.Visit, what: str, turn: int) -> float:
    app.page.bring_to_front()
    if what == "α":
        (field := app.field("Learning rate α")).fill(("0.1", "0.03")[turn % 2])
        app.page.evaluate(_WATCH, "keydown")
        field.press("Enter")
    else:
        app.page.get_by_role("combobox", name="Feature scaling").click()
        name = ("Mean normalisation", "Z-score")[turn % 2]
        (option := app.page.get_by_role("option", name=name, exact=True)).hover()
        app.page.evaluate(_WATCH, "pointerup")
        option.click()
    spent = float(app.page.evaluate("window.answered"))
    app.page.evaluate("document.querySelector('.linreg-player')?.player.seek(1)")  # to rest
    app.settle()
    return spent


def latency(browser: Browser, url: str, bare_url: str) -> Iterator[Line]:
    small, large, bare = apps = [driver.Visit(browser, each) for each in (url, url, bare_url)]
    with TemporaryDirectory() as folder:
        house_table(1_000_000).to_csv(path := Path(folder, "large.csv"), index=False)
        large.upload(path)
        large.main.get_by_text("m = 1,000,000 rows").wait_for(timeout=120_000)
    for app in (small, large):
        app.settle().playing(False)
    for what in ("α", "the scaling"):
        rounds = [
            [change(app, "α" if app is bare else what, turn) for app in apps]
            for turn in range(ROUNDS + 1)
        ]
        ours, million, least = (statistics.median(times) for times in zip(*rounds, strict=True))
        work = f"change {what}, until the verdict is new and the new curve moves"
        yield Line.of(work, seconds, ours, least, "a bare page", at_most=2)
        yield Line.of("the same on 1,000,000 × 20", seconds, million, least, at_most=2)
    rates = [dragging(app) for app in (small, large)]
    work, ours = "dragging α, 1,000,000 × 20", f"{rates[1]:.0f} frames a second"
    yield Line(work, ours, f"the sample: {rates[0]:.0f}", rates[1] / rates[0])
    yield Line("the same", ours, "30, for smooth motion", rates[1] / 30, at_least=1)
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
    with driver.chromium() as browser:
        with driver.serve() as server, driver.serve(*STREAMLIT, "benchmarks/bare_page.py") as bare:
            ours = playback(browser, server, f"compare?rates={TWELVE}", "[data-playing=true]")
            yield from latency(browser, server.url, bare.url)
        with driver.serve(
            *STREAMLIT, "benchmarks/redraw_loop.py"
        ) as server:  # from the root, so our config.toml applies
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
