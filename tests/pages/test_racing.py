"""The Compare and Scaling pages never mislead."""

import json
import re

import pytest

from linreg_lab.app import routing
from linreg_lab.experiment.experiment import Experiment
from tests.files import FORMS, reference
from tests.tables import BASE, HEADER, LINES, text


@pytest.mark.parametrize("page", routing.titles())
@pytest.mark.parametrize("query", ["", "lang=zh", "alpha=3", "batch-size=4&scaling=none&degree=3"])
def test_every_page_draws(app, page, query):
    assert "m = 47" in app(f"{page}?{query}").text


def test_a_pin_says_how_it_differs_from_the_race(app):
    visit = app()
    for features in (["size", "floors", "age"], ["bedrooms", "floors", "age"]):
        visit.set("multiselect", "Features, x", features).click("Pin this run on Compare")
    visit.set("multiselect", "Features, x", ["size", "bedrooms", "floors", "age"]).go("compare")
    assert [row[0] for row in visit.rows()[-2:]] == [
        "pin 1: α = 0.3 · without “bedrooms”",
        "pin 2: α = 0.3 · without “size”",
    ]


def test_pins_on_other_rows_stand_apart_with_their_counts_and_differences(app):
    visit = app().upload((FORMS / "missing_values.csv").read_bytes())
    visit.set("multiselect", "Features, x", ["bedrooms"]).click("Pin this run on Compare")
    visit.set("multiselect", "Features, x", ["bedrooms", "size_sqft"]).go("compare")
    ours = visit.session.trial()
    assert f"from 22 rows, and the race's from {ours.design.m}" in visit.text
    assert visit.scenes[0]["charts"][0]["cost"]["floor"] == ours.problem.best_cost
    assert visit.rows(1)[0][0].endswith("without “size_sqft”")


def test_a_file_is_known_by_its_content(app):
    visit = (
        app()
        .upload(BASE.read_bytes())
        .click("Pin this run on Compare")
        .upload(BASE.read_bytes(), "copy.csv")
    )
    assert visit.go("compare").rows()[-1][0] == "pin 1: α = 0.3 · houses.csv"
    assert "stand apart" in visit.upload(text(HEADER, *LINES[1:], "900,2,5,99000")).text


def test_a_chosen_start_is_named_with_a_way_back(app):
    visit = app("compare?start=1000,100,0,0,-500")
    assert "from θ = (1,000; 100; 0; 0; −500)" in visit.text
    assert visit.click("Start from zeros").link == ""


def test_rates_that_all_diverge_are_one_click_from_a_ladder_that_suits(app):
    visit = app("compare?rates=0.1,1").set("selectbox", "Feature scaling", "none")
    assert {row[1] for row in visit.rows()} == {"too large"}
    assert "slow at any α" in {row[1] for row in visit.click("Use rates that suit it").rows()}


def test_thousands_are_not_taken_for_a_rate_of_one(app):
    visit = app("compare?rates=0.1").send(alpha="1,000")
    assert "could be a decimal or thousands" in visit.text
    assert visit.link == "rates=0.1"
    assert visit.send(alpha="0。01").session.view.rates == (0.01, 0.1)


def test_unscaled_ames_is_told_to_scale_and_shows_true_ranges(app):
    features = "&".join(
        f"feature={name}" for name in ("LotArea", "YrSold", "PoolArea", "YearBuilt")
    )
    visit = app(f"compare?data=own&scaling=none&{features}")
    visit.upload(reference("houses/ames.csv").read_bytes())
    assert {row[2] for row in visit.rows()} == {"practically never", "never"}
    assert re.search(r"PoolArea\s+0 … 0\s+nearly constant", visit.go("scaling").text)
    visit.go("compare").click("Find α for me").click("Scale the features")
    assert visit.session.trial().run.iterations < 100


def test_a_lesson_has_its_own_pair_of_parameters(app):
    visit = app("scaling").upload("x,price\n1,5\n2,9\n4,11\n").click("5 · Unscaled against scaled")
    chart = visit.go("scaling").scenes[0]["charts"][0]["layout"]
    assert [chart[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["θ₁ size", "θ₂ age"]


def test_a_rate_is_added_and_removed(app):
    visit = app("compare?rates=0.1,1").send(alpha=0.03).send(action="remove", value="1.0")
    assert [row[0] for row in visit.rows()] == ["α = 0.03", "α = 0.1"]


def test_no_slower_run_has_a_better_grade_than_a_faster_one(app):
    visit = app("?scaling=none").click("Pin this run on Compare")
    visit.set("selectbox", "Feature scaling", "minmax").click("Pin this run on Compare")
    rows = visit.set("selectbox", "Feature scaling", "zscore").go("compare").rows()
    counts = {int(n.replace(",", "")): grade for _run, grade, n, *_ in rows if n[0].isdigit()}
    is_good = [counts[n] == "good" for n in sorted(counts)]
    assert is_good == sorted(is_good, reverse=True)
    assert is_good[0]
    assert rows[-2][1] == "slow at any α"


def test_a_diverged_run_has_no_final_figures(app):
    stopped, diverged = app("compare?rates=0.01,3&iterations=50").rows()
    assert diverged[2:] == ["never", "–", "–", "–"]
    assert "–" not in stopped[-2:]


@pytest.mark.parametrize("page", ["train", "compare"])
def test_a_new_alpha_sends_no_scene_again(app, page):
    visit = app(page)
    assert visit.mounts[0]["id"] in visit.kept
    after = visit.send(alpha=0.02).mounts[0]
    assert after["scene"] == ""
    assert 0.02 in [rate["alpha"] for rate in json.loads(after["runs"])["rates"]]


def test_the_pages_speak_chinese_when_asked(app):
    assert "收敛" in app("?lang=zh").text


def test_each_cell_of_the_grid_is_the_run_that_a_click_on_it_plays(app):
    visit = app("compare?race=grid")
    table = visit.scenes[0]["table"]
    assert "“Z-score" in visit.text
    assert "wins because" in visit.text
    for row in table["rows"]:
        assert set(row["cells"][1:-3]) != {"diverges"}
        for cell, link in list(zip(row["cells"], row["links"], strict=True))[1:-2:3]:
            mode, alpha = link["sends"]["value"].split()
            run = Experiment.sample().changed(scaling=mode, alpha=float(alpha)).trial().run
            if run.status == "diverged":
                assert cell == "diverges"
            elif run.iterations < 10**6:
                assert cell == f"{run.iterations:,}"
    assert f"Converged in {row['cells'][-3]} " in visit.send(**row["links"][-3]["sends"]).text
