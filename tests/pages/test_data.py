"""Exploring and cleaning."""

from tests import towns
from tests.files import PITFALLS, reference


def upload(app, name, page="data"):
    return app(page).upload((PITFALLS / name).read_bytes())


def test_cleaning_is_counted_linked_explained_and_undone_in_one_click(app):
    visit = upload(app, "one_wild_price.csv")
    assert "1 row left out · 1 cleaning step" in visit.text
    assert "many times off what the other cells suggest" in visit.text
    assert "drop-lines=25" in visit.link
    assert "m = 60 rows" in visit.click("Undo").text
    assert "m = 59 rows" in visit.click("Clean it").text


def test_columns_come_most_helpful_first_and_are_used_by_a_tick(app):
    visit = upload(app, "references_and_codes.csv")
    ticks = visit.test.main.checkbox
    assert [(each.label, each.value) for each in ticks[:3]] == [
        ("price", True),
        ("district", True),
        ("area", True),
    ]
    visit.set("checkbox", "district", False).set("selectbox", "Type of code_commune", "category")
    assert visit.session.settings.model.features == ("area", "rooms", "age", "code_commune")
    assert "district" in visit.click("Back to the starting model").session.settings.model.features


def test_gaps_are_filled_or_cost_their_rows(app):
    visit = upload(app, "area_with_gaps.csv")
    gaps = visit.session.experiment.table["area"].gaps
    assert "m = 120 rows" in visit.text
    assert f"m = {120 - gaps} rows" in visit.set("selectbox", "Gaps in area", False).text


def test_a_postcode_picked_in_the_sidebar_is_one_click_from_a_category(app):
    visit = app("?data=own&feature=zipcode").upload((PITFALLS / "postcode.csv").read_bytes())
    assert " = " in visit.click("Read zipcode as a category").session.trial().design.names[0]


def test_a_column_is_renamed_and_the_link_keeps_the_name(app):
    visit = app("data?column=size").set("text_input", "Name", "area")
    assert "θ₁ area" in app(f"?{visit.link}").text
    assert "already" in visit.set("text_input", "Name", "age").text


def test_levels_and_ranges_are_filtered_and_a_filter_that_leaves_nothing_is_refused(app):
    visit = upload(app, "district.csv").click("district")
    visit.set("multiselect", "Keep only", ["Harbour"]).click("area").set(
        "text_input", "Keep up to", "100"
    )
    assert visit.link.count("keep=") == 2
    assert "leave no rows" in visit.set("text_input", "Keep from", "500").text
    assert visit.link.count("keep=") == 2


def test_ames_loses_its_four_giants_in_three_clicks(app):
    features = "feature=GrLivArea&feature=OverallQual&feature=Neighborhood"
    visit = app(f"?data=own&log-target=1&{features}").upload(
        reference("houses/ames.csv").read_bytes()
    )
    assert (
        "m = 1,456 rows"
        in visit.go("data").click("GrLivArea").click("Leave out the 4 over 4,000").text
    )


def test_houses_with_a_position_are_mapped_by_price_or_error(app):
    visit = app("data?data=own&map=error").upload(reference("houses/sacramento.csv").read_bytes())
    (chart,) = visit.scenes[0]["charts"]
    assert (chart["name"], len(chart["data"][0]["x"])) == ("map", 932)


def test_the_charts_follow_a_filter(app):
    table = towns.town()
    visit = app("data?data=own&column=area&keep=area<100").upload(towns.saved(table))
    scatter, histogram = visit.scenes[0]["charts"]
    assert sum(histogram["data"][0]["y"]) == (table["area"] < 100).sum()
    assert max(x for trace in scatter["data"] for x in trace["x"]) < 100
