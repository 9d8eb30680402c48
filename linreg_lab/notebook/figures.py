"""Runs as plotly figures."""

from collections.abc import Sequence

from plotly import graph_objects as go

from linreg_core import Run
from linreg_lab.formats import shortest
from linreg_lab.labels import STATUSES
from linreg_lab.player.scene import for_plotly

POINTS = 600
HEADROOM = 1.1  # above the first J, where a diverging run leaves the chart


def cost_figure(runs: Sequence[Run], target: str) -> go.Figure:
    figure = go.Figure()
    for run in (each.thinned(POINTS) for each in runs):
        name = f"α = {shortest(run.alpha)}, {STATUSES[run.status]}"
        figure.add_scatter(x=run.steps, y=run.costs, mode="lines", name=name)
    figure.add_hline(runs[0].best_cost, line_dash="dot", annotation_text="best possible J")
    figure.update_layout(
        title=for_plotly(f"Gradient descent on {target}"),
        xaxis_title="iteration",
        yaxis_title="J(θ)",
        showlegend=True,
    )
    if len(runs) > 1:  # their lengths differ a thousandfold
        figure.update_xaxes(type="log")
        figure.update_yaxes(range=[0, HEADROOM * runs[0].costs[0]])
    return figure
