"""The settings in the URL. It is read when a visit begins, and rewritten after each change."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from linreg_core import DataError
from linreg_lab.experiment import parameters, served
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.parameters import Texts
from linreg_lab.experiment.settings import Settings
from linreg_lab.lessons.catalogue import BY_KEY
from linreg_lab.text.i18n import LANGUAGES, quoted
from linreg_lab.ui.host import in_address_bar
from linreg_lab.ui.open_file import OpenFile
from linreg_lab.ui.session import Session, outdated

LONGEST_UNPACKED = 2_000  # characters, beyond which servers may refuse the URL


def record(session: Session) -> None:
    if (texts := describe(session)) != in_address_bar():
        st.query_params.from_dict(texts)


def describe(session: Session) -> Texts:
    """An upload is never in the link: `data=own` only says that one is needed."""
    if session.awaited:
        texts = {"data": ["own"], **parameters.to_texts(*session.awaited)}
    elif own := session.own:
        texts = {"data": ["own"], **_texts(own, own.dataset.settings)}
    else:
        texts = _texts(session.sample, session.sample.dataset.chosen)
    if session.lesson:
        (lesson, desk), aside = session.lesson, texts
        texts = {"lesson": [lesson.key]}
        changed = parameters.to_texts(desk.dataset.chosen, desk.view)
        texts |= changed or {
            "scaling": [desk.dataset.chosen.descent.scaling]
        }  # bare, it starts over
        if aside:
            texts["aside"] = [parameters.pack(aside)]
    elif len(urlencode(texts, doseq=True)) > LONGEST_UNPACKED:
        texts = {"packed": [parameters.pack(texts)]}
    if session.hides_answers:
        texts["hide"] = ["1"]
    if session.language:
        texts["lang"] = [session.language]
    return texts


def _texts(desk: OpenFile, settings: Settings) -> Texts:
    dropped = desk.dataset.digest_of(settings.model.dropped_lines)
    return parameters.to_texts(settings, replace(desk.view, dropped=dropped))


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
        in_lesson, texts = (lesson, _desk(Experiment.sample, given, errors)), unpacked("aside")
        next_page = lesson.page if is_bare else None
    is_own = texts.get("data") == ["own"]
    session = Session(
        _desk(served.dataset, {} if is_own else texts, errors),
        lesson=in_lesson,
        next_page=next_page,
        language=language if language in LANGUAGES else None,
        hides_answers=hides,
    )
    if is_own:
        settings, view, ignored = parameters.from_texts(texts)
        session.awaited, errors = (settings, view), errors + ignored
    session.messages += [
        DataError("Part of the link was ignored. {reason}", reason=e) for e in errors
    ]
    return session


def return_to_lesson(session: Session) -> None:
    """Only Back and Forward reach a page with another lesson in its address."""
    texts = in_address_bar()
    if (lesson := _lesson(texts)) and not (session.lesson and session.lesson[0] is lesson):
        session.lesson = lesson, _desk(Experiment.sample, texts, [])
        session.lessons_begun += 1


def _last(texts: Texts, name: str) -> str:
    return texts.get(name, [""])[-1]


def _lesson(texts: Texts) -> Lesson | None:
    return BY_KEY.get(_last(texts, "lesson"))


def _desk(
    opened: Callable[[Settings], Experiment], texts: Texts, errors: list[DataError]
) -> OpenFile:
    settings, view, ignored = parameters.from_texts(texts)
    errors += ignored
    try:
        dataset = opened(settings)
    except DataError as error:
        errors.append(error)
        dataset = opened(settings.changed(reading=type(settings.reading)()))
    if missing := dataset.forget_missing_columns():
        errors.append(DataError("The sample has no {names}.", names=quoted(missing)))
    if (model := dataset.chosen.model).target in (model.features or ()):
        dataset.change(target=model.target)
    errors += outdated(dataset, view.dropped)
    return OpenFile(dataset, replace(view, dropped=None))
