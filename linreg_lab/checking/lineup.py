"""How pasted numbers line up with one run: which are its J or its θ, and at which iterations.

A plan is a likely list of iterations. It explains the numbers that its values meet, in their order,
whatever stands between them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import once
from linreg_core.slips import Loop
from linreg_lab.checking.pasted import Pasted

STRIDES = (1, 2, 5, 10, 20, 25, 50, 100, 150, 200, 250, 500, 1_000, 10_000)
ARITHMETIC = 1e-9  # two right programs may differ by this share
REACH = 60  # numbers, within which the next of a list must follow
MOST_PLANS = 5
PLAN_COST = 1.5  # digits that one of so many plans meets by chance
FEWEST_DIGITS = 4  # of a whole number, to be more than a count


class Plan(NamedTuple):
    """From `first` in steps of `stride`, backwards if that is negative; or as `listed`."""

    first: int
    stride: int = 0
    listed: tuple[int, ...] = ()

    @property
    def second(self) -> int:
        return self.listed[1] if self.listed[1:] else max(self.first + self.stride, 0)

    def iterations(self, most: int) -> Ints:
        if self.listed or not self.stride:
            return np.array(self.listed or [self.first])[:most]
        steps = self.first + self.stride * np.arange(most)
        return steps[steps >= 0]


class Met(NamedTuple):
    """A pasted number that is J, or with a `parameter` that entry of θ."""

    position: int
    iteration: int
    parameter: int | None = None
    is_unscaled: bool = False


@dataclass(frozen=True, eq=False)
class Lineup:
    pasted: Pasted
    met: list[Met]  # in the order of the text
    plans: list[Plan]

    @once
    def is_met(self) -> Mask:
        return np.isin(np.arange(len(self.pasted.values)), [each.position for each in self.met])

    @property
    def evidence(self) -> float:
        return float(self.pasted.digits[self.is_met].sum()) - PLAN_COST * len(self.plans)

    @once
    def misses(self) -> Ints:
        """Figures that were not met, though others of their kind were."""
        pasted = self.pasted
        is_alike = np.isin(pasted.kinds, pasted.kinds[self.is_met])
        return np.flatnonzero(is_alike & ~self.is_met & pasted.is_figure & (pasted.digits > 2))

    @property
    def ignored(self) -> Ints:
        """The other figures, such as a time, a gradient or a predicted price."""
        return np.flatnonzero(~self.is_met & self.pasted.is_figure & (self.pasted.digits > 2))

    @property
    def fits(self) -> bool:
        return bool(self.met) and not len(self.misses)


def plans_for(pasted: Pasted, ends: list[int]) -> list[Plan]:
    """The plainest first. A loop may print J before its step or after it."""
    plans = [Plan(0, 1), Plan(1, 1)]
    counts = np.where(pasted.is_whole & (pasted.values >= 0), pasted.values, -1).astype(np.int64)
    for kind in np.unique(pasted.kinds[counts >= 0])[:12]:
        listed = counts[(pasted.kinds == kind) & (counts >= 0)]
        if len(listed) > 1 and (np.diff(listed) > 0).all():
            shifted = (listed + shift for shift in (0, 1, -1) if listed[0] + shift >= 0)
            plans += [Plan(int(each[0]), 0, tuple(each.tolist())) for each in shifted]
    named = np.unique(counts[counts > 1])[-3:].tolist()
    for stride in dict.fromkeys([*STRIDES[1:], *(end // 10 for end in ends[:1] if end >= 30)]):
        plans += [Plan(first, stride) for first in (0, 1, stride, stride - 1)]
    plans += [Plan(k + shift, -1) for k in [*ends, *named] for shift in (0, -1) if k + shift >= 0]
    return list(dict.fromkeys([*plans, *(Plan(k + 1) for k in named)]))


def series(loop: Loop, iterations: Ints) -> list[Floats]:
    """A row for each iteration: of J, of θ, and of θ in the file's units."""
    thetas = loop.thetas(iterations)
    return [loop.costs(thetas)[:, None], thetas, loop.problem.scaling.unscale(thetas)]


def agrees(
    pasted: Pasted, positions: Ints | slice | int, expected: Floats, size: Floats, k: Ints
) -> Mask:
    values, slack = (
        pasted.values[positions],
        (ARITHMETIC + 1e-15 * k) * np.fmin(size, pasted.largest),
    )
    is_telling = ~pasted.is_whole[positions] | (pasted.digits[positions] >= FEWEST_DIGITS)
    return np.asarray(
        is_telling & (np.abs(expected - values) <= pasted.tolerances[positions] + slack)
    )


def line_up(loop: Loop, pasted: Pasted, plans: list[Plan]) -> Lineup:
    """Greedily: the plan that explains most, then the one that explains most of the rest."""
    starts = np.array([(plan.first, plan.second) for plan in plans])
    distinct, which = np.unique(starts, return_inverse=True)
    some = np.unique(
        np.r_[: min(REACH * 3, len(pasted.values)), -min(REACH, len(pasted.values)) : 0]
        % len(pasted.values)
    )
    tried: dict[tuple[int, Plan], None] = {}
    for kind, rows in enumerate(series(loop, distinct)):
        sizes = np.abs(rows).max(axis=1, keepdims=True)
        is_there = agrees(pasted, some, rows[:, -1:], sizes, distinct[:, None]).any(axis=1)
        first, second = np.asarray(is_there | ~rows.any(axis=1))[which.reshape(starts.shape)].T
        for j in np.flatnonzero(first):
            if second[j] or abs(plans[j].stride) <= 1:  # a lone value is the first or the last
                tried[kind, plans[j] if second[j] else Plan(plans[j].first)] = None
    free, met, used = np.ones(len(pasted.values), dtype=bool), list[Met](), list[Plan]()
    alive = {each: _rows(loop, *each, len(pasted.values)) for each in tried}
    while alive and len(used) < MOST_PLANS and (free & (pasted.digits > 1)).any():
        walks = [_walk(pasted, free, *each, *rows) for each, rows in alive.items()]
        worths = [sum(pasted.digits[each.position] for each in walk) for walk in walks]
        if worths[best := int(np.argmax(worths))] <= PLAN_COST:
            break
        met, used = met + walks[best], [*used, [*alive][best][1]]
        free[[each.position for each in walks[best]]] = False
        alive = {each: alive[each] for each, walk in zip(alive, walks, strict=True) if walk}
    return Lineup(pasted, sorted(met), used)


def _rows(loop: Loop, kind: int, plan: Plan, most: int) -> tuple[Ints, Floats]:
    iterations = plan.iterations(most + 1)
    return iterations, series(loop, iterations)[kind]


def _walk(
    pasted: Pasted, free: Mask, kind: int, plan: Plan, iterations: Ints, rows: Floats
) -> list[Met]:
    """θ's entries may come in any order. θ₀ may be missing, as w is often printed alone."""
    order = np.flatnonzero(free)[:: -1 if plan.stride < 0 else 1]
    met, start = list[Met](), 0
    for k, row in zip(iterations.tolist(), rows, strict=True):
        near = order[start : start + REACH + len(row)] if met else order
        hits = agrees(pasted, near, row[:, None], np.abs(row).max(), np.array(k))
        found: dict[int, int] = {}
        for j in np.flatnonzero(row)[::-1].tolist():
            if at := [i for i in np.flatnonzero(hits[j])[: len(row)].tolist() if i not in found]:
                found[at[0]] = j
            elif j or not kind:
                return met
        met += [Met(int(near[i]), k, j if kind else None, kind == 2) for i, j in found.items()]
        start += max(found, default=-1) + 1
    return met
