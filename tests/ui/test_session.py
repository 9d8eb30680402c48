import numpy as np
import pytest

from linreg_core import DataError
from linreg_lab.app import links
from linreg_lab.comparing.widgets import pin, pinned
from linreg_lab.experiment import edits, presets
from linreg_lab.experiment.settings import DescentSpec, Settings
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.model.filters import Filter
from linreg_lab.reading.options import ReadOptions
from linreg_lab.ui.actions import Action, Actions
from linreg_lab.ui.opening import OTHER_DESCENT, make_own, open_file
from linreg_lab.ui.session import Session
from tests import towns
from tests.files import ROOT
from tests.tables import BASE, HEADER, LINES, text


def test_a_new_version_of_a_file_keeps_its_columns_and_their_types():
    session = Session()
    open_file(session, "old.csv", BASE.read_bytes())
    session.edit(edits.reread, ReadOptions(types={"bedrooms": "category"}))
    session.change(features=("bedrooms",))
    open_file(session, "new.csv", text(HEADER, *LINES * 2).encode())
    design = session.trial().design
    assert (design.m, design.names[0]) == (48, "bedrooms = 1")


def test_lessons_neither_lose_the_visitors_settings_nor_leak_their_own():
    session = Session()
    session.change(alpha=0.07)
    for lesson in LESSONS:
        session.begin_lesson(lesson)
    session.end_lesson()
    assert session.experiment.chosen == Settings().changed(alpha=0.07)
    session.begin_lesson(LESSONS[-1])
    open_file(session, "mine.csv", BASE.read_bytes())
    assert session.experiment.chosen == Settings().changed(alpha=0.07)


def test_runs_from_a_lesson_can_be_compared_with_runs_after_it():
    session = Session()
    session.begin_lesson(LESSONS[0])
    during = session.trial().units
    session.end_lesson()
    assert session.trial().units == during


def test_a_column_made_a_category_joins_features_that_were_edited():
    session = Session()
    session.change(features=("size",))
    session.edit(edits.retype, "floors", "category")
    assert session.settings.model.features == ("size", "floors")


def test_the_app_and_the_command_choose_the_same_target(fit):
    session = links.restore({"feature": ["price", "size"]})
    found = fit(ROOT / "examples/houses.csv", "--feature=price", "--feature=size")
    assert session.settings.model.target == found["target"] == "age"


def test_a_button_acts_on_what_was_typed_and_an_echo_changes_nothing():
    session = Session()
    session.actions.waiting = [
        Action(lambda: pin(session)),
        Action(lambda: session.change(alpha=0.02), is_click=False),
        Action(lambda: session.change(alpha=3), is_click=False, may_be_echo=True),
    ]
    session.actions.catch_up()
    assert [entry.run.alpha for entry in pinned(session)] == [0.02]


def test_reading_the_file_another_way_keeps_the_types_of_columns_that_remain():
    session = Session()
    open_file(session, "mine.csv", BASE.read_bytes())
    session.edit(edits.reread, ReadOptions(types={"bedrooms": "category"}))
    session.edit(edits.reread, ReadOptions("cp1252", header=1, types={"bedrooms": "category"}))
    assert session.experiment.table.kind("bedrooms") == "category"
    session.edit(edits.reread, ReadOptions(header=0, types={"bedrooms": "category"}))
    assert session.settings.reading.types == {}


def test_a_table_of_text_says_that_no_column_holds_numbers():
    session = Session()
    open_file(session, "mine.csv", b"a,b\nx,y\nz,w\n")
    assert "No column holds numbers" in str(session.refusal.error)


def improved_town():
    session = Session()
    open_file(session, "town.csv", towns.saved(towns.town()).encode())
    session.adopt(presets.improved(session.experiment)[0])
    return session


@pytest.mark.parametrize("column", ["area", "price", "lot"])
def test_a_rename_keeps_the_fit_and_reaches_the_link(column):
    session = improved_town()
    before = session.trial().problem.best_cost
    session.edit(edits.rename, column, "a = b\\")
    assert session.trial().problem.best_cost == pytest.approx(before)
    assert links.restore(links.describe(session)).awaited[0] == session.settings


@pytest.mark.parametrize("preset", [presets.plain, presets.automatic])
def test_leaving_an_improved_model_keeps_the_rows_that_were_chosen_since(preset):
    session, small = improved_town(), Filter("area", "<", "200")
    session.change(filters=(small,), dropped_lines=(5,))
    session.edit(preset)
    model = session.settings.model
    assert not model.evidence
    assert model.filters == (small,)
    assert model.dropped_lines == (5,)
    assert session.settings.descent == DescentSpec()


def test_a_refused_edit_leaves_nothing_behind():
    session = Session()
    open_file(session, "one.csv", text("x,price", *(f"{x},{x * x}" for x in range(9))).encode())
    before, alpha = session.experiment, session.trial().run.alpha
    with pytest.raises(DataError):
        session.edit_if_it_fits(edits.take_logarithms, True)
    assert session.experiment is before
    assert session.trial().run.alpha == alpha


def test_the_held_out_error_does_not_depend_on_the_order_of_clicks():
    rng = np.random.default_rng(0)
    table = {f"x{j}": rng.normal(5, 1, 12).round(2) * 10**j for j in range(10)}
    data = towns.saved(table | {"price": rng.uniform(1e5, 2e5, 12).round()}).encode()
    errors = []
    for scalings in (["none", "minmax"], ["minmax"]):
        session = Session()
        open_file(session, "wide.csv", data)
        session.change(features=tuple(table), log_target=False, shapes={})
        for scaling in scalings:
            session.change(scaling=scaling)
            error = session.experiment.fit().validate().mae
        errors.append(error)
    assert errors[0] == errors[1]


def test_the_same_houses_in_other_units_are_another_run_to_pin():
    session, table = Session(), towns.town(60)
    for factor in (1, 0.0929):
        data = towns.saved({"area": table["area"] * factor, "price": table["price"]}).encode()
        open_file(session, "town.csv", data)
        pin(session)
        pin(session)
    assert len(pinned(session)) == 2


def test_an_answer_that_was_shown_is_hidden_again_for_a_new_file():
    session = Session(page="train", hides_answers=True)
    session.reveal()
    assert not session.hides_answer
    open_file(session, "mine.csv", BASE.read_bytes())
    assert session.hides_answer


def test_the_last_files_descent_does_not_make_the_next_diverge():
    session = Session()
    session.change(scaling="none", alpha=0.01, iterations=1500)
    open_file(session, "mine.csv", BASE.read_bytes())
    assert session.trial().run.status == "converged"
    assert session.actions.messages == [OTHER_DESCENT]


def test_another_file_loaded_anyway_gets_none_of_a_links_model():
    query = {"target": ["worth"], "log-target": ["1"], "drop-lines": ["5"], "alpha": ["0.02"]}
    session = links.restore({"data": ["own"], "rename": ["value=worth"], **query})
    open_file(session, "other.csv", BASE.read_bytes())
    assert "needs “value”, which" in str(session.refusal.error)
    make_own(session, session.refusal.readable)
    assert session.experiment.chosen == Settings().changed(alpha=0.02)


def test_a_link_notices_that_its_dropped_line_holds_another_house():
    session = Session()
    open_file(session, "mine.csv", BASE.read_bytes())
    session.edit(edits.toggle_line, 5)
    link = links.describe(session)
    for lines, dropped in ((LINES, (5,)), (LINES[::-1], ())):
        again = links.restore(link)
        assert links.describe(again) == link
        open_file(again, "mine.csv", text(HEADER, *lines).encode())
        assert (again.settings.model.dropped_lines, bool(again.actions.messages)) == (
            dropped,
            not dropped,
        )


def test_a_file_with_other_towns_loads_and_says_which_filter_went():
    session, table = Session(), towns.town(90)
    open_file(session, "old.csv", towns.saved(table).encode())
    session.change(filters=(Filter("kind", "=", "barn"), small := Filter("area", "<", "200")))
    open_file(session, "new.csv", towns.saved(table | {"kind": ["hut", "villa"] * 45}).encode())
    assert (session.experiment.name, session.settings.model.filters) == ("new.csv", (small,))
    assert "“kind” (= barn) was removed" in str(*session.actions.messages)


@pytest.mark.parametrize(("sign", "stays"), [("=", True), ("<=", False)])
def test_a_filter_outlasts_a_change_of_type_or_is_reported(sign, stays):
    session = Session()
    session.change(filters=(Filter("bedrooms", sign, "3"),))
    session.edit(edits.retype, "bedrooms", "category")
    assert (bool(session.settings.model.filters), not session.actions.messages) == (stays, stays)


def test_a_product_with_a_column_that_has_gaps_costs_no_rows(fit, save):
    table = towns.town(90) | {"front": ["", 5, 9] * 30}
    session = Session()
    open_file(session, "town.csv", towns.saved(table).encode())
    session.edit(edits.combine, "products", ("area", "front"))
    session.edit(edits.use, "lat", False)
    assert session.trial().design.m == 90
    assert fit(save(towns.saved(table)), "--product=area,front")["rows_used"] == 90


def test_running_out_of_memory_is_a_message():
    session = Session(actions=Actions([Action(lambda: bytearray(2**62))]))
    session.actions.catch_up()
    assert "out of memory" in str(*session.actions.messages)
