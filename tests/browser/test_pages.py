"""The Compare, Scaling, Predict and Data pages."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from linreg_lab.text.labels import SCALINGS
from tests.browser.test_train import number
from tests.files import FORMS, reference
from tests.tables import BASE, HEADER, LINES, ROWS, lstsq, text


def test_the_ladder_races_and_one_click_takes_a_rate_to_the_train_page(visit):
    app = visit("compare")
    app.playing()
    assert [app.row(f"α = {alpha}")[1] for alpha in ("0.01", "0.3", "10")] == [
        "too small",
        "good",
        "too large",
    ]
    app.type("Add a learning rate", "1,08")
    assert app.row("α = 1.08")[1] == "zig-zagging"
    app.page.get_by_label("Remove: α = 0.01").click()
    with app.behind("Method and stop rule"):
        app.click("Panels")
    expect(app.player.locator(".chart")).to_have_count(7)
    app.type("Add a learning rate", "4 5 6 7 8 9")
    app.sees("At most 12 rates")
    app.page.get_by_label("Train: α = 1.08").click()
    expect(app.verdict).to_contain_text("zig-zags")


def test_the_ladder_moves_for_unscaled_data_and_the_search_finds_the_best_rung(visit):
    app = visit("compare?scaling=none")
    assert app.row("α = 1e-6")[1] == "too large"
    app.click("Find α for me")
    expect(app.page.get_by_text("stop, and keep α = 3e-7")).to_be_visible()


def test_pins_overlay_only_when_j_is_in_the_same_units(visit):
    app = visit("?scaling=minmax")
    with app.behind("Method and stop rule"):
        app.click("Pin this run on Compare")
    app.choose("Feature scaling", "Z-score")
    app.go("Compare")
    expect(app.player).to_contain_text("pin 1: α = 0.3 · Min–max")
    app.go("Train")
    with app.behind("Method and stop rule"):
        app.click("Scale the target too")
    app.go("Compare")
    app.sees("stand apart")
    expect(app.player).not_to_contain_text("pin 1")
    app.click("Unpin")
    expect(app.main).not_to_contain_text("stand apart")


def test_contours_keep_true_shapes_and_a_click_sets_the_start(visit):
    app = visit("scaling")
    app.playing()
    app.sees("Both axes have the same scale")
    for plot in app.player.locator(".plot").all():
        across, up = plot.evaluate("p => [p._fullLayout.xaxis._m, p._fullLayout.yaxis._m]")
        assert across == pytest.approx(-up)
    plot = app.player.locator(".plot").last
    (x0, x1), (y0, y1) = plot.evaluate("p => [p.layout.xaxis.range, p.layout.yaxis.range]")
    box = plot.locator(".nsewdrag").bounding_box()
    app.page.mouse.click(box["x"] + 0.75 * box["width"], box["y"] + 0.25 * box["height"])
    app.sees("Start from zeros")
    app.settle()
    start = app.player.evaluate("r => [...'xy'].map(a => r.player.scene.charts[1].paths[0][a][0])")
    assert start == pytest.approx(
        [x0 + 0.75 * (x1 - x0), y0 + 0.75 * (y1 - y0)], abs=(x1 - x0) / 100
    )


def test_the_course_data_under_every_scaling(visit):
    app = visit("compare?race=grid")
    app.upload(reference("course/ex1data2.txt"))
    app.sees("3.5e8")
    assert [app.row(name)[-3] for name in ("Z-score", "Mean", "Divide")] == ["16", "241", "628"]
    app.go("Predict")
    app.type("column_1", "1650")
    for label in SCALINGS.values():
        app.choose("Feature scaling", str(label))
        assert number(app.settle().main.locator(".figure").inner_text()) == pytest.approx(
            293_081, abs=50
        )


def test_predict_warns_and_a_diverged_model_gives_no_price(visit):
    app = visit("predict?iterations=3")
    app.sees("Descent has not converged")
    app.type("size", "3100")
    app.sees("“size” is outside the training range")
    app = visit("predict?alpha=3")
    app.sees("no model to price with")
    assert app.main.locator(".figure").count() == 0


def test_with_many_features_the_lesser_ones_fold_away_and_keep_their_values(visit):
    X = np.random.default_rng(0).integers(1, 50, (60, 10))
    rows = (",".join(map(str, [*row, 1000 + row @ np.arange(1, 11) * 100])) for row in X)
    app = visit("predict")
    app.upload(text(",".join([*"abcdefghij", "price"]), *rows))
    app.sees("m = 60")
    before = number(app.settle().main.locator(".figure").inner_text())
    app.click("Other fields (4)")

    typical = float(app.field("a").get_attribute("placeholder"))
    app.type("a", "49")
    expect(app.main.locator(".figure")).not_to_have_text(f"{before:,.0f}")
    after = app.settle().main.locator(".figure").inner_text()
    assert number(after) - before == pytest.approx(100 * (49 - typical), abs=1)
    app.click("Other fields (4)")
    assert app.settle().main.locator(".figure").inner_text() == after
    app.click("Other fields (4)")
    expect(app.field("a")).to_have_value("49")


def download(app, label):
    with app.page.expect_download() as started:
        app.click(label)
    return started.value


def test_a_second_file_is_priced_kept_across_pages_and_downloaded(visit):
    app = visit("predict")
    app.upload("age,size,bedrooms,floors,地址\n10,1500,3,1,=浦东\n10,,3,1,b\n", into=app.main)
    app.sees("Priced: 2 of 2.")
    app.go("Train")
    app.go("Predict")
    saved = download(app, "Priced rows (CSV)").path().read_text(encoding="utf-8-sig")
    assert '"\'=浦东"' in saved
    assert "No usable value for “size”" in saved
    workbook = download(app, "Priced rows (Excel)")
    assert (
        openpyxl.load_workbook(io.BytesIO(workbook.path().read_bytes())).active["J2"].value
        == "=浦东"
    )
    assert app.page.request.get(workbook.url).ok
    app.click("Remove houses.csv")
    expect(app.main).not_to_contain_text("Priced:")
    assert app.page.request.get(workbook.url).status == 404


def test_a_guessed_encoding_is_said_on_every_page_and_corrected_in_one_click(visit):
    app = visit()
    app.upload(text("Metraż,Pokoje,Wiek,Cena", *LINES).encode("cp1250"))
    for title in ("Compare", "Scaling", "Predict", "Data", "Train"):
        app.go(title)
        app.sees("is a guess. As cp1252, it reads “Metra¿,Pokoje")
    app.page.get_by_role("button", name="Metraż,Pokoje").click()
    app.sees("θ₁ Metraż")
    expect(app.main).not_to_contain_text("is a guess")


def test_the_script_can_be_copied(visit):
    app = visit(permissions=["clipboard-read"])
    app.click("Show me the code")
    app.click("Copy")
    assert "theta = theta - alpha * gradient" in app.page.evaluate("navigator.clipboard.readText()")


def test_three_clicks_save_an_improved_model_that_a_fresh_browser_prices_with(visit):
    app = visit()
    app.upload(reference("houses/ames.csv"))
    app.sees("m = 1,460")
    app.click("Columns as they are")
    app.go("Model")
    app.click("Improve")
    app.page.get_by_role("button", name="Cancel").click()
    app.sees("Cancelled. Nothing has changed.")
    app.click("Improve")
    app.sees("lowers the error by")
    model = download(app, "Save model").path().read_bytes()
    fresh = visit()
    fresh.upload(model, "model.json")
    fresh.sees("Pricing with the saved model")
    fresh.upload(reference("houses/ames_to_price.csv"), into=fresh.main)
    fresh.sees("Priced: 1,459 of 1,459.")
    workbook = io.BytesIO(download(fresh, "Priced rows (Excel)").path().read_bytes())
    assert openpyxl.load_workbook(workbook, read_only=True).active.max_row == 1_460


def test_a_chart_is_saved_with_its_file_its_scaling_and_its_alpha(visit):
    app = visit("?alpha=0.02&scaling=minmax", color_scheme="dark")
    app.upload(BASE)
    app.sees("m = 24")
    app.playing(False)
    app.click("View")
    saved = {}
    for kind in ("PNG", "SVG"):
        with app.page.expect_download() as started:
            app.page.get_by_label(f"Save as {kind}: Cost J(θ)").click()
        saved[kind] = started.value.path().read_bytes()
        assert (
            started.value.suggested_filename == f"base_Cost_J_θ_Min_max_alpha_0.02.{kind.lower()}"
        )
    assert saved["PNG"].startswith(b"\x89PNG")
    assert "base.csv · Min–max · α = 0.02" in saved["SVG"].decode()
    assert b'class="js-line"' in saved["SVG"]


def test_a_table_is_saved_with_numbers_as_numbers_and_no_formula(visit):
    app = visit()
    app.upload(text("x;=1+1,b,c,price", *LINES))
    app.sees("m = 24")
    with app.settle().page.expect_download() as started:
        app.main.locator("caption", has_text="normal equation").locator("button").click()
    table = pd.read_csv(started.value.path())
    assert table.iloc[1, 0] == "θ₁ x;'=1+1"
    assert table["Normal equation"][:4].tolist() == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3]))


@pytest.mark.parametrize("file", [None, "houses/ames.csv"])
def test_the_report_draws_offline_and_prints_on_at_most_four_pages(visit, browser, tmp_path, file):
    app = visit()
    app.upload(reference(file) if file else text("</script><img src=x>,b,c,price", *LINES))
    app.sees("m = 1,460" if file else "m = 24")
    download(app, "Report").save_as(tmp_path / "report.html")
    report = type(app)(browser, (tmp_path / "report.html").as_uri(), offline=True)
    expect(report.page.locator("body")).to_have_attribute("data-drawn", "")
    assert report.page.locator("img[src^='data:image/svg']").count() == 5
    expect(report.page.locator("main")).to_contain_text(
        "OverallQual" if file else "θ₁ </script><img"
    )
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", report.page.pdf(format=paper))) <= 4
    assert report.errors == []
    assert [url for url in report.requests[1:] if not url.startswith("data:")] == []
    report.context.close()


def test_an_undecided_price_is_asked_about(visit):
    app = visit()
    app.upload("size;rooms;price\n105;2;191.200\n103;1;172.500\n266;5;486.800\n194;3;362.500\n")
    app.sees("can be read in two ways")
    app.click("It means 191200")
    expect(app.verdict).to_contain_text("Converged")
    assert number(app.row("θ₀")[1]) == pytest.approx(303_250, rel=1e-3)


def test_the_data_page_changes_how_the_file_is_read(visit):
    app = visit("data")
    app.upload(text(HEADER.replace("price", "цена"), *LINES).encode("cp1251"))
    app.sees("m = 24")
    app.choose("Encoding", "Windows-1251 · Кириллица")
    app.click("The course's notation")
    app.sees("the target, “цена”, of example 1")
    app.page.get_by_label("Plot “bedrooms”").click()
    app.sees("against “bedrooms”")
    with app.behind("Type, gaps and name"):
        app.choose("Type", "category")
    app.sees("“bedrooms” = “3”")
    app.type("Header line (0 for none)", "99")
    app.sees("cannot be the header")
    app.sees("m = 24")


def test_a_click_on_a_house_or_a_line_number_shows_its_row_and_leaves_it_out(visit):
    app = visit("data", reduced_motion="reduce")
    dots = app.settle().main.locator(".scatterlayer .point")
    dots.first.scroll_into_view_if_needed()
    box, other = dots.first.bounding_box(), dots.nth(1).bounding_box()
    app.page.mouse.move(other["x"] + 3, other["y"] + 3)
    app.page.mouse.click(box["x"] + 3, box["y"] + 3)  # before plotly has noticed the move
    expect(app.page.get_by_role("dialog")).to_contain_text(re.compile(r"Line 2\D.*bedrooms", re.S))
    app.click("Leave it out")
    app.sees("m = 46 rows")
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.main.locator("button.line").first.click()
    app.click("Put it back")
    app.sees("m = 47 rows")
    app.type("Go to line", "48")
    expect(app.page.get_by_role("dialog")).to_contain_text("Line 48")
    app.page.keyboard.press("Escape")
    app.go("Train")
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def test_the_data_page_lists_lines_left_out(visit):
    app = visit("data")
    app.upload(FORMS / "missing_values.csv")
    app.sees("4 rows left out")
    app.sees("a gap in “bedrooms”")


def test_a_reload_asks_for_the_file_and_then_restores_the_experiment(visit):
    app = visit()
    app.upload(BASE)
    app.sees("m = 24")
    with app.behind("Choose target and features"):
        app.choose("Target, y", "age_years")
    app.type("Learning rate α", "0.02")
    expect(app.page).to_have_url(re.compile("target=age_years.*alpha=0.02"))
    app.page.reload()
    app.sees("Upload it again")
    app.upload(BASE)
    app.sees("age_years = ")
    expect(app.field("Learning rate α")).to_have_value("0.02")
