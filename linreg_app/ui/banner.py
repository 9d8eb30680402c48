"""The top of every page: which data this is, and whatever stands between it and a fit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from linreg_app.fitting import sample
from linreg_app.fitting.design import Undecided
from linreg_app.fitting.experiment import Experiment
from linreg_app.i18n import _, explain
from linreg_app.reading.options import DECIMALS, ReadOptions
from linreg_app.reading.table import HowRead, Question
from linreg_app.ui import actions, reading, routing, text
from linreg_app.ui.binding import later
from linreg_app.ui.workspace import Refusal, Workspace
from linreg_app.wording import notes
from linreg_app.wording.labels import TYPES
from linreg_app.wording.lessons import LESSONS, Lesson
from linreg_core import DataError


def experiment_or_stop(workspace: Workspace) -> Experiment:
    return show(workspace) or st.stop()


def show(workspace: Workspace) -> Experiment | None:
    """One container, whatever it holds, so that the charts below keep their place."""
    with st.container(key="banner", gap="xsmall"):
        experiment = _contents(workspace)
    if workspace.is_waiting:
        st.stop()
    return experiment


def _contents(workspace: Workspace) -> Experiment | None:
    if workspace.refusal:
        _refusal(workspace, workspace.refusal)
    experiment = failure = None
    if not workspace.is_waiting:
        try:
            with text.working(_("Working through the rows…")) as progress:
                experiment = workspace.experiment(progress)
        except DataError as error:
            failure = error
    for message in workspace.messages:
        text.notice(explain(message) if isinstance(message, DataError) else str(message), "error")
    if workspace.is_waiting:
        text.notice(
            _(
                "This link was made with an uploaded file, and a file never travels in a link. "
                "Upload it again in the sidebar, and its columns and settings will be restored."
            )
        )
        st.button(_("Use the sample instead"), on_click=later(workspace.adopt, None))
    if workspace.lesson:
        _lesson(workspace, workspace.lesson)
    dataset = workspace.dataset
    if isinstance(failure, Undecided):
        ask(failure, dataset.chosen.reading, partial(actions.reread, workspace))
    elif failure:
        text.notice(explain(failure), "error")
    if experiment is None:
        return None
    if not workspace.lesson:
        is_sample = dataset is workspace.sample
        name = _("Sample: {n} simulated houses", n=sample.HOUSES) if is_sample else dataset.name
        text.aside(f"{name} · {notes.size_line(experiment.design)}")
    if guess := notes.guess(dataset.defaults):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="guess"):
            text.notice(guess, "warning")
            st.button(
                _("That is right"),
                on_click=later(workspace.change, target=experiment.design.target.name),
            )
    for assumption in notes.assumptions(experiment.design):
        text.notice(assumption, "warning")
    return experiment


def ask(error: Undecided, options: ReadOptions, answer: Callable[[ReadOptions], object]) -> None:
    question: Question = error.question
    text.notice(explain(error), "warning")
    with st.container(horizontal=True):
        for kind, meaning in question.answers.items():
            if kind in DECIMALS:
                label = _("It means {value}", value=meaning)
                answered = replace(options, decimal=DECIMALS[kind])
            else:
                label = str(TYPES[kind])
                answered = replace(options, types={**options.types, question.column: kind})
            st.button(label, key=f"answer-{kind}", on_click=later(answer, answered))


def _refusal(workspace: Workspace, refusal: Refusal) -> None:
    text.notice(
        _("“{name}” was not loaded. {reason}", name=refusal.name, reason=explain(refusal.error)),
        "error",
    )
    with st.container(horizontal=True):
        with st.popover(_("Read it another way")):
            how = refusal.readable.table.how if refusal.readable else HowRead()
            retry = partial(actions.open_file, workspace, refusal.name, refusal.data)
            reading.file_controls("refused", how, refusal.options, retry)
        if refusal.readable:
            st.button(_("Load it anyway"), on_click=later(workspace.adopt, refusal.readable))
        st.button(_("Close"), key="dismiss", on_click=later(setattr, workspace, "refusal", None))


def _lesson(workspace: Workspace, lesson: Lesson) -> None:
    position, is_here = LESSONS.index(lesson), routing.current_page() == lesson.page
    steps = (
        {_("Previous"): position - 1, _("Next"): position + 1}
        if is_here
        else {_("Back to the lesson"): position}
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lesson"):
        said = lesson.look_at if is_here else ""
        text.notice(_("Lesson {n}: {title}. {text}", n=position + 1, title=lesson.title, text=said))
        for label, other in steps.items():
            if 0 <= other < len(LESSONS):
                st.button(
                    label,
                    size="small",
                    on_click=later(actions.begin_lesson, workspace, LESSONS[other]),
                )
        leave = _("Back to my file") if workspace.own else _("Close")
        st.button(leave, size="small", on_click=later(workspace.end_lesson))
