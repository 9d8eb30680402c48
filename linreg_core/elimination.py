"""Backward elimination: which groups of columns are worth their parameters.

Let S be the inverse of XᵀX. Dropping a group g raises the residual sum of squares by
θ_gᵀ (S_gg)⁻¹ θ_g. A group stays if that rise, over σ², is at least 2·df + ln m, where df is the
number of directions that only this group provides. That is Akaike's price for its parameters, plus
a price for luck. The luckiest of p useless columns gains about 2·ln p, so that replaces ln m where
it is larger.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from linreg_core.arrays import Floats, Ints

Key = TypeVar("Key", bound=Hashable)
# Added to the diagonal of correlations. It makes dependent columns invertible, and changes no fit.
RIDGE = 1e-9
# The variance inflation from which other columns all but provide a direction. Its coefficient would
# rest on a few rows, and descent would crawl along it.
DEPENDENT = 1_000


@dataclass(frozen=True)
class Selection(Generic[Key]):
    kept: list[Key]
    redundant: list[Key]  # dropped when the others provided all that they did
    criterion: float  # m·ln σ² + the price of the groups kept; lower is better


def centred_gram(
    numbers: Floats, at: Ints, categories: Sequence[tuple[Ints, Ints]], weights: Floats
) -> Floats:
    """Give the weighted cross-products of centred columns. 0/1 columns are counted, never made.

    Parameters
    ----------
    numbers : A row for each column of numbers.
    at : The position of each of those in the result.
    categories : For each, the positions of its 0/1 columns; and which of them is 1 in each house,
        with −1 for none.
    weights : One for each house.
    """
    size, mass = len(at) + sum(len(own) for own, _ones in categories), weights.sum()
    numbers = numbers - numbers[:, :1]  # which makes a constant column exactly zero
    numbers -= (numbers @ weights / mass)[:, None]
    weighted, gram = numbers * weights, np.zeros((size, size))
    gram[np.ix_(at, at)] = weighted @ numbers.T
    for j, (own, ones) in enumerate(categories):
        sums = np.array([np.bincount(ones + 1, row, len(own) + 1)[1:] for row in weighted])
        gram[np.ix_(at, own)], gram[np.ix_(own, at)] = sums, sums.T
        for other, theirs in categories[: j + 1]:
            shape = len(own) + 1, len(other) + 1
            pairs = (ones + 1) * shape[1] + theirs + 1
            counts = np.bincount(pairs, weights, shape[0] * shape[1]).reshape(shape)
            centred = (counts - np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum()))[
                1:, 1:
            ]
            gram[np.ix_(own, other)], gram[np.ix_(other, own)] = centred, centred.T
    return gram


def eliminate(
    gram: Floats,
    target: int,
    m: float,
    groups: Mapping[Key, Ints],
    required: Collection[Key] = (),
    rivals: Collection[tuple[Key, Key]] = (),
    candidates: int = 1,
) -> Selection[Key]:
    """Drop the group that falls furthest short of its price, until none does.

    Parameters
    ----------
    gram : The cross-products of centred columns, among which is the target.
    target : The target's position in `gram`.
    m : The number of independent rows.
    groups : The positions of each group's columns. Of equals, the later is dropped.
    required : Groups that stay whatever they are worth.
    rivals : Pairs of groups of which at most one may stay.
    candidates : How many of the file's columns are being chosen among.
    """
    luck = np.log(max(m, candidates**2))
    fit = _Fit(gram, target, groups)
    redundant = []
    while fit.groups:
        worths = fit.worths()
        freedom = sum(df for _rise, df in worths.values())
        noise = fit.residual / max(m - 1 - freedom, 1)
        margins = {key: rise / noise - 2 * df - luck for key, (rise, df) in worths.items()}
        doomed = [key for key in margins if margins[key] < 0 and key not in required]
        doomed += [key for pair in rivals if margins.keys() >= set(pair) for key in pair]
        if freedom > (m - 1) / 2:  # σ² would rest on too few rows, and so would θ
            doomed = [key for key in margins if key not in required]
            margins = {key: rise / max(df, 1) / fit.residual for key, (rise, df) in worths.items()}
        if not doomed:
            break
        weakest = min(reversed(doomed), key=lambda key: float(f"{margins[key]:.6g}"))
        if not worths[weakest][1] and gram.diagonal()[groups[weakest]].any():
            redundant.append(weakest)
        fit.drop(weakest)
    price = sum(2 * df + luck for _rise, df in fit.worths().values())
    criterion = m * np.log(fit.residual * gram[target, target] / m) + price
    return Selection(list(fit.groups), redundant, float(criterion))


class _Fit(Generic[Key]):
    """A least-squares fit on columns of unit length, from which groups are dropped in place."""

    def __init__(self, gram: Floats, target: int, groups: Mapping[Key, Ints]) -> None:
        used = np.concatenate([*groups.values(), [target]]).astype(int)
        lengths = np.sqrt(np.maximum(gram.diagonal()[used], 1e-300))
        self._correlations = gram[np.ix_(used, used)] / np.outer(lengths, lengths)
        ends = np.cumsum([0, *map(len, groups.values())])
        self.groups = {key: np.arange(ends[j], ends[j + 1]) for j, key in enumerate(groups)}
        self._solve()

    def _solve(self) -> None:
        at = np.concatenate([[], *self.groups.values()]).astype(int)
        self._inverse = np.zeros((len(self._correlations) - 1,) * 2)
        own = self._correlations[np.ix_(at, at)] + RIDGE * np.eye(len(at))
        solved = np.linalg.solve(
            own, np.column_stack([np.eye(len(at)), self._correlations[at, -1]])
        )
        self._inverse[np.ix_(at, at)] = solved[:, :-1]
        self._theta = np.zeros(len(self._inverse))
        self._theta[at] = solved[:, -1]

    @property
    def residual(self) -> float:
        """The share of the target's variance that is left."""
        return max(float(1 - self._theta @ self._correlations[:-1, -1]), 10 * RIDGE)

    def worths(self) -> dict[Key, tuple[float, int]]:
        """Give each group's rise in the residual if it were dropped, and its df."""
        return {key: self._worth(at) for key, at in self.groups.items()}

    def _worth(self, at: Ints) -> tuple[float, int]:
        span = slice(at[0], at[-1] + 1)
        block, theta = self._inverse[span, span], self._theta[span]
        if block.trace() < DEPENDENT:
            weighed = theta / block[0] if len(at) == 1 else np.linalg.solve(block, theta)
            return float(theta @ weighed), len(at)
        variances, axes = np.linalg.eigh(block)
        is_own = variances < DEPENDENT
        return float((np.square(theta @ axes) / variances)[is_own].sum()), int(is_own.sum())

    def drop(self, key: Key) -> None:
        at = self.groups.pop(key)
        block = self._inverse[np.ix_(at, at)]
        if block.trace() > 1e-3 / RIDGE:  # an update would cancel all the digits
            self._solve()
            return
        shares = np.linalg.solve(block, self._inverse[at])
        self._theta -= self._theta[at] @ shares
        self._inverse -= self._inverse[:, at] @ shares
        self._theta[at] = 0
