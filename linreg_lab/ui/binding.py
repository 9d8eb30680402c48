"""Widgets as views of the session: they show its values, and queue actions that change it."""

from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from threading import Event
from typing import Any, TypeVar

import streamlit as st

from linreg_lab.text import i18n
from linreg_lab.ui import host
from linreg_lab.ui.actions import Action
from linreg_lab.ui.session import Session

T = TypeVar("T")
PATIENCE, TICK = 0.3, 0.15  # seconds before work shows its progress, and between updates


def session() -> Session:
    current: Session = st.session_state["session"]
    return current


def bound(
    name: str, value: Any, apply: Callable[[Any], object], label: str | None = None
) -> dict[str, Any]:
    """Give the arguments that make a widget show `value`, and hand the visitor's new one to
    `apply`.

    With a `label`, that is long work which shows its progress and can be cancelled.
    """
    key = f"{name}-{i18n.language.get()}"  # a choice is sent as its label, which is translated
    host.show_value(key, value)

    def changed() -> None:
        do = partial(apply, st.session_state[key])
        session().actions.waiting.append(Action(do, False, host.may_be_echo(key), label))

    return {"key": key, "on_change": changed}


def setting(
    name: str, parse: Callable[[Any], Any] = lambda value: value, shown: Any = ...
) -> dict[str, Any]:
    """Bind a widget to one of the settings."""
    current = session()
    value = current.settings.values()[name] if shown is ... else shown
    return bound(name, value, lambda new: current.change(**{name: parse(new)}))


def later(do: Callable[..., object], *arguments: Any, **keywords: Any) -> Callable[[], None]:
    """Make a button's callback, which queues the action for the next run."""
    return lambda: session().actions.waiting.append(Action(partial(do, *arguments, **keywords)))


def later_with_progress(do: Callable[[], object], label: str) -> Callable[[], None]:
    return lambda: session().actions.waiting.append(Action(do, label=label))


def wait_for(job: Callable[[], T], label: str | None = None, *, outlives_run: bool = False) -> T:
    """Do a job on the visitor's worker.

    Quick work shows nothing; the rest, a bar. When a click cuts this run short, the job is
    abandoned, unless it is to outlive the run.
    """
    current, bar, unwanted = session(), st.empty(), Event()
    future = current.worker.submit(job, Event() if outlives_run else unwanted)
    button = st.empty() if outlives_run else None
    try:
        with current.worker.waited_for():
            if wait([future], PATIENCE).done:
                return future.result()
            can_cancel, shown = False, (0.0, "")
            while not future.done():
                host.stop_if_gone()
                said = current.actions.doing or label or i18n._("Working…")
                progress = round(current.worker.done, 2), said
                if progress != shown:
                    bar.progress(*progress)
                    shown = progress
                session()  # reading the session's state is where a newer run stops this one
                if button and current.actions.doing and not can_cancel:
                    button.button(i18n._("Cancel"), on_click=current.actions.cancel)
                    can_cancel = True
                wait([future], TICK)
    finally:
        unwanted.set()
    for place in filter(None, (bar, button)):
        place.empty()
    return future.result()


class NothingMore(Exception):
    """A page has nothing more to draw. Unlike `st.stop`, it lets the run finish."""
