"""Retake the pictures in the docs, and the README's animation, from the real app in Chromium."""

import io
from collections.abc import Iterator

from PIL import Image

from tests.browser import driver
from tests.files import REFERENCE, ROOT

FOLDER = ROOT / "docs" / "pictures"
REAL_FILE = REFERENCE / "houses" / "california.csv"
PAGES = {
    "train": "",
    "compare": "compare",
    "grid": "compare?race=grid",
    "scaling": "scaling?feature=size&feature=age",
    "methods": "?lesson=8",
    "model": "model",
    "predict": "predict",
    "data": "data",
    "train-zh": "?lang=zh",
    "compare-zh": "compare?lang=zh",
    "model-zh": "model?lang=zh",
    "predict-zh": "predict?lang=zh",
}
HEIGHTS = {"compare": 900, "compare-zh": 900, "grid": 920, "methods": 1020}
FRAME_MS, FRAMES_A_RUN = 90, 28


def photograph(app: driver.Visit) -> Image.Image:
    app.page.mouse.move(900, 5)
    return Image.open(io.BytesIO(app.page.screenshot())).convert("RGB")


def save(picture: Image.Image, name: str) -> None:
    picture.quantize(256, dither=Image.Dither.NONE).save(FOLDER / f"{name}.png", optimize=True)


def playback(app: driver.Visit) -> Iterator[Image.Image]:
    """The run on screen, frame by frame, so that the pace does not depend on this machine."""
    app.settle().playing(False)
    for frame in range(FRAMES_A_RUN + 1):
        app.player.evaluate(
            """({ player }, share) => {
              Object.assign(player, { isPlaying: share < 1 }).timeline.share = share;
              player.draw();
            }""",
            frame / FRAMES_A_RUN,
        )
        yield from [photograph(app).resize((960, 540))] * (10 if frame == FRAMES_A_RUN else 1)


def main() -> None:
    with driver.serve() as server, driver.chromium() as browser:

        def visit(path: str, height: int = 768) -> driver.Visit:
            app = driver.Visit(
                browser, f"{server.url}/{path}", width=1366, height=height, reduced_motion="reduce"
            )
            app.page.locator("[data-scene], .figure").first.wait_for(timeout=60_000)
            app.settle().page.wait_for_timeout(1000)
            return app

        for name, path in PAGES.items():
            app = visit(path, HEIGHTS.get(name, 768))
            save(photograph(app), name)
            app.context.close()

        if REAL_FILE.exists():
            app = visit("")
            app.upload(REAL_FILE)
            app.sees("california.csv")
            app.settle().page.wait_for_timeout(1000)
            save(photograph(app), "real")

        app = visit("?feature=size&alpha=0.3", 1200)
        app.page.get_by_label("Position").fill("110")
        save(photograph(app), "step")

        app = visit("")
        frames = [*playback(app)]
        for notch in range(FRAMES_A_RUN + 1):
            app.drag(0.35 + 0.55 * notch / FRAMES_A_RUN)
            frames += [photograph(app).resize((960, 540))] * 2
        app.page.mouse.up()
        app.go("Compare")
        frames += playback(app)
    palette = frames[-1].copy()
    palette.paste(frames[len(frames) // 2].crop((0, 0, 960, 200)))
    first, *rest = (
        f.quantize(palette=palette.quantize(255), dither=Image.Dither.NONE) for f in frames
    )
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


if __name__ == "__main__":
    main()
