"""The top of every page: which data this is, and whatever stands between it and a fit."""

from functools import partial

import streamlit as st

from linreg_core import DataError
from linreg_lab import served
from linreg_lab.exploring.views import notes
from linreg_lab.exploring.widgets import file_controls
from linreg_lab.i18n import Message, _, explain, quoted, sentences
from linreg_lab.lessons import sample
from linreg_lab.lessons.catalogue import LESSONS, Lesson
from linreg_lab.model.design import NoLogarithm, Undecided
from linreg_lab.model.settings import Settings
from linreg_lab.reading.options import HowRead
from linreg_lab.reading.source import UnknownEncoding, legacy_readings
from linreg_lab.shell import text
from linreg_lab.shell.binding import later, wait_for
from linreg_lab.shell.routing import NothingMore
from linreg_lab.shell.workspace import Refusal, Workspace
from linreg_lab.training.trial import Trial


def welcome(workspace: Workspace) -> None:
    """A lesson's own sentence takes its place."""
    with st.container():
        if workspace.lesson:
            return
        with text.row("welcome"):
            said = _("Drag the learning rate α, and watch gradient descent fit house prices.")
            name = '<p role="heading" aria-level="1">linreg-lab</p>'
            st.html(f'<div class="welcome">{name}<p>{said}</p></div>')
            begin = later(workspace.begin_lesson, LESSONS[0])
            st.button(_("Start the lessons"), icon=":material/school:", on_click=begin)


def trial_or_stop(workspace: Workspace) -> Trial:
    if trial := show(workspace):
        return trial
    raise NothingMore


def show(workspace: Workspace) -> Trial | None:
    """One container, whatever it holds, so that the charts below keep their place."""
    with st.container(key="banner", gap="xsmall"):
        if workspace.refusal:
            _refusal(workspace, workspace.refusal)
        if settings := workspace.waiting_settings:
            _messages(workspace)
            _waiting(workspace, settings)
            raise NothingMore
        return _contents(workspace)


def _contents(workspace: Workspace) -> Trial | None:
    trial = failure = None
    try:
        trial = wait_for(workspace.trial)
    except DataError as error:
        failure = error
    _messages(workspace)
    if workspace.lesson:
        _lesson(workspace, workspace.lesson[0])
    dataset = workspace.dataset
    file_controls.encoding_guess("own", dataset.table, dataset.chosen.reading, workspace.reread)
    if isinstance(failure, Undecided):
        file_controls.ask(failure, dataset.chosen.reading, workspace.reread)
    elif isinstance(failure, NoLogarithm):
        with text.notice_with_buttons(explain(failure), "error", "no-logarithm"):
            st.button(_("Turn logarithms off"), on_click=later(dataset.take_logarithms, False))
    elif failure:
        text.notice(explain(failure), "error")
    if trial is None:
        return None
    if not workspace.lesson:
        name = dataset.name
        if not workspace.own and served.is_sample():
            name = _("Sample: {n} simulated houses", n=sample.HOUSES)
        text.aside(f"{name} · {notes.size_line(trial.design)}")
    if workspace.saved:
        text.notice(
            _(
                "The saved model “{name}” is for Predict. This page is about the data above.",
                name=workspace.saved[0],
            )
        )
    exercise, guess = workspace.exercise, notes.guess(dataset.start)
    if exercise and not workspace.is_as_set and guess:
        said = sentences(guess, _("Is this homework from the course?"))
        with text.notice_with_buttons(said, "info", "homework"):
            label = _("Set up {exercise}", exercise=exercise.name)
            st.button(label, key="exercise", on_click=later(workspace.set_up_exercise))
    elif guess:
        with text.notice_with_buttons(guess, "warning", "guess"):
            confirm = later(workspace.change, target=trial.design.target.name)
            st.button(_("Keep this target"), on_click=confirm)
    for assumption in notes.assumptions(trial.design):
        text.notice(assumption, "warning")
    return trial


def saved_model(workspace: Workspace, name: str) -> None:
    if workspace.refusal:
        _refusal(workspace, workspace.refusal)
    _messages(workspace)
    with text.notice_with_buttons(
        _("Pricing with the saved model “{name}”.", name=name), "info", "saved"
    ):
        st.button(_("Close it"), on_click=later(workspace.close_saved))


def _messages(workspace: Workspace) -> None:
    for message in workspace.messages:
        if isinstance(message, DataError):
            text.notice(explain(message), "error")
        else:
            text.notice(str(message))


def _waiting(workspace: Workspace, settings: Settings) -> None:
    columns = settings.as_in_file(settings.model.columns)
    said = _(
        "This link was made with an uploaded file, and a file never travels in a link. "
        "Upload it again in the sidebar, and its columns and settings will be restored."
    )
    needs = _("It needs the columns {names}.", names=quoted(columns, 12)) if columns else ""
    text.notice(sentences(said, needs))
    st.button(_("Use the sample instead"), on_click=later(workspace.adopt, None))


def _refusal(workspace: Workspace, refusal: Refusal) -> None:
    reason, retry = explain(refusal.error), partial(workspace.open, refusal.name, refusal.data)
    text.notice(_("“{name}” was not loaded. {reason}", name=refusal.name, reason=reason), "error")
    how = refusal.readable.table.how if refusal.readable else HowRead()
    if how.readings or isinstance(refusal.error, UnknownEncoding):
        file_controls.other_encodings(
            "refused", legacy_readings(refusal.data), refusal.options, retry
        )
    with st.container(horizontal=True):
        with st.popover(_("Read it another way")):
            file_controls.layout("refused", how, refusal.options, retry)
        if refusal.readable:
            st.button(_("Load it anyway"), on_click=later(workspace.adopt, refusal.readable))
        st.button(_("Close"), key="dismiss", on_click=later(workspace.dismiss_refusal))


def _lesson(workspace: Workspace, lesson: Lesson) -> None:
    position, is_here = LESSONS.index(lesson), workspace.page == lesson.page
    steps = {"back": (_("Back to the lesson"), position)}
    if is_here:
        steps = {
            "next": (_("Next lesson"), position + 1),
        }
    title = _("Lesson {n}: {title}.", n=lesson.key, title=lesson.title)
    said: Message | None = lesson.look_at
    if workspace.hides_answer and not lesson.by_hand:
        title, said = _("Lesson {n}.", n=lesson.key), lesson.question
    with text.notice_with_buttons(
        sentences(title, str(said) if is_here and said else ""),
        "info",
        "lesson",
    ):
        for key, (label, other) in steps.items():
            if 0 <= other < len(LESSONS):
                begin = later(workspace.begin_lesson, LESSONS[other])
                st.button(label, key=f"lesson-{key}", size="small", on_click=begin)
        leave = (
            _("Back to my file") if workspace.own or workspace.awaited else _("Close the lessons")
        )
        st.button(leave, size="small", on_click=later(workspace.end_lesson))
