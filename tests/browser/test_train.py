import re

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.core import literal
from tests.files import FORMS, reference
from tests.tables import BASE, LINES, ROWS, lstsq, text


def number(cell):
    return float(cell.replace(",", "").replace("−", "-"))


def test_it_opens_on_the_sample_already_playing_and_all_in_view(visit):
    app = visit()
    app.playing()
    app.sees("47 simulated houses")
    expect(app.player.locator(".charts")).to_be_in_viewport(ratio=1)


def test_an_upload_alone_grows_a_curve_to_the_right_theta(visit):
    app = visit()
    app.upload(FORMS / "headerless.txt")
    app.sees("m = 24 rows · n = 3 features · no rows left out")
    app.sees("is a guess")
    expect(app.player).to_contain_text("column_1")
    app.page.keyboard.press("Home")
    app.page.keyboard.press("Space")
    early = app.iteration(), app.ink()
    app.page.keyboard.press("Space")
    app.playing(False)
    assert app.iteration() > early[0]
    assert app.ink() > early[1]
    thetas = literal.descend(
        *literal.prepared(ROWS[:, :3], ROWS[:, 3], "zscore"), 0.3, app.iteration()
    )[0]
    live = app.player.locator(".readout b").all_inner_texts()[2:]
    assert list(map(number, live)) == pytest.approx(thetas[-1], rel=1e-5)
    seen, in_units, exact = map(number, app.row("column_1")[1:4])
    assert seen == pytest.approx(thetas[-1, 1])
    assert (
        exact
        == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3])[1])
        == pytest.approx(in_units, rel=1e-3)
    )


def test_the_course_result(visit):
    app = visit()
    app.upload(reference("course/ex1data2.txt"))
    app.type("Learning rate α", "0.01")
    app.click("Method and stop rule")
    app.click("Scale the target too")
    app.choose("Run", "for N iterations")
    app.type("N", "10000")
    expect(app.page).to_have_url(re.compile("iterations=10000"))
    app.settle()
    assert [app.row(name)[1] for name in ("θ₀", "θ₁", "θ₂")] == [
        "0",
        "0.884765988",
        "−0.0531788197",
    ]
    app.choose("Run", "until J falls by < ε")
    expect(app.verdict).to_contain_text("Stopped early, at iteration 85")


def test_too_large_an_alpha_runs_and_one_button_cures_it_leaving_a_ghost(visit):
    app = visit()
    app.type("Learning rate α", "3")
    expect(app.verdict).to_have_text("Diverged: α = 3 is above this data's limit of 1.09.")
    app.click("Use 0.3")
    expect(app.verdict).to_contain_text("Converged")
    expect(app.field("Learning rate α")).to_have_value("0.3")
    app.playing()
    labels = app.player.evaluate("root => root.player.scene.charts[0].curves.map(c => c.label)")
    assert labels == ["before: α = 3", "α = 0.3"]


def test_the_chart_never_blanks_or_remounts_as_settings_change(visit):
    app = visit()
    app.playing()
    app.player.evaluate(
        """root => { const canvas = root.querySelector("canvas"); window.blanks = 0;
        (function watch() {
          window.blanks += !canvas.isConnected || !root.querySelector(".xtick");
          requestAnimationFrame(watch);
        })() }"""
    )
    app.type("Learning rate α", "9.9e-7")
    expect(app.verdict).to_contain_text("α = 9.9e-7")
    app.type("Learning rate α", "oops")
    app.upload(BASE)
    app.sees("m = 24")
    app.choose("Feature scaling", "Min–max")
    app.settle()
    assert app.page.evaluate("window.blanks") == 0


def test_zoom_survives_playback_and_hover_gives_values(visit):
    app = visit("?alpha=0.01&iterations=100")
    app.playing()
    plot = app.settle().player.locator(".plot").first
    box, mouse = plot.locator(".nsewdrag").bounding_box(), app.page.mouse
    mouse.move(box["x"] + 20, box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 30, steps=5)
    mouse.up()
    expect(app.player.get_by_text("Reset zoom").first).to_be_visible()
    zoomed = plot.evaluate("plot => plot.layout.xaxis.range")
    app.playing(False)
    assert plot.evaluate("plot => plot.layout.xaxis.range") == zoomed
    assert zoomed[1] < 60
    app.click("Reset zoom")
    mouse.move(box["x"] + box["width"] * 0.0097 + 1, box["y"] + box["height"] * 0.053, steps=3)
    expect(plot.locator(".hovertext")).to_contain_text(re.compile(r"iteration \dJ = "))


def test_keys_step_and_show_the_arithmetic_but_not_while_typing(visit):
    app = visit()
    app.upload(BASE)
    expect(app.player).to_contain_text("size_sqft")
    app.settle().page.get_by_label("Position").fill("0")
    app.page.keyboard.press("ArrowRight")
    app.page.keyboard.press("ArrowRight")
    app.page.keyboard.press("ArrowLeft")
    assert app.iteration() == 1
    thetas = literal.descend(*literal.prepared(ROWS[:, :3], ROWS[:, 3], "zscore"), 0.3, 2)[0][:, 1]
    move = thetas[1] - thetas[2]
    assert list(map(number, app.row("θ₁")[1:])) == pytest.approx(
        [thetas[1], move / 0.3, move, thetas[2]], rel=1e-5
    )
    app.field("Learning rate α").click()
    for key in ("Home", "ArrowRight", "Space"):
        app.page.keyboard.press(key)
    assert app.iteration() == 1
    app.playing(False)


def test_the_back_button_goes_to_the_previous_page_not_the_previous_setting(visit):
    app = visit("data")
    app.go("Train")
    for rung in ("0.01", "0.03"):
        app.type("Learning rate α", rung)
        expect(app.page).to_have_url(re.compile(f"alpha={rung}"))
    app.page.go_back()
    app.sees("The table as it was read")
    expect(app.page).to_have_url(re.compile("data.alpha=0.03"))


def test_changing_page_loses_nothing(visit):
    app = visit()
    app.upload(BASE)
    app.type("Learning rate α", "0.07")
    app.choose("Feature scaling", "Mean normalisation")
    for title in ("Compare", "Scaling", "Model", "Predict", "Data", "Train"):
        app.go(title)
        app.sees("base.csv · m = 24")
    expect(app.field("Learning rate α")).to_have_value("0.07")
    expect(app.page).to_have_url(re.compile("scaling=mean&alpha=0.07"))


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("train", "Converged in"),
        ("compare", "How each run did"),
        ("scaling", "longer than wide"),
        ("predict", "90% range"),
        ("data", "The table as it was read"),
    ],
)
def test_every_page_opens_cold_on_a_fresh_server(visit, path, shown):
    with driver.serve() as fresh:
        app = visit(f"{path}?feature=size&feature=age", on=fresh)
        app.sees(shown)
        app.sees("n = 2 features")
        expect(app.sidebar).to_contain_text("Feature scaling")


def test_users_text_stays_text_on_every_page(visit, tmp_path):
    names = [
        "![x](http://127.0.0.1:9/x.png)",
        "<b>a</b>%{y}",
        "$a$ `b` **c** :red[d]",
        "<img src=x onerror=alert(1)>price",
    ]
    app = visit()
    app.upload(text(",".join(names), *LINES), name="<i>[a](b).csv")
    app.sees("<i>[a](b).csv · m = 24")
    app.click("Show me the code")
    for title in ("Train", "Compare", "Scaling", "Model", "Predict", "Data"):
        app.go(title)
        if title in ("Train", "Scaling", "Model", "Predict"):
            for name in names[:3]:
                app.sees(name)
        if title in ("Train", "Scaling", "Model"):
            expect(app.player).to_have_attribute("data-scene", re.compile("."))
        assert (
            app.page.locator("img:not([src^='data:']), a[href*=':9/'], tspan[style*=bold]").count()
            == 0
        )


def test_one_visitor_never_sees_anothers_data(visit):
    first = visit()
    first.upload(text("secret,b,c,price", *LINES))
    first.sees("secret")
    second = visit()
    second.sees("47 simulated houses")
    third = visit(first.page.url.split("/")[-1])
    third.sees("Upload it again")
    assert "secret" not in second.page.content()
    assert "m = 24" not in third.page.content()


def test_what_is_typed_without_enter_counts_for_the_next_click(visit):
    app = visit()
    app.settle().field("Learning rate α").fill("0.01")
    app.page.get_by_role("combobox", name="Feature scaling").click()
    app.page.get_by_role("option", name="Min–max").click()
    expect(app.page).to_have_url(re.compile("scaling=minmax&alpha=0.01$"))
    with app.behind("Method and stop rule"):
        app.click("Pin this run on Compare")
    app.settle().field("Learning rate α").fill("0.02")
    with app.behind("Method and stop rule"):
        app.click("Pin this run on Compare")
    app.go("Compare")
    expect(app.player).to_contain_text("pin 2: α = 0.02")


def test_a_double_click_gives_this_runs_axes(visit):
    app = visit("?iterations=50", reduced_motion="reduce")
    with app.behind("Method and stop rule"):
        app.type("N", "15")
    expect(app.player).to_have_attribute("data-iteration", "15")
    plot = app.player.locator(".plot").first
    box = plot.locator(".nsewdrag").bounding_box()
    plot.evaluate("plot => Plotly.relayout(plot, {'xaxis.range': [2, 3]})")
    app.page.mouse.dblclick(box["x"] + 50, box["y"] + 50)
    app.page.wait_for_timeout(600)
    assert plot.evaluate("plot => plot.layout.xaxis.range[1]") == pytest.approx(15, rel=0.05)


def test_a_step_that_skips_says_how_far(visit):
    app = visit("?alpha=0.001&iterations=10000&method=momentum", reduced_motion="reduce")
    assert app.iteration() == 10_000
    app.player.evaluate("({ player }) => { player.timeline.moment = 5000; player.step(0) }")
    before = app.iteration()
    said = app.player.locator(".step caption").inner_text()
    app.page.get_by_label("Step forward (→)").click()
    assert f"skips {app.iteration() - before:,} steps, to {app.iteration():,}." in said
