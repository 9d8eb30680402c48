"""A student's numbers beside the right ones, and the slips that would give theirs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from linreg_core import DataError, Problem, Reduction, ladder
from linreg_core.arrays import Floats
from linreg_core.caches import once
from linreg_core.slips import BUGS, Cause, Loop, Slip, Slips, suspects
from linreg_lab import waiting
from linreg_lab.checking.lineup import Lineup, Met, Plan, agrees, line_up, plans_for, series
from linreg_lab.checking.pasted import Pasted
from linreg_lab.model.settings import Changes
from linreg_lab.training.trial import Trial

MOST_COLUMNS = 200
MOST_SOUGHT = 200_000  # iterations × parameters, in placing values anywhere on the right run
USUAL_LENGTHS = (1_500, 400, 1_000, 50, 100, 200, 300, 500, 2_000, 5_000, 10_000, 100_000)
FEW_DIGITS = 3
LEAST_EVIDENCE = 2  # digits beyond chance, for each slip that is named

Outcome = Literal["match", "slip", "differs", "unclear"]


class Difference(NamedTuple):
    iteration: int
    parameter: int | None
    given: float
    expected: float


@dataclass(frozen=True, eq=False)
class Check:
    outcome: Outcome
    lineup: Lineup
    right: Floats  # for each number that was met
    difference: Difference | None = None
    explanations: tuple[Slips, ...] = ()  # several, if the digits cannot tell them apart
    rivals: tuple[Slip, ...] = ()  # bugs that give these right numbers too

    @property
    def causes(self) -> list[Cause]:
        return sorted({slip.cause for slips in self.explanations for slip in slips})

    @property
    def digits(self) -> int:
        return int(self.lineup.pasted.digits[self.lineup.is_met].max(initial=1))

    def convention(self, trial: Trial) -> Changes:
        """The settings that adopt what the student chose, where it is a choice."""
        if len(self.explanations) != 1:
            return {}
        forms, changes = dict(self.explanations[0]), Changes()
        if "scaling" in forms and not forms["scaling"].startswith("flat"):
            changes["scaling"] = forms["scaling"]
        if forms.get("scaled-target") == "":
            changes["scale_target"] = not trial.settings.descent.scale_target
        times = 2 if "double-gradient" in forms else 1
        times *= trial.design.m if "sum-not-mean" in forms and "first-row-lost" not in forms else 1
        if changes or times > 1 or "other-alpha" in forms:
            alpha = float(forms.get("other-alpha", trial.run.alpha))
            changes["alpha"] = float(f"{alpha * times:.14g}")
        return changes


@np.errstate(all="ignore")
def check(trial: Trial, pasted: Pasted) -> Check:
    if trial.run.batch_size or trial.run.method.name not in ("plain", "momentum"):
        raise DataError(
            "Only plain descent and momentum can be checked. Choose one, with no batch size."
        )
    if trial.problem.data.n > MOST_COLUMNS:
        raise DataError("A run can be checked with up to {n} model columns.", n=MOST_COLUMNS)
    return _Inquiry(trial, pasted).check()


class _Inquiry:
    """The loop that explains most wins, and of equals the one with the fewest slips."""

    def __init__(self, trial: Trial, pasted: Pasted) -> None:
        self.trial, self.pasted, self.right = trial, pasted, self._loop_of(trial, ())
        wanted = trial.settings.descent.iterations
        ends = [trial.run.iterations, *USUAL_LENGTHS] if wanted is None else [wanted]
        self.plans = plans_for(pasted, ends)

    def check(self) -> Check:
        singles, pairs = suspects(self.trial.problem, self.trial.run.alpha)
        alphas = ladder.between(self.trial.run.alpha / 1e4, self.trial.run.alpha * 1e3)
        same = [self.trial.run.alpha * times for times in (1, 2, self.trial.design.m)]
        others = [
            (Slip("other-alpha", repr(a)),) for a in alphas if not np.isclose(a, same, atol=0).any()
        ]
        plain = self._lined_up(())
        best, found = plain, [()] if plain.fits else list[Slips]()
        stages: list[Sequence[Slips]] = [singles, [()], [*others, *self._factors()], pairs]
        for stage, group in enumerate(stages):
            if found and not len(best.ignored):
                break
            waiting.report(stage / 4)
            plans = self._placed() if stage == 1 else self.plans
            fitting = {
                slips: lineup
                for slips, lineup in self._fitting(group, plans).items()
                if not slips or self._first_difference(lineup.met, self._expected(lineup.met))
            }  # a slip that changes none of the numbers explains nothing
            most = max((lineup.evidence for lineup in fitting.values()), default=0)
            if fitting and (not found or most > best.evidence + LEAST_EVIDENCE):
                found = [slips for slips, lineup in fitting.items() if lineup.evidence > most - 1]
                best = fitting[found[0]]
        if not found:
            return self._unexplained(plain)
        right = self._expected(best.met)
        if found[0] and (difference := self._first_difference(best.met, right)):
            return Check("slip", best, right, difference, tuple(found))
        bugs = [slips for slips in singles if slips[0].cause in BUGS]
        rivals = self._fitting(bugs, [*best.plans, *self.plans], least=best.evidence - 0.5)
        check = Check("match", best, right, rivals=tuple(slips[0] for slips in rivals))
        lacks_intercept = 0 not in {each.parameter or 0 for each in best.met}
        is_only_start = len(best.ignored) and not any(each.iteration for each in best.met)
        may_be_costs = len(best.ignored) > 2 and all(e.parameter is not None for e in best.met)
        is_thin = check.digits <= FEW_DIGITS or lacks_intercept or is_only_start or may_be_costs
        if (rivals and is_thin) or best.evidence < 1:
            return Check("unclear", best, right, rivals=check.rivals)
        return check

    def _fitting(
        self, group: Iterable[Slips], plans: list[Plan], least: float | None = None
    ) -> dict[Slips, Lineup]:
        lineups = {slips: self._lined_up(slips, plans) for slips in group}
        return {
            slips: lineup
            for slips, lineup in lineups.items()
            if lineup.fits
            and lineup.evidence >= (LEAST_EVIDENCE * len(slips) if least is None else least)
        }

    def _lined_up(self, slips: Slips, plans: list[Plan] | None = None) -> Lineup:
        shorter = self._shorter if Slip("first-row-lost") in slips else None
        return line_up(self._loop_of(self.trial, slips, shorter), self.pasted, plans or self.plans)

    @staticmethod
    def _loop_of(trial: Trial, slips: Slips, problem: Problem | None = None) -> Loop:
        beta = getattr(trial.run.method, "beta", 0.0)
        return Loop.of(problem or trial.problem, slips, trial.run.alpha, beta, trial.start)

    @once
    def _shorter(self) -> Problem | None:
        design, problem = self.trial.design, self.trial.problem
        blocks = np.array_split(design.rows[1:], 1 + design.m // 50_000)
        try:
            rest, how = Reduction.from_blocks(map(design.block, blocks)), problem.scaling
            found = Problem.from_reduction(rest, how.mode, how.scales_target, problem.penalties)
        except DataError:
            return None
        return found.with_ridge(problem.ridge)

    def _factors(self) -> list[Slips]:
        """Any constant that would make one of the first figures J: rounded, or as it is."""
        figures, costs = np.flatnonzero(self.pasted.is_figure), series(self.right, np.arange(2))[0]
        if len(figures) < 3:
            return []
        ratios = (self.pasted.values[figures[:3]] / costs).ravel()
        return [
            (Slip("cost-factor", f"{r:.{digits}g}"),)
            for digits in (3, 17)
            for r in ratios
            if 0 < r < np.inf and abs(r - 1) > 0.01
        ]

    @once
    def _whole_run(self) -> list[Floats]:
        """The right run's `series`, as far as values are sought on it."""
        return series(self.right, np.arange(MOST_SOUGHT // (self.trial.problem.data.n + 1)))

    @once
    def _places(self) -> dict[int, tuple[int, float]]:
        """Each of the first figures that is J somewhere on the right run: the iteration, and the
        chance that any such number would be."""
        costs, found = self._whole_run[0][:, 0], {}
        k = np.arange(len(costs))
        for position in np.flatnonzero(self.pasted.is_figure)[:200].tolist():
            at = int(
                np.nan_to_num(np.abs(costs - self.pasted.values[position]), nan=np.inf).argmin()
            )
            if agrees(self.pasted, position, costs[at], costs[at], k[at]):
                step = abs(costs[min(at + 1, len(k) - 1)] - costs[at])
                found[position] = (
                    at,
                    min(2 * self.pasted.tolerances[position] / (step or 1e-300), 1),
                )
        return found

    def _placed(self) -> list[Plan]:
        """The usual plans, and wherever else on the right run the numbers surely lie."""
        places, plans = [at for at, _chance in self._places.values()], list[Plan]()
        if len(places) > 2 and places[1] - places[0] == places[2] - places[1] > 0:
            plans.append(Plan(places[0], places[1] - places[0]))
        if places and np.prod([chance for _at, chance in self._places.values()]) < 1e-3:
            plans.append(Plan(places[0], 0, tuple(places)))
        figures = self.pasted.is_figure
        for thetas in self._whole_run[1:] if figures.any() else ():
            given = self.pasted.values[figures][:8]
            off = sum(np.abs(column[:, None] - given).min(axis=1) for column in thetas.T[:8])
            plans.append(Plan(int(np.nan_to_num(off, nan=np.inf).argmin())))
        return list(dict.fromkeys([*self.plans, *plans]))

    def _expected(self, met: list[Met]) -> Floats:
        costs, *thetas = series(
            self.right, np.array([each.iteration for each in met], dtype=np.int64)
        )
        rows = (costs if each.parameter is None else thetas[each.is_unscaled] for each in met)
        return np.array(
            [
                row[i, each.parameter or 0]
                for i, (row, each) in enumerate(zip(rows, met, strict=True))
            ]
        )

    def _first_difference(self, met: list[Met], right: Floats) -> Difference | None:
        at, k = np.transpose([each[:2] for each in met])
        wrong = np.flatnonzero(~agrees(self.pasted, at, right, np.abs(right), k))
        if not len(wrong):
            return None
        first = met[wrong[0]]
        return Difference(
            first.iteration,
            first.parameter,
            float(self.pasted.values[first.position]),
            float(right[wrong[0]]),
        )

    def _unexplained(self, plain: Lineup) -> Check:
        """A list of J that leaves the right run differs from it. Of anything else, no one can
        tell."""
        miss = int(plain.misses[0]) if len(plain.misses) else 0
        before = [each for each in plain.met if each.parameter is None and each.position < miss]
        stride = before[-1].iteration - before[-2].iteration if len(before) > 1 else 0
        if (
            stride <= 0
            or miss in self._places
            or self.pasted.digits[[e.position for e in before]].sum() < 6
        ):
            return Check(
                "unclear", nothing := Lineup(self.pasted, [], []), self._expected(nothing.met)
            )
        met = [*before, Met(miss, before[-1].iteration + stride)]
        right = self._expected(met)
        return Check(
            "differs",
            Lineup(self.pasted, met, plain.plans),
            right,
            self._first_difference(met, right),
        )
