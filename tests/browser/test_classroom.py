"""Lessons, language and accessibility."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.tables import BASE

OUR_MARKUP = [".linreg-player", "[data-testid=stHtml]"]


def test_back_and_forward_return_to_the_lesson_of_that_page(visit):
    app = visit("?lesson=4")
    app.click("Next lesson")
    app.sees("Size runs to thousands")
    app.settle().page.go_back()
    app.sees("Lesson 4: α too large. Each step overshoots")
    app.settle().page.go_forward()
    app.sees("Size runs to thousands")


# Back makes two requests at once. On a slow line, the first is answered before the second arrives.
HOLD_SECOND_REQUEST = """ms => {
  const send = WebSocket.prototype.send;
  let sent = 0;
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    sent++ ? setTimeout(() => send.call(this, copy), ms) : send.call(this, copy);
  };
}"""


@pytest.mark.parametrize("delay", [0, 500])
def test_back_leaves_a_lesson_and_the_focus_follows(visit, delay):
    app = visit("?alpha=0.07")
    app.click("Lessons and hand-outs")
    app.click("1 · α too small")
    app.sees("Lesson 1:")
    expect(app.settle().main.locator(".st-key-row-lesson :focus")).to_have_count(1)
    app.page.evaluate(HOLD_SECOND_REQUEST, delay)
    app.page.go_back()
    expect(app.main).not_to_contain_text("Lesson 1:")
    expect(app.settle().page).to_have_url(re.compile(r"\?alpha=0.07$"))
    expect(app.field("Learning rate α")).to_have_value("0.07")


def test_the_lessons_run_in_turn_and_the_visitors_file_waits(visit):
    app = visit("data?alpha=0.07")
    app.upload(BASE)
    app.click("Lessons and hand-outs")
    app.click("1 · α too small")
    shown = {
        "1": "Not converged",
        "2": "Converged in",
        "3": "zig-zags",
        "4": "Diverged",
        "5": "a round bowl",
        "5b": "One α must serve",
        "6": "Scale the features",
    }
    for number, outcome in shown.items():
        app.sees(f"Lesson {number}:")
        app.sees(outcome)
        app.playing()
        expect(app.main.locator(".st-key-row-lesson")).to_be_in_viewport()
        expect(app.player.locator(".stage").first).to_be_in_viewport(ratio=0.9)
        app.main.evaluate("main => main.scrollTo(0, 400)")
        app.page.get_by_role("button", name="Next lesson").dispatch_event("click")
    expect(app.verdict).to_contain_text("J goes up and down")
    expect(app.main).not_to_contain_text(re.compile("stable below", re.IGNORECASE))
    app.click("Back to my file")
    app.sees("base.csv · m = 24")
    expect(app.field("Learning rate α")).to_have_value("0.07")


def test_chinese_follows_the_browser_and_the_switch_loses_nothing(visit):
    app = visit("?alpha=0.07&scaling=mean", locale="zh-CN")
    expect(app.player).to_contain_text("代价函数")
    expect(app.sidebar).to_contain_text("特征缩放")
    expect(app.field("学习率 α")).to_have_value("0.07")
    app.click("English")
    expect(app.verdict).to_contain_text("Converged")
    expect(app.page).to_have_url(re.compile("scaling=mean&alpha=0.07&lang=en"))


def test_reduced_motion_shows_the_finished_run(visit):
    app = visit("?iterations=40", reduced_motion="reduce")
    assert app.iteration() == 40
    assert app.player.get_attribute("data-playing") == "false"


def test_the_keyboard_alone_reaches_the_rate_the_cure_and_the_player(visit):
    app = visit().settle()

    def tab_to(target):
        for _ in range(60):
            app.page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab never reached {target}")

    tab_to(app.field("Learning rate α"))
    app.page.keyboard.press("Control+a")
    app.page.keyboard.type("5\n")
    expect(app.verdict).to_contain_text("Diverged")
    tab_to(app.page.get_by_role("button", name="Use 0.3"))
    app.page.keyboard.press("Space")
    expect(app.verdict).to_contain_text("Converged")
    tab_to(app.page.get_by_label("Position"))
    app.playing(False)
    app.page.keyboard.press("ArrowLeft")
    last = app.iteration()
    app.page.keyboard.press("Home")
    assert last > 5
    assert app.iteration() == 0


@pytest.mark.parametrize("path", ["", "compare", "scaling", "model", "predict", "data"])
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious_and_nothing_overflows(visit, path, scheme, width):
    app = visit(f"{path}?alpha=0.01", width=width, color_scheme=scheme, reduced_motion="reduce")
    app.sees("simulated houses")
    for player in app.settle().page.locator(".linreg-player").all():
        expect(player).to_have_attribute("data-scene", re.compile("."))
    found = Axe().run(app.page, context=OUR_MARKUP).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_on_a_phone_no_number_in_a_race_is_cut_or_covered(visit):
    app = visit("compare?rates=0.1,1000000", width=390, reduced_motion="reduce")
    app.row("α = 1000000")
    assert app.player.locator(".grid").evaluate("grid => grid.scrollWidth <= grid.clientWidth")
    assert app.player.locator("td").evaluate_all(
        "cells => cells.every(c => getComputedStyle(c).position === 'static')"
    )
