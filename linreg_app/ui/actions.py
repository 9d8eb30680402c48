"""Actions that more than one part of the page offers."""

from linreg_app.i18n import _
from linreg_app.reading.options import ReadOptions
from linreg_app.ui import routing, text
from linreg_app.ui.workspace import Workspace
from linreg_app.wording.lessons import Lesson


def open_file(
    workspace: Workspace, name: str, data: bytes, options: ReadOptions | None = None
) -> None:
    with text.working(_("Reading the file…")) as progress:
        workspace.open(name, data, options, progress)


def reread(workspace: Workspace, options: ReadOptions) -> None:
    with text.working(_("Reading the file…")) as progress:
        workspace.reread(options, progress)


def begin_lesson(workspace: Workspace, lesson: Lesson) -> None:
    workspace.begin_lesson(lesson)
    routing.go_to(lesson.page)
