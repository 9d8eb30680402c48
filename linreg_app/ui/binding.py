"""Widgets as views of the workspace: they show its values, and queue actions that change it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from linreg_app import i18n
from linreg_app.ui import visit
from linreg_app.ui.workspace import Action


def bound(name: str, value: Any, apply: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and hand the visitor's new one to `apply`."""
    key = f"{name}-{i18n.language.get()}"  # a choice is sent as its label, which is translated
    state = st.session_state
    replaced = state.setdefault("replaced", {})
    if key not in state or state[key] != value:
        if key in state:
            replaced[key] = [*replaced.get(key, [])[-2:], state[key]]
        state[key] = value

    def changed() -> None:
        new = state[key]
        visit.workspace().actions.append(Action(partial(apply, new), new in replaced.get(key, [])))

    return {"key": key, "on_change": changed}


def setting(
    name: str, parse: Callable[[Any], Any] = lambda value: value, shown: Any = ...
) -> dict[str, Any]:
    """Bind a widget to one of the settings."""
    workspace = visit.workspace()
    value = getattr(workspace.settings, name) if shown is ... else shown
    return bound(name, value, lambda new: workspace.change(**{name: parse(new)}))


def remembered(name: str, default: Any, options: Any = None) -> dict[str, Any]:
    """Bind a widget to something that its page should remember but that is no setting."""
    view = visit.workspace().view
    if name not in view or (options is not None and view[name] not in options):
        view[name] = default
    return bound(name, view[name], partial(view.__setitem__, name))


def later(do: Callable[..., object], *arguments: Any, **keywords: Any) -> Callable[[], None]:
    """A button's callback."""
    return lambda: visit.workspace().actions.append(Action(partial(do, *arguments, **keywords)))
