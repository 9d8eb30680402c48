"""95% bands for the difference between two estimates."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.problem import Problem
from linreg_core.support import Support

_ALONE = 1e-4  # from a leverage of 1
_LARGE = 2_000_000  # cells
_NORMAL = 1.959964
_FEW = {1: 12.706205, 2: 4.302653, 3: 3.182446}  # where the series is too rough


def student(freedom: int) -> float:
    """The 97.5% point of Student's t, by the Cornish–Fisher series."""
    z = _NORMAL
    series = [
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (z**3 + z) / 4,
        z,
    ]
    return _FEW.get(freedom) or float(np.polyval(series, 1 / freedom))


@dataclass(frozen=True, eq=False)
class Bands:
    """Confidence bands come from HC3 standard errors, which hold however the noise varies between
    houses.

    A penalty adds σ²SΛS for its shrinking, where S = (XᵀX + Λ)⁻¹.
    """

    support: Support
    deviation: float  # of one row about the fit
    noise: Floats  # the covariance of the whitened θ
    reach: float  # in standard errors

    @classmethod
    def learn(
        cls, problem: Problem, support: Support, X: Floats, y: Floats, groups: Ints
    ) -> "Bands | None":
        """X and y may be a sample of the problem's rows. Rows of one group, as copies are, count as
        one. None if no row is to spare."""
        m, distinct = problem.data.m, 1 / support.base / problem.data.m
        which = np.unique(groups, return_inverse=True)[1]
        count = round((which.max() + 1) * m / len(y))
        if (spare := count - len(problem.errors.b)) <= 0:
            return None
        deviation = problem.rmse_at(problem.best_theta) * float(np.sqrt(count / spare))
        # A band needs few digits, and in a large model single precision halves the wait.
        kind = np.float32 if X.size > _LARGE and problem.data.is_tame else np.float64
        sizes = problem.data.deviation[:-1] if kind is np.float32 else np.ones(X.shape[1])
        standard = ((X - support.mean) / sizes).astype(kind, copy=False)
        white = standard @ (support.whitening * sizes[:, None]).astype(kind, copy=False)
        leverage = np.bincount(which, 1 / m + distinct * np.einsum("ij,ij->i", white, white))[which]
        left_out = (y - problem.exact.predict(X)) / np.maximum(1 - leverage, _ALONE)
        # A row that nothing else can predict has no error to go by, so it gets the usual one.
        errors, unit = np.where(1 - leverage > _ALONE, left_out, deviation), deviation or 1.0
        white *= (distinct * errors / unit).astype(kind)[:, None]
        first = np.unique(which, return_index=True)[1]
        later = np.delete(np.arange(len(y)), first)
        np.add.at(white, first[which[later]], white[later])
        white[later] = 0
        penalty = deviation * problem.scaling.scale[:, None] * support.whitening
        noise = (white.T @ white).astype(float) * (unit**2 * m / len(y))
        noise += problem.ridge * penalty.T @ penalty if problem.ridge else 0
        return cls(support, deviation, noise, student(spare))

    @classmethod
    def posterior(cls, support: Support, deviation: float, spare: float) -> "Bands":
        """σ²S, which holds when the evidence has set the penalties."""
        noise = deviation**2 * np.eye(len(support.mean))
        return cls(support, deviation, noise, student(max(int(spare), 1)))

    def margin(self, differences: Floats) -> Floats:
        """Give the band's half-width for a difference between two houses' model columns, or for
        each row of them.
        """
        white = differences @ self.support.whitening
        variance = np.maximum(((white @ self.noise) * white).sum(axis=-1), 0)
        unseen = self.deviation * np.linalg.norm(white, axis=-1)  # where no row has a say
        errors = np.where(self.support.is_endless(differences), unseen, np.sqrt(variance))
        return np.asarray(self.reach * errors)
