"""The usual slips in a hand-written descent. Each is a slightly different descent, which is run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.problem import Problem
from linreg_core.scaling import MODES

Cause = Literal[
    "broadcast", "double-gradient", "first-row-lost", "no-half", "no-intercept", "scaled-target",
    "scaling", "sequential-update", "sum-not-mean", "wrong-sign",
]  # fmt: skip


class Slip(NamedTuple):
    cause: Cause
    form: str = ""  # the other scaling; or where the broadcast is, in the "cost" or in "both"


def suspects(problem: Problem, can_lose_a_row: bool) -> Iterator[list[tuple[Slip, ...]]]:
    """No slip, then each alone, then the pairs."""
    simple: list[Cause] = ["double-gradient", "no-half", "no-intercept", "scaled-target"]
    simple += ["sequential-update", "sum-not-mean", "wrong-sign"]
    if can_lose_a_row:
        simple.append("first-row-lost")
    slips = [*map(Slip, simple), Slip("broadcast", "cost"), Slip("broadcast", "both")]
    slips += [Slip("scaling", mode) for mode in MODES if mode != problem.scaling.mode]
    for count in range(3):
        sets = combinations(sorted(slips), count)
        yield [each for each in sets if len({slip.cause for slip in each}) == count]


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
        forms, scaling = dict(slips), problem.scaling
        if forms.keys() & {"scaling", "scaled-target"}:
            scales_target = scaling.scales_target != ("scaled-target" in forms)
            problem = problem.with_scaling(forms.get("scaling", scaling.mode), scales_target)
        factors = {"double-gradient": 2, "sum-not-mean": problem.data.m, "wrong-sign": -1}
        rate = alpha * np.prod([factors.get(cause, 1) for cause in forms])

        size, A = len(start), problem.A
        # Broadcast in the gradient, θ gains a column for each house, which fits that price alone.
        pull = A.T @ (A[:, 0] if forms.get("broadcast") == "both" else problem.b)
        velocity = np.column_stack([A.T @ A, beta * np.eye(size), -pull])
        if "no-intercept" in forms:
            velocity[0], start = 0, np.append(0, start[1:])
        step = np.eye(2 * size + 1)
        for j in range(size):
            row = velocity[j] @ step if "sequential-update" in forms else velocity[j]
            step[j], step[size + j] = step[j] - rate * row, row
        return cls(problem, forms, np.concatenate([start, np.zeros(size), [1]]), [step])

    def thetas(self, iterations: list[int]) -> Iterator[Floats]:
        """The iterations are in rising order."""
        state, done = self.start, 0
        for k in iterations:
            for bit in range((k - done).bit_length()):
                if bit == len(self.powers):
                    self.powers.append(self.powers[-1] @ self.powers[-1])
                if (k - done) >> bit & 1:
                    state = self.powers[bit] @ state
            done = k
            yield state[: len(state) // 2]

    def cost(self, theta: Floats) -> float:
        """J as that loop would print it."""
        problem, m = self.problem, self.problem.data.m
        cost = problem.best_cost + float(problem.excess(theta))
        if "broadcast" in self.forms:
            A, b, least = problem.errors.A, problem.errors.b, problem.errors.best_cost
            h, ones, mean_y2 = A @ theta, A[:, 0], b @ b + 2 * least
            if self.forms["broadcast"] == "both":
                cost = float(m * mean_y2 * np.sum((h - ones) ** 2) / 2)
            else:  # every prediction less every price
                cost = float(m * (h @ h - 2 * (h @ ones) * (b @ ones) + mean_y2) / 2)
        return 2 * cost if "no-half" in self.forms else cost
