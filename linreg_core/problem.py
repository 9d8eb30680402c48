"""A regression problem under one scaling: everything that can be asked of it without the rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from linreg_core import ladder
from linreg_core.arrays import Floats, as_vector
from linreg_core.descent import take_steps
from linreg_core.errors import DataError
from linreg_core.exact import ExactFit
from linreg_core.model import Model
from linreg_core.reduction import Reduction
from linreg_core.run import BLOW_UP, Ending, Run, Status, spread
from linreg_core.scaling import Scaling
from linreg_core.spectrum import HORIZON, SLACK, Spectrum, Trajectory, first_iteration

CONVERGED_WITHIN = 1e-4  # of the target's standard deviation, root mean square over the rows
MOST_STEPPED = 1_000  # a longer run comes from the closed form
MOST_KEPT = 20_000  # a longer history is thinned
BOUNCING_ITERATIONS = 200  # shown of a run that neither settles nor blows up


@dataclass(frozen=True, eq=False)
class Problem:
    """J(θ) = best_cost + ½‖Aθ − b‖², on the scale that descent sees."""

    data: Reduction
    fit: ExactFit
    scaling: Scaling
    A: Floats
    b: Floats

    @classmethod
    def from_data(
        cls, X: ArrayLike, y: ArrayLike, scaling: str = "zscore", scale_target: bool = False
    ) -> "Problem":
        """Read the rows, once. X is m rows by n features, with no column of ones."""
        return cls.from_reduction(Reduction.from_data(X, y), scaling, scale_target)

    @classmethod
    def from_reduction(
        cls, data: Reduction, scaling: str = "zscore", scale_target: bool = False
    ) -> "Problem":
        data.check_fittable()
        return cls._scaled(data, ExactFit.solve(data), Scaling.learn(data, scaling, scale_target))

    def with_scaling(self, scaling: str, scale_target: bool = False) -> "Problem":
        """The same rows under another scaling, without reading them again."""
        return self._scaled(self.data, self.fit, Scaling.learn(self.data, scaling, scale_target))

    @classmethod
    def _scaled(cls, data: Reduction, fit: ExactFit, scaling: Scaling) -> "Problem":
        factor = fit.factor / np.sqrt(data.m)
        factor[0, 1:] += factor[0, 0] * (data.origin - [*scaling.shift, scaling.target_shift])
        factor[:, 1:] /= [*scaling.scale, scaling.target_scale]
        return cls(data, fit, scaling, np.ascontiguousarray(factor[:, :-1]), factor[:, -1].copy())

    # The minimum

    @property
    def best_cost(self) -> float:
        return self.fit.cost / self.scaling.target_scale**2

    @cached_property
    def best_theta(self) -> Floats:
        """The exact fit. Where many θ tie, the shortest, which descent from zeros also reaches."""
        theta = self.scaling.rescale(self.fit.theta)
        if not self.fit.dependences:
            return theta
        moves = np.array([dependence.direction for dependence in self.fit.dependences])
        moves[:, 0] += self.scaling.target_shift  # a direction, unlike a point, is not shifted
        free = self.scaling.rescale(moves).T
        free /= np.abs(free).max(axis=0)
        return theta - free @ np.linalg.lstsq(free, theta)[0]

    @property
    def exact(self) -> Model:
        """The exact fit in the data's own units."""
        return self.model(self.best_theta) if self.fit.dependences else Model(self.fit.theta)

    @property
    def tolerance(self) -> float:
        """A run has converged when J − J* is at most this."""
        deviation = float(self.data.deviation[-1]) / self.scaling.target_scale
        return (CONVERGED_WITHIN * deviation) ** 2 / 2

    # Any θ

    def excess(self, theta: Floats) -> Floats:
        """J − J* at θ, or at each row of a history."""
        with np.errstate(all="ignore"):
            excess: Floats = np.square(theta @ self.A.T - self.b).sum(axis=-1) / 2
        return excess

    def gradient(self, theta: Floats) -> Floats:
        return (theta @ self.A.T - self.b) @ self.A

    def model(self, theta: Floats) -> Model:
        """θ converted back to the data's own units."""
        return Model(self.scaling.unscale(theta))

    def rmse(self, cost: float) -> float:
        """The root mean squared error at a given J, in the target's own units."""
        return math.sqrt(2 * cost) * self.scaling.target_scale

    def r_squared(self, cost: float) -> float:
        return 1 - min(self.rmse(cost) / float(self.data.deviation[-1]), 1e150) ** 2

    def random_start(self, seed: int) -> Floats:
        """A seeded θ whose every term moves the predictions by about the target's size."""
        lengths = np.linalg.norm(self.A, axis=0)
        sizes = np.linalg.norm(self.b) / np.where(lengths > 0, lengths, np.inf)
        start: Floats = np.random.default_rng(seed).standard_normal(len(sizes)) * sizes
        return start

    # Learning rates

    @cached_property
    def spectrum(self) -> Spectrum:
        return Spectrum.of(self.A)

    @property
    def alpha_limit(self) -> float:
        """2/λmax. Descent converges for every α below it, and for none from it upwards."""
        return 2 / float(self.spectrum.curvatures[0])

    @property
    def condition_number(self) -> float:
        """λmax/λmin, leaving out directions in which J is exactly flat."""
        return float(self.spectrum.sigma[0] / self.spectrum.sigma[-1]) ** 2

    @property
    def default_alpha(self) -> float:
        """The highest rung of the 1-3-10 ladder that does not overshoot."""
        return ladder.rung(ladder.index_below(self.alpha_limit / 2 * (1 + SLACK)))

    def is_stable(self, alpha: float) -> bool:
        return alpha < self.alpha_limit * (1 - SLACK)

    def zigzags(self, alpha: float) -> bool:
        """Above 1/λmax, each step overshoots across the valley."""
        return alpha > self.alpha_limit / 2 * (1 + SLACK)

    def iterations_needed(
        self, alphas: Sequence[float], start: ArrayLike | None = None
    ) -> list[int | None]:
        """The exact count for each α; None if it diverges or needs more than 1e15."""
        trajectory, rates = self.trajectory(start), np.array(alphas, dtype=float)
        counts = first_iteration(
            lambda k: trajectory.excess(rates, k) <= self.tolerance, len(rates)
        )
        return [k if self.is_stable(a) else None for a, k in zip(alphas, counts, strict=True)]

    # Descent

    def trajectory(self, start: ArrayLike | None = None) -> Trajectory:
        size = self.A.shape[1]
        theta = np.zeros(size) if start is None else as_vector(start, size, "θ")
        if not self.excess(theta) < 1e250:
            raise DataError("The starting θ is too large, or is not made of numbers.")
        return Trajectory(self.spectrum, theta, (self.b - self.A @ theta) @ self.spectrum.U)

    def descend(
        self,
        alpha: float | None = None,
        iterations: int | None = None,
        *,
        start: ArrayLike | None = None,
        epsilon: float | None = None,
    ) -> Run:
        """Run batch descent from `start` (zeros by default).

        It runs until converged, unless told to stop after `iterations` steps or at the first step
        in which J falls by less than `epsilon`. A run whose J blows up ends there.
        """
        alpha = self.default_alpha if alpha is None else positive(alpha, "α")
        trajectory = self.trajectory(start)
        scale = max(self.best_cost + float(trajectory.excess(alpha, 0)), self.tolerance)
        stable = self.is_stable(alpha)
        needed = self.iterations_needed([alpha], start)[0] if stable else None

        ends: dict[Ending, int | None] = {}
        if epsilon is not None:
            least = positive(epsilon, "ε")
            before = first_iteration(lambda k: ~(trajectory.fall(alpha, k) >= least))[0]
            ends["small fall"] = None if before is None else before + 1
        if iterations is not None:
            ends["iterations"] = iteration_count(iterations)
        if not ends:
            ends["converged"] = needed
        if alpha > self.alpha_limit * (1 + SLACK):
            ceiling = BLOW_UP * scale - self.best_cost
            ends["blow-up"] = first_iteration(lambda k: trajectory.excess(alpha, k) > ceiling)[0]
        reached = {ending: k for ending, k in ends.items() if k is not None}
        reached = reached or {"horizon": HORIZON if stable else BOUNCING_ITERATIONS}
        ending, last = min(reached.items(), key=lambda end: end[1])

        status: Status = "descending" if stable else "diverged"
        if needed is not None and last >= needed:
            status = "converged"
        steps, thetas, excess = self._history(trajectory, alpha, last)
        run = Run(alpha, status, ending, needed, self.best_cost, steps, thetas, excess)
        return run if stable else run.cut_at_blow_up(scale)

    def _history(
        self, trajectory: Trajectory, alpha: float, last: int
    ) -> tuple[np.ndarray, Floats, Floats]:
        if last <= MOST_STEPPED and last * self.A.size <= 10**8:
            thetas = take_steps(self.A, self.b, trajectory.start, alpha, last)
            return np.arange(last + 1), thetas, self.excess(thetas)
        most = min(MOST_KEPT, 2_000_000 // self.A.shape[1])
        steps = spread(last, most + 1 if last <= most else min(most, 3_000))
        if not self.is_stable(alpha):
            lowest = first_iteration(lambda k: ~(trajectory.fall(alpha, k) > 0))[0]
            steps = np.union1d(steps, [min(lowest or 0, last)])
        return steps, trajectory.thetas(alpha, steps), trajectory.excess(alpha, steps)


def positive(value: object, name: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise DataError("{name} must be a number above zero, such as 0.01.", name=name)
    return float(value)


def iteration_count(value: object) -> int:
    if isinstance(value, int | float | np.integer) and 0 <= value <= HORIZON and value % 1 == 0:
        return int(value)
    raise DataError("The number of iterations must be a whole number from 0 to 1e15.")
