"""Contours of J over two parameters, the others held at the minimum. They are exact ellipses."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.problem import Problem


@dataclass(frozen=True, eq=False)
class Slice:
    """The plane through the minimum in which only the parameters `pair` vary."""

    problem: Problem
    pair: tuple[int, int]
    sigma: Floats  # J − J* = ½Σ(σ·distance)², with distances along the rows of `axes`
    axes: Floats

    @classmethod
    def through_minimum(cls, problem: Problem, pair: tuple[int, int]) -> "Slice":
        columns = np.vstack([problem.A[:, pair], np.zeros((1, 2))])
        _, sigma, axes = np.linalg.svd(columns, full_matrices=False)
        sigma[0] = sigma[0] or 1.0
        return cls(problem, pair, np.maximum(sigma, sigma[0] * 1e-150), axes)

    @property
    def centre(self) -> Floats:
        return self.problem.best_theta[list(self.pair)]

    @property
    def elongation(self) -> float | None:
        """How many times longer than wide each contour is; None if the valley has no end."""
        ratio = float(self.sigma[0] / self.sigma[1])
        return ratio if ratio < 1e14 else None

    def theta_at(self, point: tuple[float, float]) -> Floats:
        theta = self.problem.best_theta.copy()
        theta[list(self.pair)] = point
        return theta

    def contours(self, radius: float, count: int = 10) -> list[tuple[float, Floats]]:
        """(J, points) for ellipses that fill a view reaching `radius` from the centre."""
        narrowest = 0.12 / min(self.elongation or 1e3, 1e3)
        angles = np.linspace(0, 2 * np.pi, 121)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        rings = []
        for width in radius * np.geomspace(narrowest, 1.5, count):
            length = min(width * (self.elongation or np.inf), 300 * radius)  # far out of view
            level = self.problem.best_cost + min(float(self.sigma[0] * width), 1e150) ** 2 / 2
            rings.append((level, self.centre + circle * [width, length] @ self.axes))
        return rings
