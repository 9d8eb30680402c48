"""Radial basis functions on a plane, with which a linear model can learn what a place is worth."""

import numpy as np

from linreg_core.arrays import Floats

MOST_POINTS = 5_000
ROUNDS = 6


def centres(points: Floats, count: int) -> Floats:
    """Place the centres by k-means, so that they crowd where the points do.

    Each is the mean of two or more.
    """
    rng = np.random.default_rng(0)
    points = points[rng.permutation(len(points))[:MOST_POINTS]]
    first = np.sort(np.unique(points, axis=0, return_index=True)[1])
    found = points[first[:count]]
    for _ in range(ROUNDS):
        nearest = _squared_distances(found, points).argmin(axis=0)
        sizes = np.bincount(nearest)
        sums = np.column_stack([np.bincount(nearest, axis) for axis in points.T])
        kept = sizes >= min(2, sizes.max())
        found = sums[kept] / sizes[kept, None]
    return found


def widths(at: Floats) -> Floats:
    """Give each function a width that reaches about as far as its neighbours."""
    distances = np.sqrt(np.sort(_squared_distances(at, at), axis=0)[1:4])
    return np.maximum(0.6 * distances.mean(axis=0), 1e-9) if len(at) > 1 else np.ones(1)


def heights(at: Floats, reach: Floats, points: Floats, out: Floats) -> None:
    """A row of `out` for each centre. They sum to one at every point, however far away."""
    np.multiply(_squared_distances(at, points), -0.5 / reach[:, None] ** 2, out=out)
    out -= out.max(axis=0)
    np.exp(np.maximum(out, -40, out=out), out=out)
    out /= out.sum(axis=0)


def _squared_distances(at: Floats, points: Floats) -> Floats:
    at, points = at - at[0], points - at[0]
    left = np.column_stack([-2 * at, np.square(at).sum(axis=1), np.ones(len(at))])
    right = np.vstack([points.T, np.ones(len(points)), np.square(points).sum(axis=1)])
    distances: Floats = left @ right
    return np.maximum(distances, 0, out=distances)
