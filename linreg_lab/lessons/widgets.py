"""The sidebar's part for a class: lessons, hidden answers and hand-outs."""

from functools import partial

import streamlit as st

from linreg_lab.exports import handout
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.text.i18n import _
from linreg_lab.ui import downloads, elements
from linreg_lab.ui.binding import bound, later
from linreg_lab.ui.session import Session


def lessons(session: Session) -> None:
    with st.container(gap=None):
        for lesson in LESSONS:
            label = f"{lesson.key} · {lesson.title}"
            if session.hides_answers:  # as most titles are
                label = _("Lesson {n}.", n=lesson.key)
            st.button(
                f"**{label}**" if session.lesson and lesson is session.lesson[0] else label,
                key=f"lesson-{lesson.key}",
                type="tertiary",
                on_click=later(session.begin_lesson, lesson),
            )


def for_teachers(session: Session) -> None:
    hides, dataset = session.hides_answers, session.dataset
    with st.container(gap="xsmall"):
        st.caption(_("For teachers"))
        st.checkbox(
            _("Hide the answers"),
            help=_("The verdict and the forecast wait until asked for, so that a class can guess."),
            **bound("hide", hides, session.hide_answers),
        )
        elements.aside(_("A hand-out is one file that works offline, without Python."))
        downloads.download(
            _("Hand-out of the lessons"), "lessons.html", partial(handout.lessons_handout, hides)
        )
        if trial := dataset.latest_trial:
            downloads.download(
                _("Hand-out with this data's rows"),
                "handout.html",
                partial(handout.handout, trial, hides),
            )
