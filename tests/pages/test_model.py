import datetime

import pytest

from tests.app.test_saved import VERSION_1
from tests.app.towns import market, saved, town


def test_improving_lists_its_steps_and_the_link_holds_the_result(app):
    visit = app("model").upload(saved(town())).click("Improve")
    assert "A bend in “long”: −" in visit.text
    again = app(f"model?{visit.link}").upload(saved(town()))
    assert again.workspace.settings == visit.workspace.settings
    assert "long" not in visit.click("Take back").workspace.settings.model.shapes
    assert visit.click("Put back").workspace.settings == again.workspace.settings


def test_one_click_returns_to_a_model_that_was_tried(app):
    visit = app("model?section=models").set("text_input", "Ridge λ", "300")
    assert "λ = 0" in visit.text
    assert visit.click("Go back").workspace.settings.model.ridge == 0


def test_the_best_lambda_and_degree_are_one_click_away(app):
    visit = app("model?feature=size&degree=9&section=overfitting")
    assert "It overfits" in visit.text
    (button,) = (each for each in visit.test.button if each.label.startswith("Use λ"))
    assert "It overfits" not in visit.click(button.label).text


def test_shapes_and_products_by_hand_and_one_that_cannot_be_changes_nothing(app):
    visit = app("model").upload(saved(town())).set("selectbox", "Enters as", "log")
    visit.set("selectbox", "Second column", "age").click("Add their product")
    assert {"ln(area)", "ln(area) × age"} < set(visit.workspace.trial().design.names)
    assert "does not exist" in visit.click("Add their ratio").text
    assert visit.workspace.settings.model.ratios == ()


@pytest.mark.parametrize("section", ["drivers", "errors", "overfitting", "models"])
@pytest.mark.parametrize("content", ["x,price\n1,5\n2,9\n4,11\n", saved(town(60))], ids=["3", "60"])
def test_every_section_draws(app, section, content):
    assert "m = " in app(f"model?section={section}&alpha=9").upload(content).text


def test_a_saved_model_prices_without_its_file_and_takes_dates_as_dates(app):
    visit = app().upload(VERSION_1, "mine.json").go("predict")
    before = visit.text
    assert "saved model “mine.json”" in before
    assert visit.set("date_input", "sold", datetime.date(2021, 1, 5)).text != before
    assert "damaged" in visit.upload(VERSION_1[:-5], "cut.json").text


def test_train_says_that_it_fits_logarithms_and_predict_offers_them_back(app):
    visit = app().upload(saved(market()))
    assert "1% more “area”, 0.8" in visit.text
    assert "logarithm" not in visit.click("Turn logarithms off").text
    again = app(f"predict?{visit.link}").upload(saved(market())).set("selectbox", "district", "A")
    assert "Not priced" in again.set("number_input", "area", 20.0).text
    assert "90% range" in again.click("Fit logarithms").text
