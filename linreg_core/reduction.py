"""The one pass over the rows. What it keeps is all that batch descent will ever see."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_core.arrays import Floats, Ints, Mask, as_matrix, as_vector
from linreg_core.caches import once
from linreg_core.errors import DataError

BLOCK_ROWS = 4096
# J squares the data and a diverging run multiplies it; within these bounds both stay finite.
LARGEST = 1e100
SMALLEST_RANGE = 1e-100


@dataclass(frozen=True, eq=False)
class Reduction:
    """m rows of n features and a target, as the triangle R of the QR of [1, X − o, y − o].

    For any w, ‖Rw‖ equals the norm of those m rows times w, so R gives J and its gradient exactly.
    The origin o is any point near the mean; subtracting it keeps large offsets from costing digits.
    Each vector here has one entry per feature and then one for the target.

    A row with a weight is multiplied by its root, so J = Σw(h − y)² / 2m. Means and deviations are
    then weighted too.
    """

    m: int
    factor: Floats
    origin: Floats
    minimum: Floats
    maximum: Floats
    names: tuple[str, ...]
    mass: float  # the sum of the weights

    @classmethod
    def from_data(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        names: Sequence[str] | None = None,
        *,
        weights: ArrayLike | None = None,
        is_rough: bool = False,
    ) -> "Reduction":
        """`names`, of the features and then the target, are used in messages.

        A rough reduction comes from XᵀX. It is several times faster, and has digits enough for a
        fit with a penalty on every column, or for the estimates of one that `is_tame`.
        """
        X = as_matrix(X)
        m, n = X.shape
        y = as_vector(y, m, "y")
        names = tuple(names or (*(f"x{j}" for j in range(1, n + 1)), "y"))
        if len(names) != n + 1:
            raise DataError("Give one name for each feature, and then one for the target.")
        if m == 0:
            raise DataError("There are no rows to fit.")
        w = None if weights is None else as_vector(weights, m, "weights")
        if w is not None and not (0 <= w.min() <= w.max() < LARGEST and w.any()):
            raise DataError("Weights must be numbers from 0 up, and not all 0.")

        stride = max(1, m // max(1024, 8 * n))
        sample = np.column_stack([X[::stride], y[::stride]])
        low, high = sample.min(axis=0), sample.max(axis=0)
        _check_finite(low, high, names)
        origin = np.clip(sample.mean(axis=0), low, high)  # exact for a constant column

        def blocks() -> Iterator[Floats]:
            """[1, X − o, y − o] transposed, a block at a time, in one reused buffer."""
            buffer = np.ones((n + 2, min(m, BLOCK_ROWS)))
            for first in range(0, m, BLOCK_ROWS):
                block = buffer[:, : min(BLOCK_ROWS, m - first)]
                block[1:-1] = X[first : first + BLOCK_ROWS].T
                block[-1] = y[first : first + BLOCK_ROWS]
                np.minimum(low, block[1:].min(axis=1), out=low)
                np.maximum(high, block[1:].max(axis=1), out=high)
                _check_finite(low, high, names)
                block[1:] -= origin[:, None]
                if w is not None:
                    block[0] = np.sqrt(w[first : first + BLOCK_ROWS])
                    block[1:] *= block[0]
                yield block

        factor = None
        if is_rough:
            factor = _root(sum((block @ block.T for block in blocks()), np.zeros((n + 2, n + 2))))
        elif m > 8 * len(sample):
            factor = _by_whitening(blocks(), sample - origin)
        if factor is None:
            factor = _by_householder(blocks())
        return cls(m, factor, origin, low, high, names, m if w is None else float(w.sum()))

    @classmethod
    def from_blocks(
        cls,
        blocks: Iterable[tuple[ArrayLike, ...]],
        names: Sequence[str] | None = None,
        *,
        is_rough: bool = False,
    ) -> "Reduction":
        """Reduce (X, y) or (X, y, weights) one block at a time, so that memory does not grow."""
        total = None
        for X, y, *w in blocks:
            if np.size(y):
                part = cls.from_data(X, y, names, weights=w[0] if w else None, is_rough=is_rough)
                total = part if total is None else total.merge(part)
        if total is None:
            raise DataError("There are no rows to fit.")
        return total

    @classmethod
    def from_gram(
        cls, m: int, centred: Floats, figures: Floats, names: Sequence[str]
    ) -> "Reduction":
        """Make a rough reduction from the cross-products of the centred columns, y's last.

        `figures` has three rows: each column's mean, its minimum and its maximum.
        """
        mean, low, high = figures
        _check_finite(low, high, tuple(names))
        factor = np.zeros((len(mean) + 1,) * 2)
        factor[0, 0], factor[1:, 1:] = (
            np.sqrt(m),
            _root(centred, centred.diagonal() + (low == high)),
        )
        return cls(m, factor, mean, low, high, tuple(names), m)

    @classmethod
    def from_groups(
        cls,
        groups: Ints,
        shared: Floats,
        own: Floats,
        y: Floats,
        is_shared: Mask,
        names: Sequence[str],
    ) -> "Reduction":
        """Reduce the rows quickly, for an X whose columns `is_shared` are the same within each
        group of rows.

        `shared` has a row for each group, and `own` the other columns of every row. The rows are
        each group's mean, counted as often as it has rows, plus their deviations from it.
        """
        is_own, sizes = np.append(~is_shared, True), np.bincount(groups)
        columns = [*own.T, y]
        means, (low, high) = np.empty((len(sizes), len(is_own))), np.empty((2, len(is_own)))
        low[is_own], high[is_own] = [c.min() for c in columns], [c.max() for c in columns]
        low[~is_own], high[~is_own] = shared.min(axis=0), shared.max(axis=0)
        _check_finite(low, high, tuple(names))
        means[:, ~is_own], deviations = shared, np.empty((len(columns), len(y)))
        for j, column, out in zip(np.flatnonzero(is_own), columns, deviations, strict=True):
            means[:, j] = low[j] + np.bincount(groups, np.subtract(column, low[j], out=out)) / sizes
            np.subtract(column, means[:, j].take(groups), out=out)
        origin = np.clip(sizes @ means / len(y), low, high)
        between = np.column_stack([np.ones(len(sizes)), means - origin]) * np.sqrt(sizes)[:, None]
        within = np.zeros((len(columns), len(is_own) + 1))
        within[:, 1:][:, is_own] = cls.from_data(deviations[:-1].T, deviations[-1]).factor[1:, 1:]
        factor = triangle(np.vstack([between, within]))
        return cls(len(y), factor, origin, low, high, tuple(names), len(y))

    def merge(self, other: "Reduction") -> "Reduction":
        """The reduction of both sets of rows together."""
        if other.names != self.names:
            raise DataError("Only reductions of the same columns can be merged.")
        m = self.m + other.m
        origin = self.origin + (other.origin - self.origin) * (other.m / m)
        return Reduction(
            m,
            triangle(np.vstack([self.about(origin), other.about(origin)])),
            origin,
            np.minimum(self.minimum, other.minimum),
            np.maximum(self.maximum, other.maximum),
            self.names,
            self.mass + other.mass,
        )

    def without(self, some: "Reduction") -> "Reduction":
        """A rough reduction of the other rows. The minima and maxima stay those of them all."""
        theirs, whole = some.about(self.origin), self.factor.T @ self.factor
        factor = _root(whole - theirs.T @ theirs, 100 * whole.diagonal())  # more than `some` took
        return replace(self, m=self.m - some.m, factor=factor, mass=self.mass - some.mass)

    def about(self, origin: Floats) -> Floats:
        """The factor as it would be with another origin. Only its first row changes."""
        factor = self.factor.copy()
        factor[0, 1:] += factor[0, 0] * (self.origin - origin)
        return factor

    def cost(self, theta: Floats) -> Floats:
        """J on these rows, in the data's own units, for θ or for each row of a history of θ."""
        weights = np.concatenate([theta, -np.ones((*theta.shape[:-1], 1))], axis=-1)
        weights[..., 0] += weights[..., 1:] @ self.origin
        costs: Floats = np.square(weights @ self.factor.T).sum(axis=-1) / (2 * self.m)
        return costs

    def check_fittable(self) -> None:
        """Refuse data on which J or the verdict would mean nothing."""
        if self.m == 1:
            raise DataError("There is only one usable row, and a fit needs at least two.")
        if self.constant[-1]:
            raise DataError(
                "The target “{name}” is {value:.10g} in every row, so there is nothing to predict.",
                name=self.names[-1],
                value=self.minimum[-1],
            )
        for name, spread in zip(self.names, self.maximum - self.minimum, strict=True):
            if 0 < spread < SMALLEST_RANGE:
                raise DataError(
                    "“{name}” varies by only {spread:.2g}, which is too little to square. "
                    "Give it in smaller units.",
                    name=name,
                    spread=spread,
                )

    @property
    def n(self) -> int:
        return len(self.origin) - 1

    @once
    def constant(self) -> np.ndarray:
        """Decided by max == min: a column of 0.7 has a standard deviation of 1e-16, not 0."""
        return np.asarray(self.maximum == self.minimum)

    @property
    def is_tame(self) -> bool:
        """No feature is nearly fixed by earlier ones, as the powers of a latitude are."""
        features = self.factor[1:-1, 1:-1]
        is_own = np.abs(features.diagonal()) > 1e-3 * np.linalg.norm(features, axis=0)
        return bool((is_own & ~self.constant[:-1]).all())

    @once
    def mean(self) -> Floats:
        mean: Floats = self.origin + self.factor[0, 1:] / self.factor[0, 0]
        return mean

    @once
    def deviation(self) -> Floats:
        """Standard deviations, over m."""
        deviation: Floats = np.linalg.norm(self.factor[1:, 1:], axis=0) / np.sqrt(self.mass)
        return np.where(self.constant, 0.0, deviation)

    @once
    def correlation(self) -> Floats:
        """Pearson's r between every two columns; 0 where one is constant."""
        unit = self.factor[1:, 1:] / np.where(self.deviation > 0, self.deviation, 1.0)
        return unit.T @ unit / self.mass


def _root(gram: Floats, sizes: Floats | None = None) -> Floats:
    """Cholesky's, with a little more on the diagonal than rounding can have taken off it."""
    sizes = gram.diagonal() if sizes is None else sizes
    return np.asarray(np.linalg.cholesky(gram + np.diag(1e-11 * sizes + 1e-250)).T, dtype=float)


def _by_householder(blocks: Iterator[Floats]) -> Floats:
    """Right for any data."""
    factor = triangle(next(blocks).T)
    for block in blocks:
        factor = triangle(np.hstack([factor.T, block]).T)
    return factor


def _by_whitening(blocks: Iterator[Floats], sample: Floats) -> Floats | None:
    """Several times faster, as it is all matrix products; None where it would lose digits.

    A sample's factor S nearly is the answer, so the columns of W = [1, X, y]·S⁻¹ are nearly
    orthonormal. WᵀW then squares no condition number worth the name, and R = chol(WᵀW)·S.
    """
    guess = triangle(np.column_stack([np.ones(len(sample)), sample]))
    if not _is_well_conditioned(guess, 1e3):
        return None
    whiten, gram = np.linalg.inv(guess).T, np.zeros_like(guess)
    buffer = np.empty((len(guess), BLOCK_ROWS))
    with np.errstate(all="ignore"):
        for block in blocks:
            whitened = np.matmul(whiten, block, out=buffer[:, : block.shape[1]])
            gram += whitened @ whitened.T
    if not (
        np.isfinite(gram).all() and np.linalg.cond(gram) < 1e3
    ):  # the sample was unlike the rest
        return None
    return np.linalg.cholesky(gram).T @ guess


def _is_well_conditioned(matrix: Floats, limit: float) -> bool:
    with np.errstate(all="ignore"):
        balanced = matrix / np.abs(matrix).max(axis=0)
    return bool(np.isfinite(balanced).all() and np.linalg.cond(balanced) < limit)


def triangle(matrix: Floats) -> Floats:
    """The R of a QR, padded with zero rows to be square."""
    factor = np.asarray(np.linalg.qr(matrix, mode="r"))
    missing = matrix.shape[1] - len(factor)
    return np.pad(factor, ((0, missing), (0, 0))) if missing else factor


def inverse_of(factor: Floats) -> Floats:
    """Invert an upper triangular matrix by halves.

    numpy's own inverse does not know of the zeros.
    """
    if (half := len(factor) // 2) < 32:
        return np.asarray(np.linalg.inv(factor), dtype=float)
    inverse = np.zeros(factor.shape)
    inverse[:half, :half] = first = inverse_of(factor[:half, :half])
    inverse[half:, half:] = second = inverse_of(factor[half:, half:])
    inverse[:half, half:] = -first @ factor[:half, half:] @ second
    return inverse


def _check_finite(low: Floats, high: Floats, names: tuple[str, ...]) -> None:
    size = np.maximum(-low, high)
    if size.max() <= LARGEST:
        return
    column = int(np.argmin(size <= LARGEST))
    if np.isnan(size[column]):
        raise DataError("“{name}” has missing values.", name=names[column])
    raise DataError(
        "“{name}” has values beyond {largest:g}, which are too large to square. "
        "Give it in larger units.",
        name=names[column],
        largest=LARGEST,
    )
