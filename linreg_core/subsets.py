"""Held-out estimates for any subset of a matrix's columns, from one product for each fold."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from linreg_core.arrays import Floats, Ints

_LEAST_RIDGE = 1e-7  # enough to solve dependent columns, too little to change a fit


class Subsets:
    """For choosing among models, which needs few digits, so XᵀX is good enough here.

    The columns should be of about unit size.
    """

    def __init__(self, blocks: Sequence[Floats], folds: list[Ints]) -> None:
        """The matrix is the blocks side by side."""
        self._folds, self._m = folds, len(blocks[0])
        ends = np.cumsum([1, *(block.shape[1] for block in blocks)])
        self._parts = [np.ones((ends[-1], len(rows))) for rows in folds]
        for block, (first, stop) in zip(blocks, pairwise(ends), strict=True):
            mean = block.mean(axis=0)
            for part, rows in zip(self._parts, folds, strict=True):
                np.subtract(block.T[:, rows], mean[:, None], out=part[first:stop])
        grams = np.array([part @ part.T for part in self._parts])
        self._grams = grams.sum(axis=0) - grams  # of each fold's training rows

    def moments(self, y: Floats) -> Floats:
        """Xᵀy on each fold's training rows."""
        own = np.array(
            [part @ y[rows] for part, rows in zip(self._parts, self._folds, strict=True)]
        )
        moments: Floats = own.sum(axis=0) - own
        return moments

    def estimates(self, columns: Ints, moments: Floats) -> Floats:
        """Each row's, from the fit that did not see it."""
        used = np.append(0, columns + 1).astype(np.int64)
        grams = self._grams.take(used, axis=1).take(used, axis=2)
        grams[:, range(1, len(used)), range(1, len(used))] += _LEAST_RIDGE
        thetas = np.zeros_like(moments)
        thetas[:, used] = np.linalg.solve(grams, moments[:, used, None])[..., 0]
        estimates = np.empty(self._m)
        for rows, part, theta in zip(self._folds, self._parts, thetas, strict=True):
            estimates[rows] = theta @ part
        return estimates


def gain(before: Floats, after: Floats) -> tuple[float, float]:
    """The share of the mean error that went, and how many standard errors that is, row by row."""
    saved = before - after
    noise = float(saved.std()) / np.sqrt(len(saved))
    return float(saved.mean() / (before.mean() or 1)), float(saved.mean() / noise) if noise else 0.0
