"""A student's numbers beside the right ones, and the slips that would give theirs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from linreg_core import DataError, Problem, Reduction, ladder
from linreg_core.slips import Cause, Loop, Slip, suspects
from linreg_lab.checking.pasted import Pasted
from linreg_lab.model.settings import Changes
from linreg_lab.training.trial import Trial

MOST_COLUMNS = 200
MOST_SOUGHT = 200_000  # iterations × parameters, in placing values on the right run
STRIDES = (1, 5, 10, 20, 25, 50, 100, 150, 200, 250, 500, 1_000, 10_000)
USUAL_LENGTHS = (1_500, 400, 1_000, 50, 100, 200, 300, 500, 2_000, 5_000, 10_000, 100_000)
ARITHMETIC = 1e-9  # two right programs may differ by this share


class Alignment(NamedTuple):
    """What the pasted values stand for: J at these iterations, or θ at this one."""

    iterations: list[int]
    is_theta: bool = False
    is_unscaled: bool = False


class Difference(NamedTuple):
    iteration: int
    parameter: int | None
    given: float
    expected: float


@dataclass(frozen=True, eq=False)
class Check:
    pasted: Pasted
    alignment: Alignment
    right: list[float]  # for each of their values
    difference: Difference | None
    explanations: list[tuple[Slip, ...]]  # several, if their digits cannot tell them apart
    alpha: float | None = None  # another one, for which their numbers are right

    @property
    def causes(self) -> list[Cause]:
        return sorted({slip.cause for slips in self.explanations for slip in slips})

    def convention(self, trial: Trial) -> Changes:
        """The settings that adopt what the student chose, where it is a choice."""
        if self.alpha:
            return {"alpha": self.alpha}
        if len(self.explanations) != 1:
            return {}
        forms, changes = dict(self.explanations[0]), Changes()
        if "scaling" in forms:
            changes["scaling"] = forms["scaling"]
        if "scaled-target" in forms:
            changes["scale_target"] = not trial.settings.descent.scale_target
        times = 2 if "double-gradient" in forms else 1
        times *= trial.design.m if "sum-not-mean" in forms and "first-row-lost" not in forms else 1
        if changes or times > 1:
            changes["alpha"] = float(f"{trial.run.alpha * times:.14g}")
        return changes


def check(trial: Trial, pasted: Pasted) -> Check:
    how, problem = trial.settings.descent, trial.problem
    if trial.run.batch_size or how.method not in ("plain", "momentum"):
        raise DataError(
            "Only plain descent and momentum can be checked. Choose one, with no batch size."
        )
    if problem.data.n > MOST_COLUMNS:
        raise DataError("A run can be checked with up to {n} model columns.", n=MOST_COLUMNS)
    if pasted.digits < 2 or pasted.digits * len(pasted.values) < 4:
        raise DataError("Those are too few digits to tell. Paste more digits or more values.")
    if pasted.kind == "theta" and len(pasted.values) == problem.data.n:  # it has no θ₀
        pasted = replace(pasted, values=[0, *pasted.values], units=[pasted.units[0], *pasted.units])
    if pasted.tail and how.iterations is None:  # where the last values belong is not known
        head = slice(max(len(pasted.values) - pasted.tail, 1))
        pasted = replace(pasted, values=pasted.values[head], units=pasted.units[head], tail=0)
    if not (alignments := list(_alignments(pasted, problem, how.iterations, trial.run.iterations))):
        raise DataError(
            "That θ has {given} numbers, but this model has {needed}. Choose your features first.",
            given=len(pasted.values),
            needed=problem.data.n + 1,
        )
    shorter, beta = cache(lambda: _without_first_row(trial)), getattr(trial.run.method, "beta", 0.0)

    def loop(slips: tuple[Slip, ...], alpha: float = trial.run.alpha) -> Loop:
        rows = shorter() if Slip("first-row-lost") in slips else problem
        return Loop.of(rows or problem, slips, alpha, beta, trial.start)

    def fitting(theirs: Loop, tried: list[Alignment]) -> Alignment | None:
        return next((a for a in tried if _agreeing(theirs, a, pasted) == len(pasted.values)), None)

    def explained(group: list[tuple[Slip, ...]]) -> list[tuple[tuple[Slip, ...], Alignment]]:
        return [(slips, a) for slips in group if (a := fitting(loop(slips), alignments))]

    with np.errstate(all="ignore"):
        right, alpha = loop(()), None
        none, singles, pairs = suspects(problem, can_lose_a_row=trial.design.m > 2)
        found = explained(none) or explained(singles)
        if not found and (placed := fitting(right, _placed(trial, pasted))):
            found = [((), placed)]
        found = found or explained(pairs)
        if not found and len(pasted.values) > 1:
            rungs = ladder.between(trial.run.alpha / 1e4, trial.run.alpha * 100)
            alpha = next((a for a in rungs if fitting(loop((), a), alignments[:2])), None)
        alignment = found[0][1] if found else _nearest(right, alignments, pasted)
        expected, i = list(_printed(right, alignment, pasted)), _agreeing(right, alignment, pasted)
    if found and not found[0][0]:
        return Check(pasted, alignment, expected, None, [])
    i = min(i, len(expected) - 1)
    where = (alignment.iterations[0], i + len(trial.start) - len(expected))
    iteration, parameter = where if alignment.is_theta else (alignment.iterations[i], None)
    difference = Difference(iteration, parameter, pasted.values[i], expected[i])
    return Check(pasted, alignment, expected, difference, [slips for slips, _ in found], alpha)


def _placed(trial: Trial, pasted: Pasted) -> list[Alignment]:
    """Where on the right run their values lie, if that is no usual place."""
    values, k = pasted.values, np.arange(MOST_SOUGHT // (trial.problem.data.n + 1))
    if not trial.forecast or len(values) < 3 - (pasted.kind == "theta") or pasted.iterations:
        return []
    found = []
    if len(values) == len(trial.start) and trial.settings.descent.iterations is None:
        distances = np.abs(trial.forecast.states(trial.run.alpha, k)[0] - values).sum(axis=1)
        found.append(Alignment([int(np.nan_to_num(distances, nan=np.inf).argmin())], True))
    costs = trial.problem.best_cost + trial.forecast.excess(trial.run.alpha, k)
    first, second = (int(np.abs(costs - value).argmin()) for value in values[:2])
    if second > first and pasted.kind != "theta":
        found.append(Alignment([first + i * (second - first) for i in range(len(values))]))
    return found


def _alignments(
    pasted: Pasted, problem: Problem, wanted: int | None, last: int
) -> Iterator[Alignment]:
    """The plainest first. A loop may print J before its step or after it."""
    count = len(pasted.values)
    if pasted.kind != "cost" and count in (problem.data.n, problem.data.n + 1) and not pasted.tail:
        for k in (last, *USUAL_LENGTHS) if wanted is None else (wanted,):
            yield from (Alignment([k], True, is_unscaled) for is_unscaled in (False, True))
    if pasted.kind == "theta":
        return
    if pasted.iterations:
        for shift in (0, 1, -1) if pasted.iterations[0] else (0, 1):
            yield Alignment([k + shift for k in pasted.iterations])
        return
    head = count - pasted.tail
    if pasted.tail and wanted:
        for first, end in ((0, wanted), (1, wanted), (0, wanted - 1)):
            ending = range(max(end - pasted.tail + 1, first + head), end + 1 + count)
            yield Alignment([*range(first, first + head), *ending[: pasted.tail]])
        return
    tenth = [wanted // 10] if wanted and wanted >= 50 else []
    for stride in [*STRIDES, *tenth]:
        for first in dict.fromkeys((0, 1, stride, stride - 1)):
            yield Alignment(list(range(first, first + count * stride, stride)))
    for end in (last, last - 1, *(USUAL_LENGTHS if wanted is None and count == 1 else ())):
        if end >= count:
            yield Alignment(list(range(end - count + 1, end + 1)))


def _printed(loop: Loop, alignment: Alignment, pasted: Pasted) -> Iterator[float]:
    thetas = loop.thetas(alignment.iterations)
    if not alignment.is_theta:
        return map(loop.cost, thetas)
    theta = next(thetas)
    theta = loop.problem.scaling.unscale(theta) if alignment.is_unscaled else theta
    return map(float, theta[-len(pasted.values) :])


def _agreeing(loop: Loop, alignment: Alignment, pasted: Pasted) -> int:
    """How many of the values agree, from the first. A whole number may have been cut short."""
    size = max(map(abs, pasted.values)) if alignment.is_theta else 1e-9 * pasted.values[0]
    share = ARITHMETIC + 1e-15 * alignment.iterations[-1]
    triples = zip(_printed(loop, alignment, pasted), pasted.values, pasted.units, strict=True)
    agree = (
        abs(ours - theirs) <= (1 if unit == 1 else 0.6) * unit + share * max(abs(theirs), size)
        for ours, theirs, unit in triples
    )
    return sum(takewhile(bool, agree))


def _nearest(right: Loop, alignments: list[Alignment], pasted: Pasted) -> Alignment:
    """For numbers that nothing explains: the longest agreement, or else a plain reading."""
    longest = max(alignments, key=lambda each: _agreeing(right, each, pasted))
    if _agreeing(right, longest, pasted):
        return longest
    return min(
        alignments[:2],
        key=lambda each: abs(next(_printed(right, each, pasted)) - pasted.values[0]),
    )


def _without_first_row(trial: Trial) -> Problem | None:
    design, scaling = trial.design, trial.problem.scaling
    if design.tuning:  # which no homework has
        return None
    blocks = np.array_split(design.rows[1:], 1 + design.m // 50_000)
    try:
        rest = Reduction.from_blocks(map(design.matrix, blocks))
        problem = Problem.from_reduction(rest, scaling.mode, scaling.scales_target)
    except DataError:
        return None
    return problem.with_ridge(trial.problem.ridge)
