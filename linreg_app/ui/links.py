"""The settings in the URL. It is read when a visit begins, and rewritten after each change."""

from dataclasses import replace

import streamlit as st

from linreg_app.fitting import parameters
from linreg_app.i18n import LANGUAGES, Message, explain, quoted
from linreg_app.ui.workspace import Workspace
from linreg_core import DataError

MOST_FEATURE_CHARACTERS = 2_000  # beyond which servers may refuse the URL


def restore(workspace: Workspace) -> None:
    texts = {name: st.query_params.get_all(name) for name in st.query_params}
    if (language := st.query_params.get("lang")) in LANGUAGES:
        workspace.language = language
    settings, errors = parameters.from_texts(texts)
    if st.query_params.get("data") == "own":
        workspace.awaited = settings
    else:
        workspace.sample.chosen = replace(settings, reading=workspace.sample.chosen.reading)
        try:
            if settings.reading != workspace.sample.chosen.reading:
                workspace.reread(settings.reading)
                workspace.change(start=settings.start)
        except DataError as error:
            errors.append(error)
        if missing := workspace.sample.forget_missing_columns():
            errors.append(DataError("The sample has no {names}.", names=quoted(missing)))
    workspace.messages += [
        Message("Part of the link was ignored. {reason}", reason=explain(error)) for error in errors
    ]


def record(workspace: Workspace) -> None:
    """An upload is never in the link: `data=own` only says that one is needed."""
    is_own = workspace.dataset is workspace.own
    settings = workspace.settings if is_own else workspace.dataset.chosen
    texts = parameters.to_texts((workspace.is_waiting and workspace.awaited) or settings)
    if sum(len(name.encode()) + 3 for name in texts.get("feature", [])) > MOST_FEATURE_CHARACTERS:
        del texts["feature"]
        texts.pop("start", None)
    if is_own or workspace.is_waiting:
        texts = {"data": ["own"], **texts}
    if workspace.language:
        texts["lang"] = [workspace.language]
    if texts != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(texts)
