"""Methods, lessons and hidden answers."""

import re

import pytest

from linreg_lab.comparing.widgets import act
from linreg_lab.experiment import edits
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.player.scene import Press
from tests.files import reference
from tests.tables import ROWS, text


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_every_lesson_opens_on_its_own_page_with_a_picture(app, lesson):
    visit = app(f"?lesson={lesson.key}")
    assert visit.session.page == lesson.page
    assert bool(visit.scenes)


def test_released_lesson_links_open_the_same_lessons(app):
    for key, title in (("1", "α too small"), ("6", "Flat, but not"), ("10", "The normal equation")):
        assert f"Lesson {key}: {title}" in app(f"?lesson={key}").text


def test_auto_in_a_lesson_is_in_its_link(app):
    assert app(f"?{app('?lesson=4').send(alpha=None).link}").session.settings.descent.alpha is None


@pytest.mark.parametrize(
    "link", ["?hide=1", "?hide=1&lesson=9", "predict?hide=1", "scaling?hide=1"]
)
def test_nothing_gives_a_hidden_answer_away(app, link):
    visit = app(link)
    assert visit.widget("button", "Lesson 4.")
    assert not re.search(
        r"(?<!held at the )minimum|Estimated|off by|expect an error|"
        r"overfit|longer than|slow at any|Overfitting",
        visit.text,
    )


@pytest.mark.parametrize(
    ("file", "label", "theta"),
    [
        ("ex1data1.txt", "exercise 1, one feature", "−3.6303; 1.1664"),
        ("ex1data2.txt", "exercise 1, two features", "334,302; 100,087; 3,673.5"),
        ("houses.txt", "the week 2 lab", "363.16; 110.56; −21.267; −32.707; −37.97"),
    ],
)
def test_one_click_sets_up_an_exercise_which_then_looks_right(app, file, label, theta):
    visit = app().upload(reference(f"course/{file}").read_bytes(), file)
    assert visit.session.trial().run.iterations > 20
    assert "Converged in" in visit.text
    assert f"θ = ({theta})" in visit.click(f"Set up {label}").text
    for page in ("train", "predict"):
        assert "notice warning" not in str(
            [each.proto.body for each in visit.go(page).test.main.get("html")]
        )


def test_a_slowed_alpha_follows_the_data_again_after_any_change(app):
    visit = app().upload(text("x,price", *(f"{row[0]},{row[3]}" for row in ROWS)))
    assert visit.session.trial().run.iterations > 20
    assert (
        visit.set("selectbox", "Feature scaling", "none").session.trial().run.status == "converged"
    )


def test_adam_says_what_became_of_a_typed_alpha_and_of_the_search(app):
    visit = app("compare?alpha=0.07").set("selectbox", "Method", "adam")
    assert "0.07 was replaced" in visit.text
    assert "which Adam lacks" in visit.text


def test_the_race_of_methods_shows_its_start_and_trains_what_was_raced(app):
    visit = app("compare?race=methods&seed=3&iterations=7")
    assert "starts away from zeros" in visit.text
    row = visit.click("Start from zeros").scenes[0]["table"]["rows"][1]
    act(visit.session, Press(**row["buttons"][0]["sends"]))
    assert f"{visit.session.trial().run.iterations:,}" == row["cells"][2]


def test_no_methods_path_lies_over_anothers(app):
    cost, *contours = app("?lesson=8").scenes[0]["charts"]
    drawn = [(chart["title"], *(path["colour"] for path in chart["paths"])) for chart in contours]
    assert drawn == [(curve["label"], curve["colour"]) for curve in cost["curves"]]
    assert [title for title, _colour in drawn] == ["Plain descent", "Momentum", "Adam"]


def test_no_rate_is_good_that_practically_never_converges(app):
    rows = app("compare?scaling=none&degree=2").rows()
    assert {row[1] for row in rows if row[2] == "practically never"} == {"slow at any α"}


def test_pins_have_true_and_distinct_labels(app):
    visit = app("?feature=size&feature=age").click("Pin this run on Compare")
    visit.go("model").set("checkbox", "Fit logarithms", True).go("train")
    visit.click("Pin this run on Compare").set("radio", "Model", "plain")
    visit.set("multiselect", "Features, x", ["size"]).session.edit(edits.rename, "age", "years")
    race, apart, *_ = visit.go("compare").scenes
    assert race["table"]["rows"][-1]["cells"][0].endswith("with “years”")
    assert [scene["table"]["rows"][-1]["cells"][0][:5] for scene in (race, apart)] == [
        "pin 1",
        "pin 2",
    ]
    assert "raced model" in race["charts"][0]["cost"]["floorLabel"]


def test_the_range_table_agrees_with_itself(app):
    rows = (f"{50 + i},{500 * (i == 7)},{int(i % 25 == 0)},{i * i}" for i in range(100))
    said = app("scaling").upload(text("area,pool,lift,price", *rows)).text
    assert re.search(
        r"pool\s+0 … 0\s+nearly constant\s+−0.1 … −0.1\s+nearly constant\s+outliers", said
    )
    assert re.search(r"lift\s+0 … 1\s+fine\s+\S+ … 4.87\s+wider than ±3", said)


def test_the_contours_keep_their_pair_when_a_feature_goes(app):
    visit = app("scaling?across=3&up=4").set(
        "multiselect", "Features, x", ["size", "floors", "age"]
    )
    layout = visit.scenes[0]["charts"][0]["layout"]
    assert [layout[side]["title"]["text"] for side in ("xaxis", "yaxis")] == ["θ₂ floors", "θ₃ age"]


@pytest.mark.parametrize(
    ("typed", "rates"), [("0.2,0.4", {0.2, 0.4}), ("0,2", {0.2}), ("0.2, 0,4", {0.2, 0.4})]
)
def test_several_rates_are_typed_at_once(app, typed, rates):
    assert {*app("compare?rates=1").send(alpha=typed).session.view.rates} == {
        1,
        *rates,
    }


def test_momentum_wins_the_long_valley(app):
    plain, momentum, _adam = (int(row[2].replace(",", "")) for row in app("?lesson=8").rows())
    assert 3 * momentum < plain


def test_a_crawl_is_offered_momentum_with_its_true_count(app):
    visit = app("?feature=size&degree=4")
    offer = next(b.label for b in visit.test.button if b.label.startswith("Use momentum: "))
    assert f"Converged in {offer.partition(': ')[2]}" in visit.click(offer).text


@pytest.mark.parametrize("method", ["momentum", "adam"])
def test_each_page_works_with_each_method(app, method):
    visit = app(f"?method={method}")
    assert "Converged in" in visit.text
    for page in ("compare", "scaling", "model", "data"):
        assert visit.go(page).scenes
    assert "90% range" in visit.go("predict").text


def test_a_hidden_answer_is_shown_for_one_run_only(app):
    visit = app("?hide=1&alpha=3")
    assert not any(word in visit.text for word in ("Diverged", "Forecast"))
    assert "Diverged" in visit.click("Show the answer").text
    assert "Guess" in visit.send(alpha=0.1).text
    assert "hide=1" in visit.link


def test_no_setting_changes_a_line_by_hand(app):
    plain, changed = (
        app(f"?lesson=B{more}").scenes[0] for more in ("", "&scaling=none&feature=age")
    )
    assert changed["hand"]["best"] == plain["hand"]["best"]
    assert changed["hand"]["scale"] == plain["hand"]["scale"] > 1


def test_an_exercise_is_as_set_with_numpys_sigma_too(app):
    visit = app().upload(reference("course/ex1data2.txt").read_bytes())
    visit.click("Set up exercise 1, two features")
    assert "as set" in visit.set("selectbox", "Feature scaling", "zscore-pop").text
    assert "as set" not in visit.set("selectbox", "Feature scaling", "minmax").text
