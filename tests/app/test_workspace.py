import pytest

from linreg_lab.explaining.views.errors import name_of
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.model.filters import Filter
from linreg_lab.model.settings import DescentSpec, Settings
from linreg_lab.reading.options import ReadOptions
from linreg_lab.shell import links
from linreg_lab.shell.workspace import Action, Workspace
from tests.app import towns
from tests.app.tables import BASE, HEADER, LINES, text
from tests.files import ROOT


def test_a_new_version_of_a_file_keeps_its_columns_and_their_types():
    workspace = Workspace()
    workspace.open("old.csv", BASE.read_bytes())
    workspace.reread(ReadOptions(types={"bedrooms": "category"}))
    workspace.change(features=("bedrooms",))
    workspace.open("new.csv", text(HEADER, *LINES * 2).encode())
    design = workspace.trial().design
    assert (design.m, design.names[0]) == (48, "bedrooms = 1")


def test_lessons_neither_lose_the_visitors_settings_nor_leak_their_own():
    workspace = Workspace()
    workspace.change(alpha=0.07)
    for lesson in LESSONS:
        workspace.begin_lesson(lesson)
    workspace.end_lesson()
    assert workspace.dataset.chosen == Settings().changed(alpha=0.07)
    workspace.begin_lesson(LESSONS[-1])
    workspace.open("mine.csv", BASE.read_bytes())
    assert workspace.dataset.chosen == Settings().changed(alpha=0.07)


def test_runs_from_a_lesson_can_be_compared_with_runs_after_it():
    workspace = Workspace()
    workspace.begin_lesson(LESSONS[0])
    during = workspace.trial().units
    workspace.end_lesson()
    assert workspace.trial().units == during


def test_a_column_made_a_category_joins_features_that_were_edited():
    workspace = Workspace()
    workspace.change(features=("size",))
    workspace.dataset.retype("floors", "category")
    assert workspace.settings.model.features == ("size", "floors")


def test_the_app_and_the_command_choose_the_same_target(fit):
    workspace = links.restore({"feature": ["price", "size"]})
    found = fit(ROOT / "examples/houses.csv", "--feature=price", "--feature=size")
    assert workspace.settings.model.target == found["target"] == "age"


def test_a_button_acts_on_what_was_typed_and_an_echo_changes_nothing():
    workspace = Workspace()
    workspace.actions = [
        Action(workspace.pin),
        Action(lambda: workspace.change(alpha=0.02), is_click=False),
        Action(lambda: workspace.change(alpha=3), is_click=False, may_be_echo=True),
    ]
    workspace.catch_up()
    assert [pin.run.alpha for pin in workspace.pins] == [0.02]


def test_reading_the_file_another_way_keeps_the_types_of_columns_that_remain():
    workspace = Workspace()
    workspace.open("mine.csv", BASE.read_bytes())
    workspace.reread(ReadOptions(types={"bedrooms": "category"}))
    workspace.reread(ReadOptions("cp1252", header=1, types={"bedrooms": "category"}))
    assert workspace.dataset.table.kind("bedrooms") == "category"
    workspace.reread(ReadOptions(header=0, types={"bedrooms": "category"}))
    assert workspace.settings.reading.types == {}


def test_a_table_of_text_says_that_no_column_holds_numbers():
    workspace = Workspace()
    workspace.open("mine.csv", b"a,b\nx,y\nz,w\n")
    assert "No column holds numbers" in str(workspace.refusal.error)


def improved_town():
    workspace = Workspace()
    workspace.open("town.csv", towns.saved(towns.town()).encode())
    workspace.trial()
    workspace.improve()
    workspace.trial()
    return workspace


@pytest.mark.parametrize("column", ["area", "price", "lot"])
def test_a_rename_reaches_the_models_tried_and_the_link(column):
    workspace = improved_town()
    before = workspace.trial().problem.best_cost
    workspace.desk.rename(column, "a = b\\")
    assert workspace.trial().problem.best_cost == pytest.approx(before)
    first, _improved = workspace.desk.history.models
    assert links.restore(links.describe(workspace)).awaited[0] == workspace.settings
    workspace.return_to(first.settings)
    assert "a = b\\" in workspace.trial().design.table


def test_models_keep_their_names_and_going_back_restores_the_descent():
    workspace = improved_town()
    improved = workspace.settings
    for changes in ({"scaling": "mean"}, {"dropped_lines": (5,)}, {"dropped_lines": (6,)}):
        workspace.change(**changes)
        workspace.trial()
    workspace.undo_improve()
    assert (workspace.trial().settings.descent, improved.descent.method) == (
        DescentSpec(),
        "momentum",
    )
    names = [name_of(tried) for tried in workspace.desk.history.models]
    assert names == ["Starting model", "Improved", "Yours 1", "Yours 2"]
    workspace.change(target="area")
    workspace.trial()
    assert list(map(name_of, workspace.desk.history.models)) == ["Starting model"]


def test_another_file_loaded_anyway_gets_none_of_a_links_model():
    query = {"target": ["worth"], "log-target": ["1"], "drop-lines": ["5"], "alpha": ["0.02"]}
    workspace = links.restore({"data": ["own"], "rename": ["value=worth"], **query})
    workspace.open("other.csv", BASE.read_bytes())
    assert "needs “value”, which" in str(workspace.refusal.error)
    workspace.adopt(workspace.refusal.readable)
    assert workspace.dataset.chosen == Settings().changed(alpha=0.02)


def test_a_link_notices_that_its_dropped_line_holds_another_house():
    workspace = Workspace()
    workspace.open("mine.csv", BASE.read_bytes())
    workspace.dataset.toggle_line(5)
    link = links.describe(workspace)
    for lines, dropped in ((LINES, (5,)), (LINES[::-1], ())):
        again = links.restore(link)
        assert links.describe(again) == link
        again.open("mine.csv", text(HEADER, *lines).encode())
        assert (again.settings.model.dropped_lines, bool(again.messages)) == (dropped, not dropped)


def test_a_file_with_other_towns_loads_and_says_which_filter_went():
    workspace, table = Workspace(), towns.town(90)
    workspace.open("old.csv", towns.saved(table).encode())
    workspace.change(filters=(Filter("kind", "=", "barn"), small := Filter("area", "<", "200")))
    workspace.open("new.csv", towns.saved(table | {"kind": ["hut", "villa"] * 45}).encode())
    assert (workspace.dataset.name, workspace.settings.model.filters) == ("new.csv", (small,))
    assert "“kind” (= barn) was removed" in str(*workspace.messages)


@pytest.mark.parametrize(("sign", "stays"), [("=", True), ("<=", False)])
def test_a_filter_outlasts_a_change_of_type_or_is_reported(sign, stays):
    workspace = Workspace()
    workspace.change(filters=(Filter("bedrooms", sign, "3"),))
    workspace.retype("bedrooms", "category")
    assert (bool(workspace.settings.model.filters), not workspace.messages) == (stays, stays)


def test_a_product_with_a_column_that_has_gaps_costs_no_rows(fit, save):
    table = towns.town(90) | {"front": ["", 5, 9] * 30}
    workspace = Workspace()
    workspace.open("town.csv", towns.saved(table).encode())
    workspace.dataset.combine("products", ("area", "front"))
    workspace.dataset.use("lat", False)
    assert workspace.trial().design.m == 90
    assert fit(save(towns.saved(table)), "--product=area,front")["rows_used"] == 90


def test_running_out_of_memory_is_a_message():
    workspace = Workspace(actions=[Action(lambda: bytearray(2**62))])
    workspace.catch_up()
    assert "out of memory" in str(*workspace.messages)
