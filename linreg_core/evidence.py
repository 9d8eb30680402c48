"""A penalty for each group of columns, set by the marginal likelihood of the target.

The θ of a group are taken to be normal about zero, with variance σ²/λ on columns that each span 1.
A group that says nothing gets a large λ, and so all but vanishes.
"""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.model import Model
from linreg_core.reduction import Reduction, inverse_of

START, ROUNDS = 3.0, 6
PRIOR = 0.01  # ln λ has the density (λe^−λ)^(PRIOR/2), which keeps λ off zero and infinity


@dataclass(frozen=True, eq=False)
class Evidence:
    lambdas: Floats  # one for each group
    penalties: Floats  # Λ: one for each column, on its θ in the data's units
    model: Model  # the minimum under them
    freedom: float  # how many free parameters the columns amount to

    @classmethod
    def maximise(
        cls,
        data: Reduction,
        groups: Ints,
        start: Floats | None = None,
        rounds: int = ROUNDS,
        least_spans: Floats | float = 0.0,
    ) -> "Evidence":
        """Maximise the evidence by MacKay's fixed point.

        `groups` numbers each column's group; −1 leaves a column out. A column counts as spanning at
        least its `least_spans`.
        """
        used, spans = np.flatnonzero(groups >= 0), (data.maximum - data.minimum)[:-1]
        spans, groups = np.where(spans > 0, np.maximum(spans, least_spans), 1.0), groups[used]
        X, y = data.factor[1:, 1 + used] / spans[used], data.factor[1:, -1]
        gram, moments = X.T @ X, y @ X
        lambdas = np.full(groups.max() + 1, START) if start is None else start
        for left in range(rounds, -1, -1):
            lower = np.linalg.cholesky(gram + np.diag(lambdas[groups])).astype(float)
            root = inverse_of(lower.T).T  # S = rootᵀroot
            theta = root @ moments @ root
            freedoms = 1 - lambdas[groups] * np.einsum("ij,ij->j", root, root)
            if left:
                spare = max(data.m - 1 - freedoms.sum(), 1)
                noise = max(np.square(y - X @ theta).sum(), 1e-12 * (y @ y), 1e-300) / spare
                free, size = (np.bincount(groups, v, len(lambdas)) for v in (freedoms, theta**2))
                lambdas = (free + PRIOR) / (size / noise + PRIOR)
                lambdas = np.maximum(lambdas, 1e-9 * data.m)  # or rounding would decide θ
        slopes, penalties = np.zeros(data.n), np.full(data.n, np.inf)
        slopes[used], penalties[used] = theta / spans[used], lambdas[groups] * spans[used] ** 2
        model = Model(np.append(data.mean[-1] - slopes @ data.mean[:-1], slopes))
        return cls(lambdas, penalties, model, float(freedoms.sum()))
