"""In Chromium: how soon a new curve moves, and how smoothly α drags and twelve curves play."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser

from benchmarks.harness import Line, house_table, seconds
from benchmarks.wire import STREAMLIT
from tests.browser import driver
from tests.files import REFERENCE

ROUNDS = 12  # even, so that the scaling ends as it began
TWELVE = "0.001,0.002,0.003,0.005,0.01,0.02,0.03,0.05,0.1,0.3,0.5,1"

# From the key or the click, until the first frame with a new curve and the first with a new text.
_WATCH = """on => { window.answered = new Promise(done => document.addEventListener(on, () => {
  const said = () =>
    document.querySelector(".verdict, .linreg-player tbody, [data-testid=stText]")?.textContent;
  const root = document.querySelector(".linreg-player");
  const [start, text, scene] = [performance.now(), said(), root?.dataset.scene];
  let [curve, verdict] = [0, 0];
  requestAnimationFrame(function watch() {
    const spent = (performance.now() - start) / 1000;
    if (said() !== text) verdict ||= spent;
    if (root ? root.dataset.scene !== scene : verdict) curve ||= spent;
    curve && verdict ? done([curve, verdict]) : requestAnimationFrame(watch);
  });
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


# The slider moves in every frame, and a frame counts when its curve is a new one.
_WHILE_DRAGGING = """input => new Promise(done => {
  const { player } = input.closest(".linreg-player"), start = performance.now();
  let frames = 0, turn = 0, before;
  (function move() {
    input.valueAsNumber = (turn++ % 50) / 50;
    input.dispatchEvent(new Event("input"));
    if (player.scene !== before) [frames, before] = [frames + 1, player.scene];
    const spent = performance.now() - start;
    spent < 4000 ? requestAnimationFrame(move) : done((frames * 1000) / spent);
  })();
})"""


def dragging(app: driver.Visit) -> float:
    app.page.bring_to_front()
    return float(app.player.locator(".dial [type=range]").evaluate(_WHILE_DRAGGING))


class Answer(NamedTuple):
    curve: float  # seconds, as is the next
    verdict: float
    sent: float  # bytes


def change(app: driver.Visit, what: str, turn: int) -> Answer:
    app.page.bring_to_front()
    before = app.received
    if what == "scaling":
        app.page.get_by_role("combobox", name="Feature scaling").click()
        name = ("Mean normalisation", "Z-score")[turn % 2]
        option = app.page.get_by_role("option", name=name, exact=True)
        option.hover()
        app.page.evaluate(_WATCH, "pointerup")
        option.click()
    else:
        field = app.field("Add a learning rate" if what == "rate" else "Learning rate α")
        field.fill(str((turn + 11) / 1000))
        app.page.evaluate(_WATCH, "keydown")
        field.press("Enter")
    times = app.page.evaluate("window.answered")
    app.page.evaluate("document.querySelector('.linreg-player')?.player.seek(1)")  # to rest
    sent = app.settle().received - before
    if what == "rate":
        app.page.get_by_role("button", name="Reset the rates").click()
        app.settle().player.evaluate("root => root.player.seek(1)")
    return Answer(*times, sent)


def changes(app: driver.Visit, bare: driver.Visit, what: str) -> tuple[Answer, float]:
    """Give the median answer, and the bare page's median time in the same rounds."""
    rounds = [(*change(app, what, turn), change(bare, "α", turn).verdict) for turn in range(ROUNDS)]
    curve, verdict, sent, least = map(statistics.median, zip(*rounds, strict=True))
    return Answer(curve, verdict, sent), least


def on_file(app: driver.Visit, bare: driver.Visit, name: str) -> Iterator[Line]:
    app.settle().playing(False)
    ours, least = changes(app, bare, "α")
    work = f"{name}: Enter in the α field, to the new curve"
    yield Line.of(work, seconds, ours.curve, least, "a bare page", at_most=1.5)
    yield Line.of("to the new verdict", seconds, ours.verdict, least, at_most=3)
    yield Line("sent for it", f"{ours.sent / 1000:.0f} kB", "30 kB", ours.sent / 30_000, at_most=1)
    app.click("auto")
    ours, least = changes(app, bare, "scaling")
    yield Line.of("another scaling, to the new curve", seconds, ours.curve, least, at_most=3)
    rate = dragging(app.settle())
    yield Line(
        "dragging α", f"{rate:.0f} frames a second", "the display's 60", rate / 60, at_least=0.9
    )
    app.go("Compare")
    ours, least = changes(app, bare, "rate")
    yield Line.of("another rate in the race, to its curve", seconds, ours.curve, least, at_most=3)


def latency(browser: Browser, url: str, bare_url: str) -> Iterator[Line]:
    bare = driver.Visit(browser, bare_url)
    with TemporaryDirectory() as folder:
        large = Path(folder, "large.csv")
        house_table(1_000_000).to_csv(large, index=False)
        real = REFERENCE / "houses" / "king_county.csv"
        for name, file in {
            "the sample": None,
            "King County": real,
            "1,000,000 × 20": large,
        }.items():
            if file and not file.exists():
                continue
            app = driver.Visit(browser, url)
            if file:
                app.upload(file)
                app.main.get_by_text(f"{file.name} · m =").wait_for(timeout=120_000)
            yield from on_file(app, bare, name)
            app.context.close()
    bare.context.close()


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
