"""A student's numbers beside the right ones, and the slips that would give theirs.

One law decides: a loop explains a paste only if it accounts for all of it. The right loop is tried
first, so a slip is never named for numbers that it gives, nor for a figure that is neither J nor θ.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from linreg_core import DataError, Problem, Reduction, ladder
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import once
from linreg_core.slips import BUGS, Cause, Loop, Slip, Slips, suspects
from linreg_lab.checking.lineup import Lineup, Matcher, Placement, agrees, expected
from linreg_lab.checking.pasted import Pasted
from linreg_lab.checking.series import COST, Passage, passages
from linreg_lab.experiment.settings import Changes
from linreg_lab.experiment.trial import Trial
from linreg_lab.jobs import waiting

MOST_COLUMNS = 200
USUAL_LENGTHS = (1_500, 400, 1_000, 50, 100, 200, 300, 500, 2_000, 5_000, 10_000, 100_000)
FEW_DIGITS = 3  # which many loops agree on
DIGITS_PER_SLIP = 2  # beyond FEW_DIGITS - 1, since one of so many slips meets a digit by chance

Outcome = Literal["match", "slip", "differs", "unclear"]
Doubt = Literal["few digits", "only the start", "a slip too", "unknown numbers"]


class Difference(NamedTuple):
    iteration: int
    parameter: int | None
    given: float
    expected: float


@dataclass(frozen=True, eq=False)
class Check:
    outcome: Outcome
    pasted: Pasted
    lineup: Lineup
    right: Floats  # the right loop's value for each entry of the lineup
    difference: Difference | None = None
    explanations: tuple[Slips, ...] = ()  # several, if the digits cannot tell them apart
    doubt: Doubt | None = None  # why it is unclear, or what a match does not rule out

    @property
    def causes(self) -> list[Cause]:
        return sorted({slip.cause for slips in self.explanations for slip in slips})

    @property
    def given(self) -> Floats:
        return self.pasted.values[self.lineup.positions]

    @property
    def digits(self) -> int:
        return int(self.pasted.digits[self.lineup.positions].max(initial=1))

    @property
    def unchecked(self) -> Ints:
        """The positions of the other figures, such as a time or a predicted price."""
        figures = np.flatnonzero(self.pasted.values != np.round(self.pasted.values))
        return np.setdiff1d(figures, self.lineup.positions)

    def convention(self, trial: Trial) -> Changes:
        """The settings that adopt what the student chose, where it is a choice."""
        if len(self.explanations) != 1:
            return {}
        forms, changes = dict(self.explanations[0]), Changes()
        if "other-length" in forms:
            return {"iterations": int(forms["other-length"]), "epsilon": None}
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
    """Say whether the pasted numbers are those of the trial's run, and if not, why."""
    if trial.run.batch_size or trial.run.method.name not in ("plain", "momentum"):
        raise DataError(
            "Only plain descent and momentum can be checked. Choose one, with no batch size."
        )
    if trial.problem.data.n > MOST_COLUMNS:
        raise DataError("A run can be checked with up to {n} model columns.", n=MOST_COLUMNS)
    return _Inquiry(trial, pasted).check()


class _Inquiry:
    def __init__(self, trial: Trial, pasted: Pasted) -> None:
        self.trial, self.pasted, self.right = trial, pasted, self._loop_of(trial, ())
        self.length = trial.settings.descent.iterations
        lengths = [trial.run.iterations, *USUAL_LENGTHS] if self.length is None else [self.length]
        self.passages = passages(pasted, trial.problem.data.n)
        self.matcher = Matcher(pasted, self.passages, self.right, lengths)
        self.singles, self.pairs = suspects(trial.problem, trial.run.alpha)

    def check(self) -> Check:
        if not self.passages:
            return self._unclear([], "unknown numbers")
        firsts = [passage[0].series[0].positions for passage in self.passages]
        if not np.isfinite(self.pasted.values[np.concatenate(firsts)]).any():
            raise DataError(
                "Those values are nan or inf: your run diverged, or your data has a gap. Paste the "
                "first values of J, or try a smaller α."
            )
        placements = self.matcher.account(self.right, may_seek=True)
        misplaced = [each for each in placements or () if self._is_misplaced(each)]
        if placements and not misplaced:
            return self._matched(placements)
        stages = [self.singles, [*self._other_alphas(), *self._factors()], self.pairs]
        for stage, group in enumerate(stages):
            waiting.report(stage / len(stages))
            if found := self._explanations(group):
                lineup = Lineup.of(next(iter(found.values())))
                return self._differing("slip", lineup, tuple(found))
            if placements:  # a plain slip is likelier than another length, but a pair is not
                lineup, length = Lineup.of(placements), misplaced[0].schedule.iterations[0]
                slips = (Slip("other-length", str(length)),)
                return Check("slip", self.pasted, lineup, self._ours(lineup), None, (slips,))
        return self._unexplained()

    def _is_misplaced(self, placement: Placement) -> bool:
        """Whether a lone state is the right run's, but not at the iteration that it should be."""
        series, (iterations, basis) = placement.series, placement.schedule
        is_fixed = self.length is not None or series.counts[0] or series.label.when == "start"
        return basis == "sought" and len(iterations) == 1 and bool(is_fixed)

    def _matched(self, placements: list[Placement]) -> Check:
        """The right loop gives these numbers. That is a match unless they prove too little."""
        lineup = Lineup.of(placements)
        digits, bases = self.pasted.digits[lineup.positions], {p.schedule.basis for p in placements}
        if not lineup.iterations.any() and bases != {"stated"} and self.length != 0:
            return self._unclear(placements, "only the start")
        if digits.sum() < FEW_DIGITS and lineup.iterations.any():
            return self._unclear(placements, "few digits")
        bugs = [slips for slips in self.singles if slips[0].cause in BUGS]
        is_guessed = bool(bases & {"skipping", "sought"})  # a larger α looks like skipping
        has_twin = False  # a loop that gives the same numbers, and no more plainly
        for slips in [*bugs, *(self._other_alphas() if is_guessed else [])]:
            loop = self._loop(slips)
            if agrees(self.pasted, loop, lineup).all():
                has_twin |= slips in bugs
            elif theirs := self.matcher.account(loop):
                if all(each.schedule.basis != "skipping" for each in theirs):
                    return self._unclear(placements, "a slip too")
                has_twin = True
        lacks_intercept = not np.isin(lineup.quantities, [COST, 0]).any()
        if has_twin and (digits.max() <= FEW_DIGITS or lacks_intercept):
            return self._unclear(placements, "a slip too")
        doubt: Doubt | None = "a slip too" if has_twin else None
        return Check("match", self.pasted, lineup, self._ours(lineup), doubt=doubt)

    def _explanations(self, group: Iterable[Slips]) -> dict[Slips, list[Placement]]:
        """Find the slips that account for the paste, on more digits than chance would meet."""
        found = {}
        for slips in group:
            waiting.check()
            if placements := self.matcher.account(self._loop(slips)):
                lineup = Lineup.of(placements)
                wrong = lineup.positions[~agrees(self.pasted, self.right, lineup)]
                needed = FEW_DIGITS - 1 + DIGITS_PER_SLIP * len(slips)
                is_still = slips == (Slip("never-updates"),)  # zeros have no digits to count
                if len(wrong) and (is_still or self.pasted.digits[wrong].sum() >= needed):
                    found[slips] = placements
        return found

    def _unexplained(self) -> Check:
        """Numbers differ from the run only where their iteration is known."""
        accounted = []
        for passage in self.passages:
            if placements := self.matcher.account_for(passage, self.right, may_seek=True):
                accounted += placements
            elif lineup := self._up_to_departure(passage):
                return self._differing("differs", lineup, ())
        has_digits = self.pasted.digits.max() >= FEW_DIGITS
        return self._unclear(accounted, "unknown numbers" if has_digits else "few digits")

    def _up_to_departure(self, passage: Passage) -> Lineup | None:
        """Line a series up as far as its first wrong value, if that one's iteration is sure."""
        series, best, most = passage[0].series[0], None, -1
        for placement in self.matcher.placements(series):
            head = Lineup.of([placement]).only(slice(1_000))
            is_right = agrees(self.pasted, self.right, head)
            if not is_right.all() and is_right.argmin() > most:
                best, most = placement, int(is_right.argmin())
        if best is None:
            return None
        lineup, width = Lineup.of([best]).only(slice(most + 1)), len(best.layout)
        if best.schedule.basis == "stated" and len(series.layouts) <= 3:
            return lineup
        missed, positions = lineup.positions[-1], lineup.positions[:-1]
        run = self.matcher.whole_run[int(best.is_unscaled), lineup.iterations[-1] :]
        off = np.abs(run[:, lineup.quantities[-1]] - self.pasted.values[missed])
        may_have_skipped = (off <= self.pasted.tolerances[missed]).any()
        is_past_gap = 0 < self.matcher.ellipsis(series, best.layout) * width <= most
        has_pace = most >= 2 * width and self.pasted.digits[positions].sum() >= 2 * FEW_DIGITS
        return lineup if has_pace and not (may_have_skipped or is_past_gap) else None

    def _differing(self, outcome: Outcome, lineup: Lineup, found: tuple[Slips, ...]) -> Check:
        ours, j = self._ours(lineup), int(agrees(self.pasted, self.right, lineup).argmin())
        parameter = None if lineup.quantities[j] == COST else int(lineup.quantities[j])
        given = float(self.pasted.values[lineup.positions[j]])
        difference = Difference(int(lineup.iterations[j]), parameter, given, float(ours[j]))
        return Check(outcome, self.pasted, lineup, ours, difference, found)

    def _unclear(self, placements: list[Placement], doubt: Doubt) -> Check:
        lineup = Lineup.of(placements)
        return Check("unclear", self.pasted, lineup, self._ours(lineup), doubt=doubt)

    def _ours(self, lineup: Lineup) -> Floats:
        return expected(self.right, lineup)[0]

    def _other_alphas(self) -> list[Slips]:
        """Round values, less those that a slip in the gradient amounts to."""
        alpha = self.trial.run.alpha
        same = [alpha * times for times in (1, 2, self.trial.design.m)]
        others = (a for a in ladder.between(alpha / 1e4, alpha * 1e3))
        return [
            (Slip("other-alpha", repr(a)),) for a in others if not np.isclose(a, same, atol=0).any()
        ]

    def _factors(self) -> list[Slips]:
        """Any constant that would make the first of three or more values J: rounded, or exact."""
        lists = (passage[0].series[0] for passage in self.passages)
        costs = next((s for s in lists if (COST,) in s.layouts and len(s.positions) >= 3), None)
        if costs is None:
            return []
        ratios = self.pasted.values[costs.positions[0]] / self.matcher.whole_run[0, :2, COST]
        return [
            (Slip("cost-factor", f"{ratio:.{digits}g}"),)
            for digits in (3, 17)
            for ratio in ratios
            if 0 < ratio < np.inf and abs(ratio - 1) > 0.01
        ]

    def _loop(self, slips: Slips) -> Loop:
        shorter = self._shorter if Slip("first-row-lost") in slips else None
        return self._loop_of(self.trial, slips, shorter)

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
