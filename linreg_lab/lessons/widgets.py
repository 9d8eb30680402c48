"""The sidebar's part for a class: lessons, hidden answers and hand-outs."""

from functools import partial

import streamlit as st

from linreg_lab.exports import handout
from linreg_lab.exports import widgets as exports_widgets
from linreg_lab.i18n import _
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.shell import text
from linreg_lab.shell.binding import bound, later
from linreg_lab.shell.workspace import Workspace


def lessons(workspace: Workspace) -> None:
    with st.container(gap=None):
        for lesson in LESSONS:
            label = f"{lesson.key} · {lesson.title}"
            if workspace.hides_answers:  # as most titles are
                label = _("Lesson {n}.", n=lesson.key)
            st.button(
                f"**{label}**" if workspace.lesson and lesson is workspace.lesson[0] else label,
                key=f"lesson-{lesson.key}",
                type="tertiary",
                on_click=later(workspace.begin_lesson, lesson),
            )


def for_teachers(workspace: Workspace) -> None:
    hides, dataset = workspace.hides_answers, workspace.dataset
    with st.container(gap="xsmall"):
        st.caption(_("For teachers"))
        st.checkbox(
            _("Hide the answers"),
            help=_("The verdict and the forecast wait until asked for, so that a class can guess."),
            **bound("hide", hides, workspace.hide_answers),
        )
        text.aside(_("A hand-out is one file that works offline, without Python."))
        exports_widgets.download(
            _("Hand-out of the lessons"), "lessons.html", partial(handout.lessons_handout, hides)
        )
        if trial := dataset.latest_trial:
            exports_widgets.download(
                _("Hand-out with this data's rows"),
                "handout.html",
                partial(handout.handout, trial, hides),
            )
