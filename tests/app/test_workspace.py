from linreg_app.fitting.settings import Settings
from linreg_app.reading.options import ReadOptions
from linreg_app.ui.workspace import Workspace
from linreg_app.wording.lessons import LESSONS
from tests.app.tables import BASE, HEADER, LINES, text


def test_a_new_version_of_a_file_keeps_its_columns_and_their_types():
    workspace = Workspace()
    workspace.open("old.csv", BASE.read_bytes())
    workspace.reread(ReadOptions(types={"bedrooms": "category"}))
    workspace.change(features=("bedrooms",))
    workspace.open("new.csv", text(HEADER, *LINES * 2).encode())
    design = workspace.experiment().design
    assert (design.m, design.terms[0]) == (48, "bedrooms = 1")


def test_lessons_neither_lose_the_visitors_settings_nor_leak_their_own():
    workspace = Workspace()
    workspace.change(alpha=0.07)
    for lesson in LESSONS:
        workspace.begin_lesson(lesson)
    workspace.end_lesson()
    assert workspace.sample.chosen == Settings(alpha=0.07)
    workspace.begin_lesson(LESSONS[-1])
    workspace.open("mine.csv", BASE.read_bytes())
    assert workspace.dataset.chosen == Settings(alpha=0.07)


def test_runs_from_a_lesson_can_be_compared_with_runs_after_it():
    workspace = Workspace()
    workspace.begin_lesson(LESSONS[0])
    during = workspace.experiment().cost_units
    workspace.end_lesson()
    assert workspace.experiment().cost_units == during


def test_a_link_whose_columns_the_file_lacks_still_opens_it():
    workspace = Workspace(
        awaited=Settings(ReadOptions(types={"zip": "category"}), features=("zip",))
    )
    workspace.open("mine.csv", BASE.read_bytes())
    assert workspace.experiment().design.m == 24
    assert "“zip”, which this file lacks" in str(workspace.messages[0])
