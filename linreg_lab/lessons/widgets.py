"""The sidebar's part for a class: lessons, hidden answers and hand-outs."""

import streamlit as st

from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.text.i18n import _
from linreg_lab.ui.binding import later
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
