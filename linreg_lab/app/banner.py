"""The top of every page: which data this is, and whatever stands between it and a fit."""

from functools import partial

import streamlit as st

from linreg_core import DataError
from linreg_lab.experiment import edits, exercises, presets, sample, served
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.settings import Settings
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.history import History
from linreg_lab.exploring.views import notes
from linreg_lab.exploring.widgets import file_controls
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.model.design import NoLogarithm, Undecided
from linreg_lab.reading.options import HowRead
from linreg_lab.reading.source import UnknownEncoding, legacy_readings
from linreg_lab.text.i18n import Message, _, explain, quoted, sentences
from linreg_lab.ui import elements, host, opening
from linreg_lab.ui.binding import NothingMore, later, wait_for
from linreg_lab.ui.session import Refusal, Session


def welcome(session: Session) -> None:
    """A lesson's own sentence takes its place."""
    with st.container():
        if session.lesson:
            return
        with elements.row("welcome"):
            said = _("Drag the learning rate α, and watch gradient descent fit house prices.")
            name = '<p role="heading" aria-level="1">linreg-lab</p>'
            st.html(f'<div class="welcome">{name}<p>{said}</p></div>')
            begin = later(session.begin_lesson, LESSONS[0])
            st.button(_("Start the lessons"), icon=":material/school:", on_click=begin)


def trial_or_stop(session: Session) -> Trial:
    if trial := show(session):
        return trial
    raise NothingMore


def show(session: Session) -> Trial | None:
    """Draw the notices in one container, whatever it holds, so that the charts below keep their
    place.
    """
    with st.container(key="banner", gap="xsmall"):
        if session.refusal:
            _refusal(session, session.refusal)
        if settings := session.waiting_settings:
            _messages(session)
            _waiting(session, settings)
            raise NothingMore
        return _contents(session)


def _contents(session: Session) -> Trial | None:
    trial = failure = None
    try:
        trial = wait_for(session.trial)
    except DataError as error:
        failure = error
    _messages(session)
    if session.lesson:
        _lesson(session, session.lesson[0])
    experiment = session.experiment
    file_controls.encoding_guess(
        "own", experiment.table, experiment.chosen.reading, session.editor(edits.reread)
    )
    if isinstance(failure, Undecided):
        file_controls.ask(failure, experiment.chosen.reading, session.editor(edits.reread))
    elif isinstance(failure, NoLogarithm):
        with elements.notice_with_buttons(explain(failure), "error", "no-logarithm"):
            st.button(_("Use the columns as they are"), on_click=later(session.edit, presets.plain))
    elif failure:
        elements.notice(explain(failure), "error")
    if trial is None:
        return None
    is_choosing = session.page == "data" or any(map(host.is_popover_open, ("choose", "by-hand")))
    session.file_states[History].note(trial.settings, is_choosing)
    if not session.lesson:
        name = experiment.name
        if not session.own and served.is_sample():
            name = _("Sample: {n} simulated houses", n=sample.HOUSES)
        elements.aside(f"{name} · {notes.size_line(trial.design)}")
    if session.saved:
        elements.notice(
            _(
                "The saved model “{name}” is for Predict. This page is about the data above.",
                name=session.saved[0],
            )
        )
    exercise, guess = session.exercise, notes.guess(experiment.start)
    if exercise and not session.is_as_set and guess:
        said = sentences(guess, _("Is this homework from the course?"))
        with elements.notice_with_buttons(said, "info", "homework"):
            label = _("Set up {exercise}", exercise=exercise.name)
            st.button(
                label,
                key="exercise",
                on_click=later(session.edit_if_it_fits, exercises.set_up, exercise),
            )
    elif guess:
        with elements.notice_with_buttons(guess, "warning", "guess"):
            confirm = later(session.change, target=trial.design.target.name)
            st.button(_("Keep this target"), on_click=confirm)
    for assumption in notes.assumptions(trial.design):
        elements.notice(assumption, "warning")
    return trial


def saved_model(session: Session, name: str) -> None:
    if session.refusal:
        _refusal(session, session.refusal)
    _messages(session)
    with elements.notice_with_buttons(
        _("Pricing with the saved model “{name}”.", name=name), "info", "saved"
    ):
        st.button(_("Close it"), on_click=later(setattr, session, "saved", None))


def _messages(session: Session) -> None:
    for message in session.actions.messages:
        if isinstance(message, DataError):
            elements.notice(explain(message), "error")
        else:
            elements.notice(str(message))


def _waiting(session: Session, settings: Settings) -> None:
    columns = settings.as_in_file(settings.model.columns)
    said = _(
        "This link was made with an uploaded file, and a file never travels in a link. "
        "Upload it again in the sidebar, and its columns and settings will be restored."
    )
    needs = _("It needs the columns {names}.", names=quoted(columns, 12)) if columns else ""
    elements.notice(sentences(said, needs))
    st.button(_("Use the sample instead"), on_click=later(opening.make_own, session, None))


def _refusal(session: Session, refusal: Refusal) -> None:
    reason, retry = (
        explain(refusal.error),
        partial(opening.open_file, session, refusal.name, refusal.data),
    )
    elements.notice(
        _("“{name}” was not loaded. {reason}", name=refusal.name, reason=reason), "error"
    )
    how = refusal.readable.table.how if refusal.readable else HowRead()
    if how.readings or isinstance(refusal.error, UnknownEncoding):
        file_controls.other_encodings(
            "refused", legacy_readings(refusal.data), refusal.options, retry
        )
    with st.container(horizontal=True):
        with st.popover(_("Read it another way")):
            file_controls.layout("refused", how, refusal.options, retry)
        if refusal.readable:
            st.button(
                _("Load it anyway"), on_click=later(opening.make_own, session, refusal.readable)
            )
        st.button(_("Close"), key="dismiss", on_click=later(setattr, session, "refusal", None))


def _lesson(session: Session, lesson: Lesson) -> None:
    position, is_here = LESSONS.index(lesson), session.page == lesson.page
    steps = {"back": (_("Back to the lesson"), position)}
    if is_here:
        steps = {
            "next": (_("Next lesson"), position + 1),
        }
    title = _("Lesson {n}: {title}.", n=lesson.key, title=lesson.title)
    said: Message | None = lesson.look_at
    if session.hides_answer and not lesson.by_hand:
        title, said = _("Lesson {n}.", n=lesson.key), lesson.question
    with elements.notice_with_buttons(
        sentences(title, str(said) if is_here and said else ""),
        "info",
        "lesson",
    ):
        for key, (label, other) in steps.items():
            if 0 <= other < len(LESSONS):
                begin = later(session.begin_lesson, LESSONS[other])
                st.button(label, key=f"lesson-{key}", size="small", on_click=begin)
        leave = _("Back to my file") if session.own or session.awaited else _("Close the lessons")
        st.button(leave, size="small", on_click=later(session.end_lesson))
