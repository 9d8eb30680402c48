"""Downloads, and the code that reproduces the run."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial

import pandas as pd
import streamlit as st

from linreg_lab.exports import code, report, spreadsheets
from linreg_lab.i18n import _
from linreg_lab.shell import host, text
from linreg_lab.shell.workspace import Workspace
from linreg_lab.training.trial import Trial

Maker = Callable[[], pd.DataFrame]

SLOW_LOOP = 10**7  # iterations
_MEDIA = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "py": "text/x-python",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(label: str, file_name: str, make: Callable[[], bytes | str], note: str = "") -> None:
    """The file is made only on a click, in another thread, which must know the language too."""
    context = copy_context()
    st.download_button(
        label,
        lambda: context.copy().run(make),
        file_name,
        host.own_media_type(_MEDIA[file_name.rpartition(".")[2]]),
        help=note or None,
        on_click="ignore",
        icon=":material/download:",
    )


def downloads(workspace: Workspace, trial: Trial) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        download(
            _("Hand-out of this run, with rows of your data"),
            "report.html",
            partial(report.report, trial, workspace.dataset.start),
        )
        history = partial(spreadsheets.history, trial)
        download(_("J history"), "history.csv", lambda: spreadsheets.to_csv(history()))
        table(_("Coefficients"), "coefficients", partial(spreadsheets.coefficients, trial))


def table(
    label: str,
    stem: str,
    make: Maker,
    cells: int = 0,
    typed: Maker | None = None,
    is_european: bool = False,
) -> None:
    """`typed` makes it for a workbook, if that differs."""
    if cells <= spreadsheets.MOST_WORKBOOK_CELLS:
        download(
            f"{label} (Excel)", f"{stem}.xlsx", lambda: spreadsheets.to_workbook((typed or make)())
        )
    download(f"{label} (CSV)", f"{stem}.csv", lambda: spreadsheets.to_csv(make(), is_european))


def show_code(trial: Trial) -> None:
    section = st.expander(_("Show me the code"), key="code", on_change="rerun")
    if not section.open:  # highlighting it would hold up every new curve
        return
    with section:
        script = code.script(trial)
        text.aside(
            _("This script and the table that it reads reproduce the run above, with numpy alone.")
        )
        if trial.run.iterations > SLOW_LOOP:
            text.notice(
                _(
                    "A literal loop of {n:,} steps is very slow. The command below is not.",
                    n=trial.run.iterations,
                ),
                "warning",
            )
        with st.container(horizontal=True, gap="xsmall"):
            download(code.SCRIPT_NAME, code.SCRIPT_NAME, lambda: script)
            download(
                _("{name}, with every row", name=code.TABLE_NAME),
                code.TABLE_NAME,
                partial(spreadsheets.prepared_table, trial),
            )
        text.code(script, "python")
        text.aside(_("The same from the command line:"))
        text.code(code.command(trial), "bash")
