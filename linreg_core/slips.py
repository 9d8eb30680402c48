"""The usual slips in a hand-written descent. Each is a slightly different descent, which is run."""

from dataclasses import dataclass, replace
from itertools import combinations, compress
from typing import Literal, NamedTuple

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.problem import Problem
from linreg_core.scaling import MODES, Scaling

Cause = Literal[
    "broadcast", "cost-factor", "double-gradient", "first-row-lost", "never-updates", "no-half",
    "no-intercept", "other-alpha", "other-length", "scaled-target", "scaling", "sequential-update",
    "stale-theta", "start-at-ones", "sum-not-mean", "wrong-sign",
]  # fmt: skip
BUGS: tuple[Cause, ...] = (
    "broadcast", "double-gradient", "never-updates", "no-half", "no-intercept", "sequential-update",
    "stale-theta", "sum-not-mean", "wrong-sign",
)  # fmt: skip


class Slip(NamedTuple):
    """`form` is the other scaling, which is "flat " if it lacks axis=0; the other α or length; J's
    factor; the target's "other σ"; or where the broadcast is, in the "cost" or in "both"."""

    cause: Cause
    form: str = ""


Slips = tuple[Slip, ...]
_RATES = ("double-gradient", "never-updates", "sum-not-mean")  # which are another α already


def suspects(problem: Problem, alpha: float) -> tuple[list[Slips], list[Slips]]:
    """List each slip alone, and each pair of slips."""
    m, mode = problem.data.m, problem.scaling.mode
    slips = [Slip(cause) for cause in (*BUGS[1:], "scaled-target", "start-at-ones")]
    slips += [Slip("first-row-lost")] * (m > 2) + [
        Slip("broadcast", "cost"),
        Slip("broadcast", "both"),
    ]
    slips += [Slip("scaling", other) for other in MODES if other != mode]
    slips += [Slip("scaled-target", "other σ")]
    flat = dict.fromkeys(["zscore-pop", "zscore", mode if mode != "none" else "minmax"])
    slips += [Slip("scaling", f"flat {other}") for other in flat if problem.data.n > 1]
    slips += [Slip("cost-factor", repr(factor)) for factor in (m, 2 * m, m * m) if factor != 2]
    rounds = (float(f"{lead}e{power}") for power in range(-12, 2) for lead in (1, 3, 5))
    alphas = [
        Slip("other-alpha", repr(a))
        for a in rounds
        if 1e-3 < a / alpha < 1e3 and a / alpha not in (1, 2)
    ]
    pairs = [*combinations(sorted(slips), 2)]
    pairs += [
        (slip, other)
        for slip in slips
        for other in alphas
        if slip.cause not in _RATES and slip.form in ("", "cost", "zscore", "zscore-pop")
    ]
    causes = [{one.cause, other.cause} for one, other in pairs]
    distinct = (len(each) == 2 and each != {"no-half", "cost-factor"} for each in causes)
    return [(slip,) for slip in slips], list(compress(pairs, distinct))


def _rescaled(problem: Problem, forms: dict[Cause, str]) -> Problem:
    data, own, target = problem.data, problem.scaling, forms.get("scaled-target")
    is_flat, _, mode = forms.get("scaling", own.mode).rpartition(" ")
    scaling = Scaling.learn(data, mode, bool(target) or own.scales_target != (target is not None))
    if target and mode.startswith("zscore"):
        other = Scaling.learn(data, "zscore" if mode == "zscore-pop" else "zscore-pop", True)
        scaling = replace(scaling, target_scale=other.target_scale)
    if is_flat:  # all the cells as one column
        cells, mean = data.m * data.n, data.mean[:-1].mean()
        variance = np.mean(data.deviation[:-1] ** 2 + (data.mean[:-1] - mean) ** 2)
        low, high = data.minimum[:-1].min(), data.maximum[:-1].max()
        shift, scale = {
            "max": (0, max(-low, high)),
            "minmax": (low, high - low),
            "mean": (mean, high - low),
            "zscore": (mean, np.sqrt(variance * cells / (cells - 1))),
        }.get(mode, (mean, np.sqrt(variance)))
        scaling = replace(scaling, shift=np.full(data.n, shift), scale=np.full(data.n, scale or 1))
    return Problem.of(data, problem.fit, scaling, problem.ridge, problem.penalties)


@dataclass(frozen=True, eq=False)
class Loop:
    """A step is one matrix on (θ, v, 1), so its powers reach any iteration at once."""

    problem: Problem
    forms: dict[Cause, str]
    start: Floats
    powers: list[Floats]  # 1, 2, 4, … steps

    @classmethod
    def of(
        cls, problem: Problem, slips: tuple[Slip, ...], alpha: float, beta: float, start: Floats
    ) -> "Loop":
        """`problem` has lost its first row already, if that is one of the slips."""
        forms = dict(slips)
        if forms.keys() & {"scaling", "scaled-target"}:
            problem = _rescaled(problem, forms)
        alpha = float(forms.get("other-alpha", alpha))
        start = np.ones_like(start) if "start-at-ones" in forms else start
        factors = {"double-gradient": 2, "sum-not-mean": problem.data.m, "wrong-sign": -1}
        factors["never-updates"] = 0
        rate = alpha * np.prod([factors.get(cause, 1) for cause in forms])

        size, A = len(start), problem.A
        # Broadcast in the gradient, θ gains a column for each house, which fits that price alone.
        pull = A.T @ (A[:, 0] if forms.get("broadcast") == "both" else problem.b)
        velocity = np.column_stack([A.T @ A, beta * np.eye(size), -pull])
        if "no-intercept" in forms:
            velocity[0], start = 0, np.append(0, start[1:])
        if "stale-theta" in forms:  # the gradient is always the start's
            velocity[:, -1] += velocity[:, :size] @ start
            velocity[:, :size] = 0
        step = np.eye(2 * size + 1)
        for j in range(size):
            row = velocity[j] @ step if "sequential-update" in forms else velocity[j]
            step[j], step[size + j] = step[j] - rate * row, row
        return cls(problem, forms, np.concatenate([start, np.zeros(size), [1]]), [step])

    def thetas(self, iterations: Ints) -> Floats:
        """A row for each."""
        states = np.tile(self.start, (len(iterations), 1))
        for bit in range(int(iterations.max(initial=0)).bit_length()):
            if bit == len(self.powers):
                self.powers.append(self.powers[-1] @ self.powers[-1])
            has_it = (iterations >> bit & 1).astype(bool)
            states[has_it] = states[has_it] @ self.powers[bit].T
        return states[:, : len(self.start) // 2]

    def costs(self, thetas: Floats) -> Floats:
        """J as that loop would print it."""
        problem, m = self.problem, self.problem.data.m
        costs = problem.best_cost + problem.excess(thetas)
        if "broadcast" in self.forms:
            A, b, least = problem.errors.A, problem.errors.b, problem.errors.best_cost
            h, ones, mean_y2 = thetas @ A.T, A[:, 0], b @ b + 2 * least
            if self.forms["broadcast"] == "both":
                costs = m * mean_y2 * np.square(h - ones).sum(axis=1) / 2
            else:  # every prediction less every price
                costs = m * (np.square(h).sum(axis=1) - 2 * (h @ ones) * (b @ ones) + mean_y2) / 2
        return costs * float(self.forms.get("cost-factor", 2 if "no-half" in self.forms else 1))
