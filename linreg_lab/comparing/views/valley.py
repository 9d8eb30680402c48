"""The valley of the iterations needed against α."""

from math import log10

import numpy as np

from linreg_lab.comparing import race
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Chart, Json, Scene, axis, style
from linreg_lab.text.formats import limit, shortest
from linreg_lab.text.i18n import _
from linreg_lab.training.views.differences import caption_of


def valley_scene(trial: Trial, series: dict[float, int]) -> Scene | None:
    """Draw the iterations that each α needs, or give None if no α converges within the horizon."""
    forecast, fastest = trial.forecast, trial.fastest
    if not forecast or not fastest or fastest.iterations is None:
        return None
    edge = forecast.limit
    alphas = [alpha for alpha in series if edge * 1e-16 < alpha < edge * 1e3]
    tried = race.valley(trial, min(alphas, default=edge) / 2)
    floor = sorted(
        [*(rate for rate in tried if rate.iterations is not None), fastest],
        key=lambda rate: rate.alpha,
    )
    counts = np.maximum([rate.iterations or 0 for rate in floor], 1)
    bottom, top = log10(counts.min()) - 0.45, log10(max(counts[0], 30 * counts.min())) + 0.25
    hover = "α = %{x:.4~g}<br>%{y:,}<extra></extra>"
    line = {"color": "floor", "width": 2}
    data: list[Json] = [
        {
            "mode": "lines",
            "x": [rate.alpha for rate in floor],
            "y": counts,
            "line": line,
            "hovertemplate": hover,
        }
    ]
    for alpha, found in zip(alphas, forecast.needed(alphas), strict=True):
        off_chart = found is None or log10(max(found, 1)) > top
        data.append(
            {
                "mode": "markers+text",
                "x": [alpha],
                "y": [10 ** (top - 0.05 * (top - bottom)) if off_chart else max(found or 0, 1)],
                "text": [shortest(alpha)],
                "textposition": "bottom center" if off_chart else "top center",
                "marker": {
                    "color": style(series[alpha])["colour"],
                    "size": 11,
                    "symbol": "x" if off_chart else "circle",
                },
                "hovertemplate": "α = %{x:.4~g}<extra></extra>" if off_chart else hover,
            }
        )
    best = _("fastest: α = {alpha}", alpha=shortest(fastest.alpha))
    stable = _("limit: {limit}", limit=limit(edge))
    right = log10(max([*alphas, 3 * edge])) + 0.2
    layout = {
        "xaxis": axis(
            "α", type="log", range=[log10(floor[0].alpha) - 0.05, right], dtick=1, tickformat="~g"
        ),
        "yaxis": axis(
            _("iterations to converge"),
            type="log",
            range=[bottom, top],
            dtick=1 + int(top - bottom) // 7,
        ),
        "shapes": [
            {
                "type": "rect",
                "x0": edge,
                "x1": 10**right,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "fillcolor": "grid",
                "line": {"width": 0},
                "layer": "below",
                "label": {
                    "text": f"{stable}<br>{_('diverges')}",
                    "textposition": "middle left",
                    "padding": 8,
                },
            }
        ],
        "annotations": [
            {
                "x": log10(fastest.alpha),
                "y": log10(max(fastest.iterations, 1)),
                "text": best,
                "ax": -30,
                "ay": 18,
                "xanchor": "right",
                "arrowhead": 2,
                "arrowcolor": "ink",
            }
        ],
    }
    title = _("Iterations needed against α")
    return Scene(
        [Chart("valley", title, f"{title}. {best}; {stable}.", layout, data)],
        caption=caption_of(trial),
    )
