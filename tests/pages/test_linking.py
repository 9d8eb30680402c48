"""A link gives the same picture."""

import numpy as np

from tests.tables import BASE, HEADER, LINES, text


def test_a_link_waits_for_a_file_that_has_its_columns_and_names_them(app):
    visit = app("?data=own&target=price&feature=age_years&alpha=0.07")
    assert "It needs the columns “price”, “age_years”." in visit.text
    visit.upload(text(HEADER.replace("age_years", "built"), *LINES))
    assert "The link needs “age_years”, which this file lacks." in visit.text
    assert visit.upload(BASE.read_bytes()).session.trial().design.names == ["age_years"]


def test_a_lesson_and_what_it_set_aside_survive_a_reload(app):
    visit = app("?alpha=0.07&across=2").click("4 · α too large").send(alpha=2.0)
    again = app(f"?{visit.link}")
    assert "Lesson 4" in again.text
    assert "Diverged: α = 2" in again.text
    assert again.click("Close the lessons").link == "alpha=0.07&across=2"


def test_a_lesson_can_be_linked_by_its_number_alone(app):
    assert "Diverged: α = 1.2" in app("?lesson=4").text


def test_the_plotted_pair_is_in_the_link(app):
    visit = app("scaling").set("selectbox", "Up", "θ₄ age")
    assert app(f"scaling?{visit.link}").scenes[0] == visit.scenes[0]


def test_a_long_list_of_features_is_packed(app):
    names = [f"a rather long name for measurement {j}" for j in range(90)]
    rows = np.random.default_rng(0).integers(1, 900, (200, 91))
    content = text(",".join([*names, "price"]), *(",".join(map(str, row)) for row in rows))
    visit = app().upload(content).set("multiselect", "Features, x", names[5:])
    assert len(visit.link) < 1000
    assert app(f"?{visit.link}").upload(content).session.trial().design.names == names[5:]
    assert "damaged or cut short" in app(f"?{visit.link[:-9]}").text


def test_a_feature_that_the_sample_lacks_is_named(app):
    for rest in ("", "&type=floors%3Dcategory"):
        assert "The sample has no “pool”" in app(f"?feature=size&feature=pool{rest}").text
