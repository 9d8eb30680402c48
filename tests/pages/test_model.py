import datetime
import re

import pytest

from linreg_lab.experiment import edits
from linreg_lab.explaining.history import History
from linreg_lab.explaining.views.errors import name_of
from tests.model.automatic.test_improving import adverts
from tests.model.pricing.test_saved import VERSION_1
from tests.towns import market, saved, town


def test_improving_lists_what_it_bought_and_the_link_holds_the_result(app):
    visit = app("model?section=models").upload(saved(town())).click("Improve")
    assert "lowers the error by" in visit.text
    (error,) = re.findall(r"expect an error of about ([\d,]+)", visit.text)
    assert re.search(rf"Improved\s+this model\s+{error}\s+best", visit.text)
    again = app(f"model?{visit.link}").upload(saved(town()))
    assert again.session.settings == visit.session.settings
    assert not visit.set("checkbox", "Map", False).session.settings.model.location
    assert visit.set("checkbox", "Map", True).session.settings == again.session.settings
    for each in (visit, again):
        assert not each.set("radio", "Model", "automatic").session.settings.model.evidence


@pytest.mark.parametrize("page", ["train", "compare", "scaling", "model", "predict", "data"])
def test_every_page_draws_a_model_with_words(app, page):
    link = "data=own&target=price&feature=area&words=title&evidence=bends,weights&held-out=1"
    assert "terms from 2 columns" in app(f"?{link}").upload(saved(adverts())).go(page).text


def test_a_house_is_put_back_where_it_was_left_out(app):
    visit = app("model?section=errors")
    visit.session.edit(edits.toggle_line, 5)
    assert re.search(r"Lines left out: +5 *\. Click", visit.run().text)
    visit.session.look_at(5)
    assert "no rows left out" in visit.run().click("Put it back").text


def test_one_click_returns_to_a_model_that_was_tried(app):
    visit = app("model?section=models").set("text_input", "Ridge λ", "300")
    assert "λ = 0" in visit.text
    assert visit.click("Go back").session.settings.model.ridge == 0


def test_the_best_lambda_and_degree_are_one_click_away(app):
    visit = app("model?feature=size&degree=9&section=overfitting")
    assert "It overfits" in visit.text
    (button,) = (each for each in visit.test.button if each.label.startswith("Use λ"))
    assert "It overfits" not in visit.click(button.label).text


def test_shapes_and_products_by_hand_and_one_that_cannot_be_changes_nothing(app):
    visit = app("model").upload(saved(town())).set("selectbox", "Enters as", "log")
    visit.set("selectbox", "Second column", "age").click("Add their product")
    assert {"ln(area)", "ln(area) × age"} < set(visit.session.trial().design.names)
    assert "does not exist" in visit.click("Add their ratio").text
    assert visit.session.settings.model.ratios == ()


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
    assert "1% more “area” goes with 0.8" in visit.text
    assert "logarithm" not in visit.set("radio", "Model", "plain").text
    again = app(f"predict?{visit.link}").upload(saved(market()))
    again.set("multiselect", "Features, x", ["area", "district"]).set("selectbox", "district", "A")
    assert "Not priced" in again.set("text_input", "area", "20").text
    assert "90% range" in again.click("Fit logarithms").text


def names_tried(visit):
    return [name_of(tried) for tried in visit.session.file_states[History].models]


def test_the_clicks_of_one_choice_of_features_make_one_model(app):
    visit = app("model?section=models")
    for features in (["size", "age", "floors"], ["size", "age"], ["size"]):
        visit.set("multiselect", "Features, x", features)
    assert names_tried(visit.close_popovers()) == ["Starting model", "Yours 1"]
    assert names_tried(visit.set("multiselect", "Features, x", ["age"]))[-1] == "Yours 2"
    assert names_tried(visit.set("selectbox", "Target, y", "size")) == ["Starting model"]


def test_a_rename_reaches_the_models_tried(app):
    visit = app("model?section=models").upload(saved(town())).click("Improve")
    visit.session.edit(edits.rename, "area", "a = b\\")
    assert names_tried(visit.run()) == ["Starting model", "Improved"]
    assert "a = b\\" in visit.click("Go back").session.settings.model.features
