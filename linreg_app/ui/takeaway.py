"""Downloads, and the code that reproduces the run."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial

import streamlit as st

from linreg_app.exports import code, report, spreadsheets
from linreg_app.fitting.experiment import Experiment
from linreg_app.i18n import _
from linreg_app.ui import text
from linreg_app.ui.workspace import Workspace

SLOW_LOOP = 10**7  # iterations
_MEDIA = {"csv": "text/csv", "html": "text/html", "py": "text/x-python"}


def download(label: str, file_name: str, make: Callable[[], bytes | str]) -> None:
    """The file is made only on a click, in another thread, which must know the language too."""
    context = copy_context()
    st.download_button(
        label,
        lambda: context.copy().run(make),
        file_name,
        _MEDIA[file_name.rpartition(".")[2]],
        on_click="ignore",
        icon=":material/download:",
    )


def downloads(workspace: Workspace, experiment: Experiment) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        download(
            _("Report"),
            "report.html",
            partial(report.report, experiment, workspace.dataset.defaults),
        )
        download(_("J history"), "history.csv", partial(spreadsheets.history, experiment))
        download(
            _("Coefficients"), "coefficients.csv", partial(spreadsheets.coefficients, experiment)
        )


def show_code(experiment: Experiment) -> None:
    section = st.expander(_("Show me the code"), key="code", on_change="rerun")
    if not section.open:  # highlighting it would hold up every new curve
        return
    with section:
        script = code.script(experiment)
        text.aside(
            _("This script and the table that it reads reproduce the run above, with numpy alone.")
        )
        if experiment.run.iterations > SLOW_LOOP:
            text.notice(
                _(
                    "A literal loop of {n:,} steps is very slow. The command below is not.",
                    n=experiment.run.iterations,
                ),
                "warning",
            )
        with st.container(horizontal=True, gap="xsmall"):
            download(code.SCRIPT_NAME, code.SCRIPT_NAME, lambda: script)
            download(
                code.TABLE_NAME, code.TABLE_NAME, partial(spreadsheets.prepared_table, experiment)
            )
        st.code(script, wrap_lines=True)
        text.aside(_("The same from the command line:"))
        st.code(code.command(experiment), language="bash", wrap_lines=True)
