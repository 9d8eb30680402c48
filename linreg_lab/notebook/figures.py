"""Runs as plotly figures."""

from collections.abc import Sequence

from plotly import graph_objects as go

from linreg_core import Run
from linreg_lab.player.scene import for_plotly
from linreg_lab.text.formats import count, shortest
from linreg_lab.text.labels import STATUSES

POINTS = 600
HEADROOM = 1.1  # above the first J, where a diverging run leaves the chart


def cost_figure(runs: Sequence[Run], target: str) -> go.Figure:
    figure, is_race = go.Figure(), len(runs) > 1
    for run in (each.thinned(POINTS) for each in runs):
        name = f"α = {shortest(run.alpha)}, {STATUSES[run.status]}"
        figure.add_scatter(
            x=run.steps + is_race,
            y=run.costs,
            mode="lines",
            name=name,
            text=run.steps,
            hovertemplate="iteration %{text}: J = %{y}",
        )
    figure.add_hline(runs[0].best_cost, line_dash="dot", annotation_text="best possible J")
    figure.update_layout(
        title=for_plotly(f"Gradient descent on {target}"),
        xaxis_title="iteration",
        yaxis_title="J(θ)",
        showlegend=True,
    )
    if is_race:  # their lengths differ a thousandfold, so the axis is the logarithm of k + 1
        ticks = [0, *(10**power for power in range(16))]
        labels = list(map(count, ticks))
        figure.update_xaxes(type="log", tickvals=[k + 1 for k in ticks], ticktext=labels)
        figure.update_yaxes(range=[0, HEADROOM * runs[0].costs[0]])
    return figure
