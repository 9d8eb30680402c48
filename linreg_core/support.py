"""Whether the training rows support an estimate: its leverage, xᵀ(XᵀX + Λ)⁻¹x.

That is the estimate's variance in units of one row's noise. At 1 it rests on one row, and above 1
on none, even when each of its values is within its column's range.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.caches import cached
from linreg_core.problem import Problem
from linreg_core.reduction import inverse_of, triangle

UNSUPPORTED = 0.95
ENDLESS = 100  # times the noise of one house, as a standard error
# Added to every curvature, so that breaking an exact dependence by a ten-thousandth of a standard
# deviation has a leverage of 1.
_FLOOR = 1e-8


@dataclass(frozen=True, eq=False)
class Support:
    """The leverage of x is `base` + ‖(x − mean)·whitening‖²."""

    mean: Floats
    whitening: Floats
    base: float

    @classmethod
    def learn(cls, problem: Problem, distinct_rows: int | None = None) -> "Support":
        """Copies of a row add no support, so `distinct_rows` stands in for m."""
        return _learned(problem, distinct_rows or problem.data.m)

    def leverage(self, X: Floats) -> Floats:
        leverage: Floats = self.base + np.square((X - self.mean) @ self.whitening).sum(axis=1)
        return leverage

    def is_endless(self, differences: Floats) -> Mask:
        """Whether other columns rule such a difference out, as a street does another town."""
        return np.asarray(np.linalg.norm(differences @ self.whitening, axis=-1) > ENDLESS)

    def spreads(self, coefficients: Floats, groups: Sequence[Ints]) -> Floats:
        """The standard deviation, over the training rows, of what each group of columns adds."""
        parts = np.zeros((len(coefficients), len(groups)))
        for j, group in enumerate(groups):
            parts[group, j] = coefficients[group]
        spreads: Floats = np.hypot.reduce(np.linalg.solve(self.whitening, parts), axis=0, initial=0)
        return spreads * float(np.sqrt(self.base))

    def blame(self, X: Floats, groups: Sequence[Ints]) -> Mask:
        """Find, for each row, the groups of columns that add the most to its leverage."""
        white = (X - self.mean) @ self.whitening
        bases = (np.linalg.qr(self.whitening[group].T)[0] for group in groups)
        falls = np.column_stack([np.square(white @ basis).sum(axis=1) for basis in bases])
        return np.asarray(falls >= falls.max(axis=1, keepdims=True) / 2)


@cached(2)
def _learned(problem: Problem, m: int) -> Support:
    data = problem.data
    scale = np.where(data.constant, 1.0, data.deviation)[:-1]
    penalty = np.sqrt(problem.lambdas * (problem.scaling.scale / scale) ** 2 + _FLOOR)
    rows = data.factor[1:-1, 1:-1] / scale * np.sqrt(m / data.m)
    inverse = inverse_of(triangle(np.vstack([rows, np.diag(penalty)])))
    return Support(data.mean[:-1], np.triu(inverse) / scale[:, None], 1 / m)
