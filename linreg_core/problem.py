"""A regression problem under one scaling: everything that can be asked of it without the rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats
from linreg_core.bowl import Bowl
from linreg_core.caches import once
from linreg_core.descent import Stop, descend
from linreg_core.errors import positive
from linreg_core.exact import ExactFit
from linreg_core.forecast import PlainForecast
from linreg_core.methods import Method, Plain
from linreg_core.model import Model
from linreg_core.reduction import Reduction, triangle
from linreg_core.run import Run
from linreg_core.scaling import Scaling

CONVERGED_WITHIN = 1e-4  # of the target's standard deviation, root mean square over the rows


@dataclass(frozen=True, eq=False)
class Problem(Bowl):
    """The bowl of some data, on the scale that descent sees.

    With penalties, J = (Σ(h − y)² + Σλⱼθⱼ²) / 2m, where the second sum leaves out θ₀. Each λⱼ is
    `ridge`, plus the column's own penalty. Those are given for θ in the data's units, so unlike
    `ridge` they put the minimum in one place under every scaling.
    """

    data: Reduction
    fit: ExactFit
    scaling: Scaling
    ridge: float
    errors: Bowl  # J without the penalty
    penalties: Floats | None = None

    @classmethod
    def from_data(
        cls, X: ArrayLike, y: ArrayLike, scaling: str = "zscore", scale_target: bool = False
    ) -> "Problem":
        """Read the rows once, and pose the problem.

        Parameters
        ----------
        X : array of shape (m, n)
            The features, with no column of ones.
        y : array of shape (m,)
            The target.
        scaling : str
            One of `MODES`.
        scale_target : bool
            Whether y is scaled as the features are.

        Returns
        -------
        Problem
            Everything that descent needs, without the rows.
        """
        return cls.from_reduction(Reduction.from_data(X, y), scaling, scale_target)

    @classmethod
    def from_reduction(
        cls,
        data: Reduction,
        scaling: str = "zscore",
        scale_target: bool = False,
        penalties: Floats | None = None,
    ) -> "Problem":
        data.check_fittable()
        fit = ExactFit.under(data, penalties)
        return cls.of(data, fit, Scaling.learn(data, scaling, scale_target), 0.0, penalties)

    def with_scaling(self, scaling: str, scale_target: bool = False) -> "Problem":
        """Pose the same rows under another scaling, without reading them again."""
        learned = Scaling.learn(self.data, scaling, scale_target)
        return self.of(self.data, self.fit, learned, self.ridge, self.penalties)

    @classmethod
    def of(
        cls,
        data: Reduction,
        fit: ExactFit,
        scaling: Scaling,
        ridge: float,
        penalties: Floats | None,
    ) -> "Problem":
        factor = fit.factor / np.sqrt(data.m)
        factor[0, 1:] += factor[0, 0] * (data.origin - [*scaling.shift, scaling.target_shift])
        factor[:, 1:] /= [*scaling.scale, scaling.target_scale]
        A, b = np.ascontiguousarray(factor[:, :-1]), factor[:, -1].copy()
        tolerance = (CONVERGED_WITHIN * float(data.deviation[-1]) / scaling.target_scale) ** 2 / 2
        cost = fit.cost / scaling.target_scale**2
        errors = Bowl(A, b, cost, tolerance)
        plain = cls(A, b, cost, tolerance, data, fit, scaling, 0.0, errors, penalties)
        return plain.with_ridge(ridge)

    def with_ridge(self, ridge: float) -> "Problem":
        """Pose the same rows and scaling with the penalty λ. Penalties are n more rows of A."""
        plain, n = self.errors, self.data.n
        A, b, cost = plain.A, plain.b, plain.best_cost
        ridged = replace(self, ridge=positive(ridge, "λ") if ridge else 0.0)
        if ridged.is_penalised:
            penalty = np.sqrt(ridged.lambdas / self.data.m)[:, None] * np.eye(n, n + 2, k=1)
            rows = np.vstack([np.column_stack([A, b]), penalty])
            factor = triangle(rows[np.argsort(-np.abs(rows[:, :-1]).max(axis=1), kind="stable")])
            A, b, cost = (
                factor[:-1, :-1].copy(),
                factor[:-1, -1].copy(),
                cost + factor[-1, -1] ** 2 / 2,
            )
        return replace(ridged, A=A, b=b, best_cost=float(cost))

    @property
    def is_penalised(self) -> bool:
        return bool(self.ridge) or self.penalties is not None

    @property
    def lambdas(self) -> Floats:
        """The whole penalty on each scaled θ but θ₀."""
        own = 0.0 if self.penalties is None else self.penalties / self.scaling.scale**2
        return np.asarray(np.full(self.data.n, self.ridge) + own)

    # The minimum

    @once
    def best_theta(self) -> Floats:
        """The exact fit. Where many θ tie, the shortest, which descent from zeros also reaches."""
        if self.is_penalised:
            return np.asarray(np.linalg.solve(self.A, self.b), dtype=float)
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
        is_scaled_too = self.ridge or self.fit.dependences
        return self.model(self.best_theta) if is_scaled_too else Model(self.fit.theta)

    # Any θ

    def model(self, theta: Floats) -> Model:
        """Convert a scaled θ back to the data's own units."""
        return Model(self.scaling.unscale(theta))

    def rmse(self, cost: float) -> float:
        """The root mean squared error at a given J, in the target's own units."""
        return math.sqrt(2 * cost * (self.data.m / self.data.mass)) * self.scaling.target_scale

    def plain_cost(self, theta: Floats) -> float:
        """J at θ without the penalty, which RMSE and R² never include."""
        return self.errors.best_cost + float(self.errors.excess(theta))

    def rmse_at(self, theta: Floats) -> float:
        return self.rmse(self.plain_cost(theta))

    def r_squared(self, cost: float) -> float:
        return 1 - min(self.rmse(cost) / float(self.data.deviation[-1]), 1e150) ** 2

    def random_start(self, seed: int) -> Floats:
        """A seeded θ whose every term moves the predictions by about the target's size."""
        lengths = np.linalg.norm(self.A, axis=0)
        sizes = np.linalg.norm(self.b) / np.where(lengths > 0, lengths, np.inf)
        start: Floats = np.random.default_rng(seed).standard_normal(len(sizes)) * sizes
        return start

    # Plain descent

    def forecast(self, start: ArrayLike | None = None) -> PlainForecast:
        return PlainForecast(self, self.checked_start(start))

    @property
    def alpha_limit(self) -> float:
        """2/λmax. Descent converges for every α below it, and for none from it upwards."""
        return self.forecast().limit

    @property
    def default_alpha(self) -> float:
        return Plain().default_alpha(self, self.checked_start(None))

    def iterations_needed(
        self, alphas: Sequence[float], start: ArrayLike | None = None
    ) -> list[int | None]:
        """Count the iterations that plain descent needs, without taking them.

        Parameters
        ----------
        alphas : sequence of float
            The learning rates.
        start : array of shape (n + 1,), optional
            The scaled θ to start from; by default zeros.

        Returns
        -------
        list of int or None
            The exact count for each α. It is None if the run diverges or needs more than 1e15.
        """
        return self.forecast(start).needed(alphas)

    def descend(
        self,
        alpha: float | None = None,
        iterations: int | None = None,
        *,
        start: ArrayLike | None = None,
        epsilon: float | None = None,
        method: Method | None = None,
    ) -> Run:
        """Run batch descent.

        A run whose J blows up ends there.

        Parameters
        ----------
        alpha : float, optional
            The learning rate; by default one that suits the problem.
        iterations : int, optional
            Take exactly this many steps; by default, run until converged.
        start : array of shape (n + 1,), optional
            The scaled θ to start from; by default zeros.
        epsilon : float, optional
            Stop at the first step in which J falls by less than this.
        method : Method, optional
            `Momentum` or `Adam`; by default plain descent.

        Returns
        -------
        Run
            The history of θ and J, and the verdict.
        """
        return descend(self, method or Plain(), alpha, Stop(iterations, epsilon), start)
