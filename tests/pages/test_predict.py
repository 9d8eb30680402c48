import re

import pytest

from tests.files import ROOT
from tests.notebook.test_valuing import SALES, sales
from tests.tables import BASE

FILE = SALES.to_csv(index=False)


def price(visit):
    return float(re.search(r"Estimated price.*?\s([\d,]{6,})\s", visit.text)[1].replace(",", ""))


def test_what_if_is_set_against_the_first_price_and_the_link_holds_the_house(app):
    visit = app("predict?house=size%3D1500&house=age%3D10&house=floors%3D1&house=bedrooms%3D3")
    first = price(visit)
    visit.set("text_input", "size", "1,600").set("text_input", "size", "2000")
    (change,) = re.findall(
        rf"1,500 to 2,000 moved the estimate by \+([\d,]+), from {first:,.0f}", visit.text
    )
    assert float(change.replace(",", "")) == price(visit) - first
    assert price(app(f"predict?{visit.link}")) == price(visit)
    assert "is not a number" in visit.set("text_input", "size", "big").text
    assert visit.session.view.house["size"] == "2000"


def test_a_house_starts_from_a_line_and_is_not_its_own_comparable(app):
    visit = app("predict").upload(FILE).set("text_input", "Start from a line of the file", "7")
    assert visit.widget("text_input", "area").value == f"{SALES.area[5]:.0f}"
    assert f"as of {SALES.sold.max():%F}" in visit.text
    assert visit.text.count(f"{SALES.price[5]:,.0f}") == 1
    assert "holds no house" in visit.set("text_input", "Start from a line of the file", "5000").text


def test_a_file_with_prices_is_scored_and_sorted(app):
    visit = app("predict").upload(FILE).upload(sales(60, 1).to_csv(index=False), where="main")
    assert "within 10%" in visit.text
    assert "COD" in visit.text
    shown = visit.set("selectbox", "Order", 1).test.dataframe[0].value
    assert shown.price_above_estimate.is_monotonic_increasing
    assert (
        shown.price.astype(float) / shown.estimate - 1 - shown.price_above_estimate
    ).abs().max() < 1e-3


def test_the_model_page_leads_with_later_sales(app):
    said = app("model?section=errors").upload(FILE).text
    assert said.index("latest sales, from") < said.index("largest errors") < said.index("PRB")


def test_typing_the_value_that_is_shown_changes_no_price_and_the_link_keeps_it(app):
    def price(visit):
        return re.search(r"Estimated price\s+([\d,]+)", visit.text)[1]

    visit = app("predict")
    typical = price(visit)
    shown = visit.widget("text_input", "size").placeholder
    assert price(visit.set("text_input", "size", shown)) == typical
    larger = price(visit.set("text_input", "size", "2900"))
    assert price(app(f"predict?{visit.link}")) == larger
    refilled = price(visit.click("Fill the rest from similar houses"))
    assert price(app("predict?house=size%3D2900")) == refilled != larger


def test_a_file_with_no_price_on_the_sidebar_is_priced_and_can_be_fitted_instead(app):
    visit = app().upload((ROOT / "examples" / "new_houses.csv").read_bytes())
    assert "Priced: 3 of 3." in visit.text
    assert visit.session.own is None
    assert visit.go("predict").click("Fit this file instead").session.own


def test_a_price_has_the_digits_that_its_range_supports_except_in_homework(app):
    visit = app("predict").upload(FILE)
    assert price(visit) % 100 == 0
    assert price(visit.upload(BASE.read_bytes())) % 100 != 0


def test_the_table_of_effects_agrees_with_predict(app):
    visit = app("model").upload(FILE)
    effect, start, end = re.search(
        r"area +\S+ more \(([\d,.]+) → ([\d,.]+)\) +\+([\d,]+)", visit.text
    ).group(3, 1, 2)
    visit.go("predict").set("text_input", "area", end)
    (change,) = re.findall(rf"from {start} to {end} moved the estimate by \+([\d,]+)", visit.text)
    assert int(change.replace(",", "")) == pytest.approx(int(effect.replace(",", "")), rel=0.05)
