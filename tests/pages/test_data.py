"""Exploring and cleaning."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests import towns
from tests.files import PITFALLS, reference


def upload(app, name, page="data"):
    return app(page).upload((PITFALLS / name).read_bytes())


def test_cleaning_is_counted_linked_explained_and_undone_in_one_click(app):
    visit = upload(app, "one_wild_price.csv")
    assert "1 row left out · 1 cleaning step" in visit.text
    assert "many times too high or too low" in visit.text
    assert "drop-lines=25" in visit.link
    assert "m = 60 rows" in visit.click("Undo").text
    assert "m = 59 rows" in visit.click("Clean it").text


def test_columns_come_most_helpful_first_and_are_used_by_a_tick(app):
    visit = upload(app, "references_and_codes.csv")
    assert [row[:2] for row in visit.rows()[:3]] == [
        ["y", "price"],
        ["☑", "district"],
        ["☑", "area"],
    ]
    visit.send(action="use", value="district").send(action="plot", value="code_commune")
    visit.set("selectbox", "Type", "category")
    assert visit.session.settings.model.features == ("area", "rooms", "age", "code_commune")
    assert "district" in visit.click("Back to the starting model").session.settings.model.features


def test_gaps_are_filled_or_cost_their_rows(app):
    visit = upload(app, "area_with_gaps.csv").send(action="plot", value="area")
    gaps = visit.session.experiment.table["area"].gaps
    assert "m = 120 rows" in visit.text
    assert f"m = {120 - gaps} rows" in visit.set("radio", "Gaps", False).text


def test_the_overview_has_the_figures_and_correlations_of_pandas(app):
    frame = pd.DataFrame(towns.town()).astype({"age": float})
    frame.loc[::7, "age"] = None
    visit = app("data").upload(frame.to_csv(index=False))
    for _use, name, _bars, gaps, *figures, _range, _why in visit.rows():
        if name != "kind":
            found = [float(cell.replace(",", "").replace("−", "-")) for cell in figures]
            assert found == pytest.approx(frame[name].agg(["mean", "median", "std"]), rel=0.005)
        assert gaps == ("14%" if name == "age" else "")
    matrix = visit.scenes[1]["charts"][0]
    names = matrix["layout"]["xaxis"]["ticktext"]
    assert_allclose(matrix["data"][0]["z"], frame[names].corr(), atol=0.0051)


def test_a_click_on_a_correlation_plots_that_pair_and_a_skewed_column_in_logarithms(app):
    table = towns.market() | {"age": towns.town(400)["age"]}
    visit = app("data").upload(towns.saved(table))
    names = visit.scenes[1]["charts"][0]["layout"]["xaxis"]["ticktext"]
    visit.send(1, chart=0, x=names.index("age") + 0.3, y=names.index("area") - 0.3)
    scatter = app(f"data?{visit.link}").upload(towns.saved(table)).scenes[1]["charts"][1]
    assert scatter["title"] == "“area” against “age”"
    assert [scatter["layout"][side].get("type") for side in ("xaxis", "yaxis")] == [None, "log"]


def test_a_postcode_picked_in_the_sidebar_is_one_click_from_a_category(app):
    visit = app("?data=own&feature=zipcode").upload((PITFALLS / "postcode.csv").read_bytes())
    assert " = " in visit.click("Read zipcode as a category").session.trial().design.names[0]


def test_a_column_is_renamed_and_the_link_keeps_the_name(app):
    visit = app("data?column=size").set("text_input", "Name", "area")
    assert "θ₁ area" in app(f"?{visit.link}").text
    assert "already" in visit.set("text_input", "Name", "age").text


def test_levels_and_ranges_are_filtered_and_a_filter_that_leaves_nothing_is_refused(app):
    visit = upload(app, "district.csv").send(action="plot", value="district")
    visit.set("multiselect", "Keep only", ["Harbour"]).send(action="plot", value="area").set(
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
        in visit.go("data")
        .send(action="plot", value="GrLivArea")
        .click("Leave out those above 4,000 (rows: 4)")
        .text
    )


def test_houses_with_a_position_are_mapped_by_price_or_error(app):
    visit = app("data?data=own&map=error").upload(reference("houses/sacramento.csv").read_bytes())
    (chart,) = visit.scenes[1]["charts"]
    assert (chart["name"], len(chart["data"][0]["x"])) == ("map", 932)


def test_the_charts_follow_a_filter(app):
    table = towns.town()
    visit = app("data?data=own&column=area&keep=area<100").upload(towns.saved(table))
    _matrix, scatter, histogram = visit.scenes[1]["charts"]
    assert sum(histogram["data"][0]["y"]) == (table["area"] < 100).sum()
    assert max(x for trace in scatter["data"] for x in trace["x"]) < 100
