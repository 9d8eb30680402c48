import pytest

from linreg_lab.app import links
from linreg_lab.experiment.settings import DescentSpec, Settings
from linreg_lab.explaining.views.errors import name_of
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.model.filters import Filter
from linreg_lab.reading.options import ReadOptions
from linreg_lab.ui.session import Action, Session
from tests.app import towns
from tests.app.tables import BASE, HEADER, LINES, text
from tests.files import ROOT


def test_a_new_version_of_a_file_keeps_its_columns_and_their_types():
    session = Session()
    session.open("old.csv", BASE.read_bytes())
    session.reread(ReadOptions(types={"bedrooms": "category"}))
    session.change(features=("bedrooms",))
    session.open("new.csv", text(HEADER, *LINES * 2).encode())
    design = session.trial().design
    assert (design.m, design.names[0]) == (48, "bedrooms = 1")


def test_lessons_neither_lose_the_visitors_settings_nor_leak_their_own():
    session = Session()
    session.change(alpha=0.07)
    for lesson in LESSONS:
        session.begin_lesson(lesson)
    session.end_lesson()
    assert session.dataset.chosen == Settings().changed(alpha=0.07)
    session.begin_lesson(LESSONS[-1])
    session.open("mine.csv", BASE.read_bytes())
    assert session.dataset.chosen == Settings().changed(alpha=0.07)


def test_runs_from_a_lesson_can_be_compared_with_runs_after_it():
    session = Session()
    session.begin_lesson(LESSONS[0])
    during = session.trial().units
    session.end_lesson()
    assert session.trial().units == during


def test_a_column_made_a_category_joins_features_that_were_edited():
    session = Session()
    session.change(features=("size",))
    session.dataset.retype("floors", "category")
    assert session.settings.model.features == ("size", "floors")


def test_the_app_and_the_command_choose_the_same_target(fit):
    session = links.restore({"feature": ["price", "size"]})
    found = fit(ROOT / "examples/houses.csv", "--feature=price", "--feature=size")
    assert session.settings.model.target == found["target"] == "age"


def test_a_button_acts_on_what_was_typed_and_an_echo_changes_nothing():
    session = Session()
    session.actions = [
        Action(session.pin),
        Action(lambda: session.change(alpha=0.02), is_click=False),
        Action(lambda: session.change(alpha=3), is_click=False, may_be_echo=True),
    ]
    session.catch_up()
    assert [pin.run.alpha for pin in session.pins] == [0.02]


def test_reading_the_file_another_way_keeps_the_types_of_columns_that_remain():
    session = Session()
    session.open("mine.csv", BASE.read_bytes())
    session.reread(ReadOptions(types={"bedrooms": "category"}))
    session.reread(ReadOptions("cp1252", header=1, types={"bedrooms": "category"}))
    assert session.dataset.table.kind("bedrooms") == "category"
    session.reread(ReadOptions(header=0, types={"bedrooms": "category"}))
    assert session.settings.reading.types == {}


def test_a_table_of_text_says_that_no_column_holds_numbers():
    session = Session()
    session.open("mine.csv", b"a,b\nx,y\nz,w\n")
    assert "No column holds numbers" in str(session.refusal.error)


def improved_town():
    session = Session()
    session.open("town.csv", towns.saved(towns.town()).encode())
    session.trial()
    session.improve()
    session.trial()
    return session


@pytest.mark.parametrize("column", ["area", "price", "lot"])
def test_a_rename_reaches_the_models_tried_and_the_link(column):
    session = improved_town()
    before = session.trial().problem.best_cost
    session.desk.rename(column, "a = b\\")
    assert session.trial().problem.best_cost == pytest.approx(before)
    first, _improved = session.desk.history.models
    assert links.restore(links.describe(session)).awaited[0] == session.settings
    session.return_to(first.settings)
    assert "a = b\\" in session.trial().design.table


def test_models_keep_their_names_and_going_back_restores_the_descent():
    session = improved_town()
    improved = session.settings
    for changes in ({"scaling": "mean"}, {"dropped_lines": (5,)}, {"dropped_lines": (6,)}):
        session.change(**changes)
        session.trial()
    session.undo_improve()
    assert (session.trial().settings.descent, improved.descent.method) == (
        DescentSpec(),
        "momentum",
    )
    names = [name_of(tried) for tried in session.desk.history.models]
    assert names == ["Starting model", "Improved", "Yours 1", "Yours 2"]
    session.change(target="area")
    session.trial()
    assert list(map(name_of, session.desk.history.models)) == ["Starting model"]


def test_another_file_loaded_anyway_gets_none_of_a_links_model():
    query = {"target": ["worth"], "log-target": ["1"], "drop-lines": ["5"], "alpha": ["0.02"]}
    session = links.restore({"data": ["own"], "rename": ["value=worth"], **query})
    session.open("other.csv", BASE.read_bytes())
    assert "needs “value”, which" in str(session.refusal.error)
    session.adopt(session.refusal.readable)
    assert session.dataset.chosen == Settings().changed(alpha=0.02)


def test_a_link_notices_that_its_dropped_line_holds_another_house():
    session = Session()
    session.open("mine.csv", BASE.read_bytes())
    session.dataset.toggle_line(5)
    link = links.describe(session)
    for lines, dropped in ((LINES, (5,)), (LINES[::-1], ())):
        again = links.restore(link)
        assert links.describe(again) == link
        again.open("mine.csv", text(HEADER, *lines).encode())
        assert (again.settings.model.dropped_lines, bool(again.messages)) == (dropped, not dropped)


def test_a_file_with_other_towns_loads_and_says_which_filter_went():
    session, table = Session(), towns.town(90)
    session.open("old.csv", towns.saved(table).encode())
    session.change(filters=(Filter("kind", "=", "barn"), small := Filter("area", "<", "200")))
    session.open("new.csv", towns.saved(table | {"kind": ["hut", "villa"] * 45}).encode())
    assert (session.dataset.name, session.settings.model.filters) == ("new.csv", (small,))
    assert "“kind” (= barn) was removed" in str(*session.messages)


@pytest.mark.parametrize(("sign", "stays"), [("=", True), ("<=", False)])
def test_a_filter_outlasts_a_change_of_type_or_is_reported(sign, stays):
    session = Session()
    session.change(filters=(Filter("bedrooms", sign, "3"),))
    session.retype("bedrooms", "category")
    assert (bool(session.settings.model.filters), not session.messages) == (stays, stays)


def test_a_product_with_a_column_that_has_gaps_costs_no_rows(fit, save):
    table = towns.town(90) | {"front": ["", 5, 9] * 30}
    session = Session()
    session.open("town.csv", towns.saved(table).encode())
    session.dataset.combine("products", ("area", "front"))
    session.dataset.use("lat", False)
    assert session.trial().design.m == 90
    assert fit(save(towns.saved(table)), "--product=area,front")["rows_used"] == 90


def test_running_out_of_memory_is_a_message():
    session = Session(actions=[Action(lambda: bytearray(2**62))])
    session.catch_up()
    assert "out of memory" in str(*session.messages)
