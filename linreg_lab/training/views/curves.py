"""Charts of J against the iteration."""

from typing import Any, Literal

import numpy as np

from linreg_core import Problem, Run
from linreg_core.arrays import Floats, Ints
from linreg_lab.experiment.trial import CURVE_POINTS
from linreg_lab.player.scene import Chart, Cost, Curve
from linreg_lab.text.formats import count, number
from linreg_lab.text.i18n import _

UNSEEN = 0.01  # of a chart's height: a curve that is so near its end looks finished
NEARLY = 0.05  # above the best RMSE


def curve(run: Run, points: int = CURVE_POINTS, **look: Any) -> Curve:
    shown = run.thinned(points)
    return Curve(shown.steps, shown.costs, shown.excess, diverges=run.status == "diverged", **look)


def frames(curves: list[Curve]) -> Ints:
    return np.unique(np.concatenate([each.steps for each in curves]))


def axis_for(problem: Problem, start: Floats) -> Literal["linear", "excess"]:
    """Choose an axis on which a curve looks finished only when it nearly is.

    From θ = 0, nearly all of J is the intercept's, so on most real files J itself drops at once
    and then lies flat, whatever remains. The logarithm of J − J* shows each axis being finished.
    """
    unseen = UNSEEN * float(problem.excess(start))
    return "linear" if unseen <= problem.best_cost * ((1 + NEARLY) ** 2 - 1) else "excess"


def cost_chart(
    title: str,
    curves: list[Curve],
    floor: float,
    tolerance: float = 0,
    follows_blow_up: bool = False,
    height: int = 300,
) -> Chart:
    cost = Cost(
        floor, _("best possible J* = {cost}", cost=number(floor, 4)), tolerance, follows_blow_up
    )
    alt = "; ".join(map(_described, curves))
    return Chart("cost", title, f"{title}. {alt}", height=height, cost=cost, curves=curves)


def _described(each: Curve) -> str:
    journey = _(
        "J goes from {first} to {last} by iteration {n}",
        first=number(each.costs[0], 3),
        last=number(each.costs[-1], 3),
        n=count(int(each.steps[-1])),
    )
    return f"{each.label}: {journey}" if each.label else journey
