"""Charts of J against the iteration."""

from dataclasses import replace
from typing import Any

import numpy as np

from linreg_core import Run
from linreg_core.arrays import Ints
from linreg_lab.experiment.trial import CURVE_POINTS
from linreg_lab.player.scene import Chart, CostAxes, Curve
from linreg_lab.text.formats import count, number
from linreg_lab.text.i18n import _


def curve(run: Run, points: int = CURVE_POINTS, **look: Any) -> Curve:
    shown = run.thinned(points)
    return Curve(shown.steps, shown.costs, shown.excess, diverges=run.status == "diverged", **look)


def in_units(original: Curve, factor: float) -> Curve:
    with np.errstate(over="ignore"):
        costs, excess = (
            np.minimum(values * factor, 1e300) for values in (original.costs, original.excess)
        )
    return replace(original, costs=costs, excess=excess)


def frames(curves: list[Curve]) -> Ints:
    return np.unique(np.concatenate([each.steps for each in curves]))


def starts_steeply(of: Curve, last: int) -> bool:
    """Whether 90% of the fall lies in the first 5% of the steps, which would draw just an L."""
    early = of.excess[np.searchsorted(of.steps, last / 20, side="right") - 1]
    fall = of.excess[0] - of.excess.min()
    return last > 20 and fall > 0 and bool(of.excess[0] - early >= 0.9 * fall)


def cost_chart(
    title: str,
    curves: list[Curve],
    floor: float,
    framed_on: list[Curve] | None = None,
    follow_blow_up: bool = False,
    height: int = 300,
) -> Chart:
    """The axes fit `framed_on`. Unless followed, a diverging run leaves by the top."""
    cost = cost_axes(framed_on or curves, floor, follow_blow_up)
    cost = cost if height >= 250 else replace(cost, floor_label="")
    alt = "; ".join(_described(each) for each in curves if not each.is_ghost)
    return Chart("cost", title, f"{title}. {alt}", height=height, cost=cost, curves=curves)


def cost_axes(framed_on: list[Curve], floor: float, follow_blow_up: bool = False) -> CostAxes:
    highest = max(
        float(each.costs[0] if each.diverges and not follow_blow_up else each.costs.max())
        for each in framed_on
    )
    highest = max(highest, floor, 1e-290)
    has_exit = not follow_blow_up and any(each.diverges for each in framed_on)
    lowest = max(min(floor, *(float(each.costs.min()) for each in framed_on)), highest * 1e-12)
    nearest = max(min(float(each.excess.min()) for each in framed_on), highest * 1e-14)
    decades = max(float(np.log10(highest / min(lowest, highest))), 0.1)
    top = highest * 10 ** (decades * (0.25 if has_exit else 0.05))
    return CostAxes(
        last=max(int(each.steps[-1]) for each in framed_on),
        linear=[-0.08 * highest, highest * (1.35 if has_exit else 1.06)],
        log=[lowest / 10 ** (0.1 * decades), top],
        excess=[min(nearest, highest) / 3, highest * (30 if has_exit else 2)],
        floor=floor,
        floor_label=_("best possible J* = {cost}", cost=number(floor, 4)),
    )


def _described(each: Curve) -> str:
    journey = _(
        "J goes from {first} to {last} by iteration {n}",
        first=number(each.costs[0], 3),
        last=number(each.costs[-1], 3),
        n=count(int(each.steps[-1])),
    )
    return f"{each.label}: {journey}" if each.label else journey
