"""The α slider in the app and in the hand-outs, and checking a run."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser import driver
from tests.browser.test_pages import download
from tests.browser.test_train import number
from tests.core import literal
from tests.files import FORMS
from tests.tables import BASE, ROWS

SCALED = literal.prepared(ROWS[:, :3], ROWS[:, 3], "zscore")


def shown(app):
    """The α on the slider, and the last J of the curve on screen."""
    alpha = float(app.field("Learning rate α").input_value())
    return alpha, app.player.evaluate("r => r.player.scene.charts[0].curves.at(-1).costs.at(-1)")


def assert_follows(app):
    """Leaves the slider held."""
    seen = set()
    for share in (0.2, 0.6, 0.45):
        app.drag(share)
        alpha, cost = shown(app)
        assert cost == pytest.approx(literal.descend(*SCALED, alpha, 20)[1][-1])
        seen.add((alpha, app.ink()))
    assert len(seen) == 3
    return alpha


def on_base(app):
    expect(app.player).to_have_attribute("data-scene", re.compile("."))
    of_the_sample = app.player.get_attribute("data-scene")
    app.upload(BASE)
    expect(app.player).to_have_attribute("data-scene", re.compile(f"^(?!{of_the_sample}$)."))
    return app.settle()


def test_dragging_needs_no_server_and_letting_go_gives_the_exact_run(visit):
    app = on_base(visit("?iterations=20"))
    before = app.player.get_attribute("data-scene")
    alpha = assert_follows(app)
    assert "alpha" not in app.page.url
    assert app.player.get_attribute("data-scene") == before
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile(f"alpha={alpha:g}"))
    expect(app.player.locator(".readout")).to_be_visible()


def on_a_line_that(visit, path, delivers):
    """A visit that gets what `delivers` makes of each message from the server, if anything."""
    app = visit("data")

    def connect(page):
        def pass_on(sent):
            if delivered := delivers(sent):
                page.send(delivered)

        page.connect_to_server().on_message(pass_on)

    app.page.route_web_socket(re.compile("stream"), connect)
    app.page.goto(app.page.url.replace("data", path))
    return app


def test_a_browser_that_missed_a_scene_asks_until_it_comes(visit):
    missed = []

    def all_but_two_scenes(sent):
        if b"curvatures" not in sent:
            return sent
        missed.append(sent)
        message = ForwardMsg.FromString(sent)
        player = message.delta.new_element.bidi_component
        player.json = json.dumps(json.loads(player.json) | {"scene": ""})
        message.hash = "without its scene"  # or the page would take the whole one for a repeat
        return message.SerializeToString() if len(missed) <= 2 else sent

    app = on_a_line_that(visit, "", all_but_two_scenes)
    app.sees("Converged")
    app.page.get_by_role("button", name="Method and stop rule").click()
    expect(app.player.locator(".zones")).to_contain_text("too large")
    assert len(missed) >= 3


@pytest.mark.parametrize(
    ("path", "field"), [("", "Learning rate α"), ("compare", "Add a learning rate")]
)
def test_a_typed_alpha_plays_before_the_server_answers(visit, path, field):
    line = {"is_open": True}
    app = on_a_line_that(visit, f"{path}?iterations=20", lambda sent: line["is_open"] and sent)
    app.playing()
    app.playing(False)
    line["is_open"] = False
    app.field(field).fill("0.0123")
    app.field(field).press("Enter")
    app.playing()
    curves = app.player.evaluate("r => r.player.scene.charts[0].curves.map(c => c.label)")
    assert "α = 0.0123" in curves
    expect(app.verdict).to_be_hidden()


def test_a_rate_that_is_dragged_on_compare_joins_the_race(visit):
    app = visit("compare?rates=0.1")
    app.drag(0.3)
    alpha = app.field("Add a learning rate").input_value()
    assert app.player.evaluate("r => r.player.scene.charts[0].curves.length") == 2
    app.page.mouse.up()
    assert app.row(f"α = {alpha}")[1] == "too small"
    app.page.get_by_role("button", name="Remove: α = 0.1", exact=True).click()
    expect(app.page).to_have_url(re.compile(f"rates={alpha}$"))


def test_keys_and_touch_move_the_slider_and_it_keeps_the_focus(visit):
    app = visit(has_touch=True, reduced_motion="reduce")
    slider = app.page.get_by_role("slider", name="Drag α")
    expect(app.field("Learning rate α")).to_have_value("0.3")
    slider.focus()
    for _ in range(2):
        app.page.keyboard.press("ArrowLeft")
    expect(app.field("Learning rate α")).to_have_value(re.compile(r"^0\.2\d?$"))
    expect(slider).to_be_focused()
    slider.tap(position={"x": 12, "y": 20})
    expect(app.field("Learning rate α")).to_have_value(re.compile(r"^0\.001\d"))
    app.type("Learning rate α", "Auto")
    expect(app.field("Learning rate α")).to_have_value("0.3")


def test_the_first_screen(visit):
    app = visit(width=1366, height=768)
    app.playing()
    meanwhile = "p => getComputedStyle(p, '::after').content"
    assert "Running" in app.verdict.evaluate(meanwhile)
    for stage in app.player.locator(".stage").all():
        expect(stage).to_be_in_viewport(ratio=1)
        assert stage.bounding_box()["height"] >= 0.45 * 768
    expect(app.player.locator(".readout")).to_be_in_viewport(ratio=1)
    expect(app.player).to_contain_text("The line, for a house otherwise average")
    app.click("Show the path of θ")
    expect(app.player).to_contain_text("Show the houses")
    app.playing(False)
    assert app.verdict.evaluate(meanwhile) == "none"


CONTROLS_IN_VIEW = """all => all.filter(node => {
    const { width, top, right } = node.getBoundingClientRect();
    const isShown = node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return isShown && width > 2 && top < innerHeight && right > 0;
}).length"""


def test_the_first_screen_has_few_controls_and_fits_even_under_a_notice(visit):
    app = visit()
    app.playing()
    app.playing(False)
    controls = app.page.locator(
        "a[href], button, input:not([type=radio]), [role=radiogroup], select, textarea, summary"
    )
    assert 15 < controls.evaluate_all(CONTROLS_IN_VIEW) <= 23
    app.upload(FORMS / "headerless.txt")
    app.sees("is a guess")
    expect(app.settle().page.get_by_label("Position")).to_be_in_viewport(ratio=1)


def held_theta(app):
    return app.player.evaluate("root => root.player.hand.theta")


def press_and_move(app, chart, *shares):
    """Gives θ after the press and after each move, with the point under the mouse."""
    plot = app.settle().player.locator(".plot").nth(chart)
    box, mouse = plot.locator(".nsewdrag").bounding_box(), app.page.mouse
    (x0, x1), (y0, y1) = plot.evaluate("p => [p.layout.xaxis.range, p.layout.yaxis.range]")
    for j, (across, up) in enumerate(shares):
        mouse.move(box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"], steps=3)
        if j == 0:
            mouse.down()
        yield held_theta(app), (x0 + across * (x1 - x0), y0 + up * (y1 - y0))
    mouse.up()


@pytest.mark.parametrize("lesson", "ABC")
def test_the_line_follows_every_move_of_the_mouse(visit, lesson):
    app = visit(f"?lesson={lesson}")
    expect(app.player).to_have_attribute("data-scene", re.compile("."))
    # The right end is held two standard deviations out, even when the mouse strays to the left.
    moves = (0.8, 0.5), (0.8, 0.9), (0.1, 0.7), (0.7, 0.3)
    for (height, slope), (_size, price) in press_and_move(app, 0, *moves):
        assert height + 2 * slope == pytest.approx(price, rel=0.02)
    released = held_theta(app)
    app.page.mouse.move(700, 400, steps=3)
    assert held_theta(app) == released
    if lesson != "A":
        for theta, point in press_and_move(app, 1, (0.5, 0.5), (0.7, 0.8), (0.3, 0.6)):
            assert theta == pytest.approx(point, abs=6_000)


def test_each_step_by_hand_lowers_j(visit):
    app = visit("?lesson=C")
    cost, costs = app.player.locator(".hand b"), []
    expect(cost).to_contain_text("J = ")
    for _ in range(3):
        costs.append(number(cost.inner_text().removeprefix("J = ")))
        app.click("Take one step downhill")
    assert costs[0] > costs[1] > costs[2]
    before = held_theta(app)
    said = re.search(r"gradient = \((.*?); (.*?)\)", app.player.inner_text()).groups()
    app.click("Take one step downhill")
    stepped = [theta - 0.3 * number(slope) for theta, slope in zip(before, said, strict=True)]
    assert held_theta(app) == pytest.approx(stepped, abs=1)
    app.click("Start again")
    assert number(cost.inner_text().removeprefix("J = ")) == costs[0]


def test_the_first_lesson_uses_no_symbol_but_j(visit):
    app = visit("?lesson=A")
    expect(app.player).to_contain_text("J = ")
    assert not {"θ", "σ"} & set(app.main.inner_text())


@pytest.mark.parametrize("lesson", "BC")
def test_on_a_phone_the_line_and_its_contours_are_in_view_together(visit, lesson):
    app = visit(f"?lesson={lesson}", width=390, height=800)
    expect(app.player).to_have_attribute("data-scene", re.compile("."))
    app.player.evaluate("root => root.scrollIntoView({ block: 'end' })")
    for part in (*app.player.locator(".stage").all(), app.player.locator(".hand")):
        expect(part).to_be_in_viewport(ratio=0.99)


def stages(app):
    return [stage.screenshot() for stage in app.player.locator(".stage").all()]


def charts(app):
    app.page.mouse.move(0, 0)
    app.page.wait_for_timeout(400)
    return stages(app)


def test_while_answers_are_hidden_the_charts_are_the_same_for_every_alpha(visit):
    app = visit("?hide=1&alpha=0.001")
    expect(app.player).to_have_attribute("data-scene", re.compile("."))
    before = charts(app.settle())
    for share in (0.5, 0.99):
        app.drag(share)
        assert stages(app) == before
        app.page.mouse.up()
        app.page.keyboard.press("Space")
        assert charts(app.settle()) == before
    app.click("Show the answer")
    expect(app.verdict).to_contain_text("Diverged")
    app.playing(False)
    assert charts(app) != before


def test_the_hidden_lesson_on_overfitting_has_a_question_and_half_of_its_chart(visit):
    app = visit("?lesson=9&hide=1")
    app.sees("What happens to its error on new houses?")
    lines = app.player.locator(".scatterlayer .trace")
    expect(lines).to_have_count(1)
    app.click("Show the answer")
    expect(lines).to_have_count(2)


def test_on_a_phone_pages_are_in_view_and_the_drawer_closes(visit):
    app = visit(width=390, height=800)
    app.settle().page.get_by_test_id("stExpandSidebarButton").click()
    app.choose("Feature scaling", "Min–max")
    expect(app.sidebar).to_have_attribute("data-collapsed", "true")
    app.main.get_by_role("link", name="Compare").click()
    app.sees("How each run did")
    expect(app.page).to_have_url(re.compile("compare.scaling=minmax"))


def test_the_focus_survives_a_cure_and_the_next_lesson(visit):
    for path, label in (("?alpha=3", "Use 0.3"), ("?lesson=1", "Next lesson")):
        app = visit(path).settle()
        app.page.wait_for_function("window.linregFocus !== undefined")
        app.page.get_by_role("button", name=label).first.press("Enter")
        expect(app.settle().main.locator("[class*=st-key-row-] button:focus")).to_have_count(1)


def test_a_download_straight_after_typing_has_what_was_typed(visit):
    app = visit("model").settle()
    app.page.wait_for_function("window.linregDownloads")
    files = []
    for typed in ("100", "3"):
        app.click("Change by hand")
        app.settle().field("Ridge λ").fill(typed)
        with app.page.expect_download() as started:
            app.page.get_by_role("button", name="Save model").click()
        files.append(json.loads(started.value.path().read_text())["model"]["theta"][1])
    plain = json.loads(download(visit("model?ridge=3"), "Save model").path().read_text())
    assert files[0] < files[1] == pytest.approx(plain["model"]["theta"][1])


HOLD_NEXT_REQUEST = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    WebSocket.prototype.send = send;
    const copy = message.slice();
    window.release = () => send.call(this, copy);
  };
}"""


def test_a_download_that_the_next_click_overtakes_still_comes(visit):
    app = visit("model").settle()
    app.page.evaluate(HOLD_NEXT_REQUEST)
    with app.page.expect_download() as started:
        app.click("Save model")
        app.page.wait_for_function("Boolean(window.release)")
        app.click("Errors")
        app.settle().page.evaluate("window.release()")
    assert json.loads(started.value.path().read_text())["model"]["theta"]


def test_hand_outs_work_offline(visit, browser, tmp_path):
    app = on_base(visit("?iterations=20&hide=1"))
    app.click("Lessons and hand-outs")
    for label in ("Hand-out with this data's rows", "Hand-out of the lessons"):
        download(app, label).save_as(path := tmp_path / f"{label}.html")
        assert path.stat().st_size < 8e6
        sheet = driver.Visit(browser, path.as_uri(), offline=True)
        expect(sheet.player).to_have_attribute("data-scene", re.compile("."))
        expect(sheet.page.locator("main")).to_contain_text("contains a sample")
        if "lessons" in label:
            sheet.page.locator(".choices select").first.select_option(index=3)
        expect(sheet.page.locator(".verdict")).to_be_hidden()
        sheet.page.get_by_text("Show the answer").click()
        expect(sheet.page.locator(".verdict")).to_contain_text("Not converged")
        if label == "Hand-out with this data's rows":
            assert_follows(sheet)
            sheet.page.mouse.up()
            sheet.page.get_by_text("Show the answer").click()
            sheet.playing()
            for typed in ("0,512", "abc", "-1"):
                sheet.field("Learning rate α").fill(typed)
                sheet.field("Learning rate α").press("Enter")
                expect(sheet.field("Learning rate α")).to_have_value("0.512")
            expect(sheet.page.locator(".verdict")).to_contain_text("α = 0.512 converges in")
            sheet.page.get_by_label("Feature scaling").select_option("No scaling")
            expect(sheet.field("Learning rate α")).to_have_value(re.compile("e-7"))
        else:
            for index in range(1, 14):
                sheet.page.locator(".choices select").first.select_option(index=index)
                expect(sheet.player).to_have_attribute("data-scene", re.compile(f"^{index}-0"))
                expect(sheet.player.locator(".xtick").first).to_be_visible()
            hidden = charts(sheet)
            sheet.drag(0.99)
            sheet.page.mouse.up()
            assert charts(sheet) == hidden
            sheet.page.get_by_text("Show the answer").click()
            sheet.playing()
            assert shown(sheet)[1] > 1e15
        assert (sheet.errors, sheet.requests[1:]) == ([], [])
        before = sheet.player.get_attribute("data-scene").split(",")[0]
        sheet.page.reload()
        expect(sheet.player).to_have_attribute("data-scene", re.compile(f"^{before},"))
        assert before != "0-0"
        sheet.context.close()


def test_a_pasted_numpy_array_gets_its_cause(visit):
    app = on_base(visit("?alpha=0.01"))
    app.click("Check my run: why does my code give other numbers?")
    costs = literal.descend(*literal.prepared(ROWS[:, :3], ROWS[:, 3], "zscore-pop"), 0.01, 30)[1]
    app.page.locator("textarea").fill(repr(np.array(costs[1:])))
    app.page.get_by_role("button", name="Check", exact=True).click()
    app.sees("Your scaling is “Z-score, σ over m”")
    app.click("Use my convention")
    app.sees("Your numbers match")
