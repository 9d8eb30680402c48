"""The Compare page's controls: which rates race, and what its buttons do."""

from typing import Any

import streamlit as st

from linreg_app.charts.comparing import keep_colours
from linreg_app.charts.pins import Pin
from linreg_app.fitting import parameters
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.parameters import exact
from linreg_app.i18n import _
from linreg_app.ui import routing
from linreg_app.ui.binding import bound, later
from linreg_app.ui.workspace import Workspace
from linreg_core import ladder


def choose_rates(workspace: Workspace, experiment: Experiment) -> dict[float, int]:
    """The rates to race, each with the series whose colour it keeps."""
    rungs, chosen = ladder.around(experiment.problem.default_alpha), workspace.settings.rates
    rates = rungs if chosen is None else chosen

    def choose(texts: list[str]) -> None:
        workspace.change(rates=parameters.rates(",".join(texts)))

    def add(typed: str) -> None:
        added = [
            exact(parameters.rate(part.rstrip(","))) for part in typed.replace(";", " ").split()
        ]
        choose([*map(exact, rates), *added])

    st.pills(
        _("Learning rates in the race"),
        [exact(rate) for rate in sorted({*rungs, *rates})],
        selection_mode="multi",
        size="large",
        **bound("rates", [exact(rate) for rate in rates], choose),
    )
    st.text_input(_("Add an α"), width=90, **bound("add-rate", "", add))
    if chosen is not None:
        st.button(_("Reset"), on_click=later(workspace.change, rates=None))
    series = workspace.view["series"] = keep_colours(rates, workspace.view.get("series", {}))
    return {rate: series[rate] for rate in rates}


def pins_by_units(
    workspace: Workspace, experiment: Experiment
) -> tuple[list[Pin], list[list[Pin]]]:
    """The pins whose J is comparable with the experiment's, and the others in groups that are."""
    groups: dict[object, list[Pin]] = {}
    for pin in workspace.pins:
        groups.setdefault(pin.units, []).append(pin)
    return groups.pop(experiment.cost_units, []), list(groups.values())


def act(workspace: Workspace, event: dict[str, Any]) -> None:
    """A button in a table of runs."""
    asked = event["value"]
    if "unpin" in asked:
        workspace.pins = [pin for pin in workspace.pins if pin.id != asked["unpin"]]
        return
    scaling = asked.get("scaling", workspace.settings.scaling)
    workspace.change(alpha=float(asked["train"]), scaling=scaling, batch_size=None)
    routing.go_to("train")
