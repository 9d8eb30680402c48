"""The Compare page's scenes: the race, the valley of iterations against α, and the search."""

from dataclasses import replace
from math import log10

import numpy as np

from linreg_app.charts import costs, pins
from linreg_app.charts.pins import Pin
from linreg_app.charts.scene import Axes, Chart, Curve, Json, Listing, Row, Scene, axis, style
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.parameters import exact
from linreg_app.fitting.settings import MOST_RATES, Settings
from linreg_app.i18n import _
from linreg_app.wording.labels import GRADES, STATUSES, TRIALS
from linreg_app.wording.numbers import count, iterations, limit, number
from linreg_core import forecast

Entrant = tuple[Curve, Row]


def keep_colours(rates: tuple[float, ...], before: dict[float, int]) -> dict[float, int]:
    """A series for each rate: the one that it had, unless another rate has taken it since."""
    series = dict(before)
    for rate in rates:
        if rate not in series:
            in_use = {series[other] for other in rates if other in series}
            free = min(set(range(MOST_RATES)) - in_use)
            series = {other: i for other, i in series.items() if i != free} | {rate: free}
    return series


def race_scene(
    experiment: Experiment, series: dict[float, int], pinned: list[Pin], in_panels: bool
) -> Scene:
    """`series` has the rates to race, and `pinned` only runs whose J is in the same units."""
    problem, settings = experiment.problem, experiment.settings
    entrants = []
    for alpha, index in series.items():
        run = problem.descend(
            alpha, settings.iterations, start=experiment.start, epsilon=settings.epsilon
        )
        needed, label = run.iterations_to_converge, f"α = {exact(alpha)}"
        grade = forecast.grade(problem, alpha, needed, experiment.fastest.iterations)
        cells = _cells(label, grade, needed, run.cost, problem.rmse(run.cost))
        action = {"label": _("Train"), "value": {"train": alpha}}
        row = Row(cells, **style(index), is_marked=grade == "good", action=action)
        entrants.append((costs.curve(run, label=label, **style(index)), row))
    raced = [replace(settings, batch_size=None)] if series else []
    free = [index for index in range(MOST_RATES + pins.MOST_PINS) if index not in series.values()]
    entrants += _pinned(pinned, raced, free)
    floor = min([problem.best_cost] * bool(series) + [pin.best_cost for pin in pinned])
    return _race(_("Cost J(θ) for each α"), entrants, floor, in_panels)


def pinned_scene(pinned: list[Pin]) -> Scene:
    """Runs that can be compared with each other, but not with the current data."""
    first = pinned[0]
    target = first.units.target
    unit = target if first.units.scale == 1 else _("scaled {target}", target=target)
    title = _("Pinned: {unit} in {file}", unit=unit, file=first.file_name)
    entrants = _pinned(pinned, [], list(range(len(pinned))))
    return _race(title, entrants, min(pin.best_cost for pin in pinned), False)


def _pinned(pinned: list[Pin], raced: list[Settings], free: list[int]) -> list[Entrant]:
    among, entrants = [*raced, *(pin.settings for pin in pinned)], []
    for pin, index in zip(pinned, free, strict=False):
        label = _("pinned: {label}", label=pins.label(pin, among))
        cells = _cells(label, pin.grade, pin.needed, float(pin.curve.costs[-1]), pin.rmse)
        if pin.grade is None:
            cells[1:3] = [str(STATUSES[pin.status]), "–"]
        action = {"label": _("Unpin"), "value": {"unpin": pin.id}}
        entrants.append(
            (
                replace(pin.curve, label=label, **style(index)),
                Row(cells, **style(index), action=action),
            )
        )
    return entrants


def _cells(
    label: str, grade: forecast.Grade | None, needed: int | None, cost: float, rmse: float
) -> list[str]:
    to_converge = _("never") if grade == "too large" else count(needed)
    return [label, str(GRADES.get(grade or "", "")), to_converge, number(cost, 5), number(rmse, 5)]


def _race(title: str, entrants: list[Entrant], floor: float, in_panels: bool) -> Scene:
    curves = [curve for curve, _row in entrants]
    settling = [curve for curve in curves if not curve.diverges]
    steps = costs.frames(curves)
    charts = [costs.cost_chart(title, curves, floor, height=330)]
    if in_panels:
        charts = [
            costs.cost_chart(
                f"{curve.label}: {row.cells[1]}",
                [curve if curve.diverges else replace(curve, label="")],
                floor,
                curves,
                height=190,
            )
            for curve, row in entrants
        ]
    header = [_("Run"), _("Verdict"), _("Iterations to converge"), _("Final J"), "RMSE"]
    return Scene(
        charts,
        "panels" if in_panels else "single",
        steps,
        Axes(log_time=any(costs.starts_steeply(curve, int(steps[-1])) for curve in settling)),
        table=Listing(_("How each run did"), header, [row for _curve, row in entrants], labels=2),
    )


def valley_scene(experiment: Experiment, series: dict[float, int]) -> Scene | None:
    """None if no α converges within the horizon."""
    problem, fastest = experiment.problem, experiment.fastest
    if fastest.iterations is None:
        return None
    edge = problem.alpha_limit
    rates = [alpha for alpha in series if edge * 1e-16 < alpha < edge * 1e3]
    tried = forecast.valley(problem, min(rates, default=edge) / 2, experiment.start)
    floor = sorted(
        [*(rate for rate in tried if rate.iterations is not None), fastest],
        key=lambda rate: rate.alpha,
    )
    needed = np.maximum([rate.iterations or 0 for rate in floor], 1)
    bottom, top = log10(needed.min()) - 0.45, log10(max(needed[0], 30 * needed.min())) + 0.25
    hover = "α = %{x:.4~g}<br>%{y:,}<extra></extra>"
    line = {"color": "floor", "width": 2}
    data: list[Json] = [
        {
            "mode": "lines",
            "x": [rate.alpha for rate in floor],
            "y": needed,
            "line": line,
            "hovertemplate": hover,
        }
    ]
    for alpha, found in zip(rates, problem.iterations_needed(rates, experiment.start), strict=True):
        off_chart = found is None or log10(max(found, 1)) > top
        data.append(
            {
                "mode": "markers+text",
                "x": [alpha],
                "y": [10 ** (top - 0.05 * (top - bottom)) if off_chart else max(found or 0, 1)],
                "text": [exact(alpha)],
                "textposition": "bottom center" if off_chart else "top center",
                "marker": {
                    "color": style(series[alpha])["colour"],
                    "size": 11,
                    "symbol": "x" if off_chart else "circle",
                },
                "hovertemplate": "α = %{x:.4~g}<extra></extra>" if off_chart else hover,
            }
        )
    best = _(
        "fastest: α = {alpha}, {count}",
        alpha=exact(fastest.alpha),
        count=iterations(fastest.iterations),
    )
    stable = _("limit: {limit}", limit=limit(edge))
    right = log10(max(*rates, 3 * edge) if rates else 3 * edge) + 0.2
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
    return Scene([Chart("valley", title, f"{title}. {best}; {stable}.", layout, data)])


def search_scene(
    experiment: Experiment, trials: list[tuple[forecast.Rate, forecast.Outcome]]
) -> Scene:
    problem, best = experiment.problem, min(rate for rate, _outcome in trials)
    curves, rows = [], []
    for turn, (rate, outcome) in enumerate(trials):
        label = f"α = {exact(rate.alpha)}"
        if len(trials) - turn <= 24:
            run = problem.descend(rate.alpha, start=experiment.start)
            is_labelled = run.status != "diverged" or len(trials) - turn <= 3
            curves.append(
                costs.curve(run, 200, label=label * is_labelled, turn=turn, **style(turn))
            )
        if turn + 1 < len(trials):
            following = trials[turn + 1][0].alpha
            move = _("go up") if following > rate.alpha else _("go down")
        else:
            move = _("stop, and keep α = {alpha}", alpha=exact(best.alpha))
        needed = _("never") if outcome == "rises" else count(rate.iterations)
        action = {"label": _("Train"), "value": {"train": rate.alpha}} if rate is best else None
        rows.append(
            Row(
                [label, str(TRIALS[outcome]), move, needed],
                **style(turn),
                is_marked=rate is best,
                action=action,
            )
        )
    header = [_("Try"), _("What happens"), _("Next"), _("Iterations to converge")]
    return Scene(
        [costs.cost_chart(_("The course's search, one α at a time"), curves, problem.best_cost)],
        steps=np.arange(len(trials) + 1),
        axes=Axes(log_time=True),
        seconds=min(1.2 * len(trials), 12),
        is_in_turns=True,
        table=Listing(
            _("Up by about 3× while that helps, down while J rises"), header, rows, labels=3
        ),
    )
