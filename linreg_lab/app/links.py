"""The settings in the URL. It is read when a visit begins, and rewritten after each change."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from linreg_core import DataError
from linreg_lab.experiment import carrying, edits, parameters, served
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.parameters import Texts
from linreg_lab.experiment.settings import Settings
from linreg_lab.lessons.catalogue import BY_KEY
from linreg_lab.text.i18n import LANGUAGES, quoted
from linreg_lab.ui.host import in_address_bar
from linreg_lab.ui.session import OpenFile, Session


def record(session: Session) -> None:
    if (texts := describe(session)) != in_address_bar():
        st.query_params.from_dict(texts)


def describe(session: Session) -> Texts:
    """An upload is never in the link: `data=own` only says that one is needed."""
    if session.awaited:
        texts = {"data": ["own"], **parameters.to_texts(*session.awaited)}
    elif own := session.own:
        texts = {"data": ["own"], **_texts(own, own.experiment.settings)}
    else:
        texts = _texts(session.sample, session.sample.experiment.chosen)
    if session.lesson:
        (lesson, opened), aside = session.lesson, texts
        texts = {"lesson": [lesson.key]}
        changed = parameters.to_texts(opened.experiment.chosen, opened.view)
        texts |= changed or {
            "scaling": [opened.experiment.chosen.descent.scaling]
        }  # bare, it starts over
        if aside:
            texts["aside"] = [parameters.pack(aside)]
    else:
        texts = parameters.fitting_a_url(texts)
    if session.hides_answers:
        texts["hide"] = ["1"]
    if session.language:
        texts["lang"] = [session.language]
    return texts


def _texts(opened: OpenFile, settings: Settings) -> Texts:
    dropped = opened.experiment.checksum_of(settings.model.dropped_lines)
    return parameters.to_texts(settings, replace(opened.view, dropped=dropped))


def restore(texts: Texts) -> Session:
    errors: list[DataError] = []

    def unpacked(name: str) -> Texts:
        try:
            return parameters.unpack(texts[name][-1]) if name in texts else {}
        except DataError as error:
            errors.append(error)
            return {}

    texts, in_lesson, next_page = unpacked("packed") | texts, None, None
    hides, language = _last(texts, "hide") == "1", _last(texts, "lang")
    if lesson := _lesson(texts):
        is_bare = not texts.keys() - {"lesson", "aside", "lang", "hide"}
        given = parameters.to_texts(lesson.settings, lesson.view) if is_bare else texts
        in_lesson, texts = (lesson, _opened(Experiment.sample, given, errors)), unpacked("aside")
        next_page = lesson.page if is_bare else None
    is_own = texts.get("data") == ["own"]
    session = Session(
        _opened(served.experiment, {} if is_own else texts, errors),
        lesson=in_lesson,
        next_page=next_page,
        language=language if language in LANGUAGES else None,
        hides_answers=hides,
    )
    if is_own:
        settings, view, ignored = parameters.from_texts(texts)
        session.awaited, errors = (settings, view), errors + ignored
    session.actions.messages += [
        DataError("Part of the link was ignored. {reason}", reason=e) for e in errors
    ]
    return session


def return_to_lesson(session: Session) -> None:
    """Open the lesson that the address names.

    Only Back and Forward reach a page with another lesson in its address.
    """
    texts = in_address_bar()
    if (lesson := _lesson(texts)) and not (session.lesson and session.lesson[0] is lesson):
        session.lesson = lesson, _opened(Experiment.sample, texts, [])
        session.lessons_begun += 1


def travel_to(session: Session, key: str) -> None:
    """Follow Back or Forward to an entry of the history that has this lesson, or none."""
    if not (lesson := BY_KEY.get(key)):
        session.end_lesson()
    elif not session.lesson:
        session.begin_lesson(lesson)


def _last(texts: Texts, name: str) -> str:
    return texts.get(name, [""])[-1]


def _lesson(texts: Texts) -> Lesson | None:
    return BY_KEY.get(_last(texts, "lesson"))


def _opened(
    open_with: Callable[[Settings], Experiment], texts: Texts, errors: list[DataError]
) -> OpenFile:
    settings, view, ignored = parameters.from_texts(texts)
    errors += ignored
    try:
        experiment = open_with(settings)
    except DataError as error:
        errors.append(error)
        experiment = open_with(settings.changed(reading=type(settings.reading)()))
    if missing := experiment.missing_columns:
        errors.append(DataError("The sample has no {names}.", names=quoted(missing)))
        experiment = carrying.without_missing_columns(experiment)
    model = experiment.chosen.model
    if model.target in (model.features or ()):
        experiment = edits.change(experiment, target=model.target)
    experiment, problems = carrying.for_these_rows(experiment, view.dropped)
    errors += problems
    return OpenFile(experiment, replace(view, dropped=None))
