"""Backward elimination, against refitting with lstsq at every step."""

import numpy as np
import pytest

from linreg_core.elimination import centred_gram, eliminate


def residual(X, y, groups):
    rows = np.column_stack([np.ones(len(y)), *(X[:, at] for at in groups.values())])
    return np.square(y - rows @ np.linalg.lstsq(rows, y)[0]).sum(), np.linalg.matrix_rank(rows)


def literally(X, y, groups):
    while groups:
        whole, rank = residual(X, y, groups)
        margins = {}
        for key in groups:
            without, less = residual(X, y, {k: at for k, at in groups.items() if k != key})
            rise = (without - whole) / (whole / (len(y) - rank))
            margins[key] = rise - 2 * (rank - less) - np.log(len(y))
        if margins[weakest := min(margins, key=margins.get)] >= 0:
            break
        groups = {key: at for key, at in groups.items() if key != weakest}
    return list(groups)


def selected(X, y, groups, **how):
    centred = np.column_stack([X, y]) - np.append(X.mean(axis=0), y.mean())
    return eliminate(centred.T @ centred, -1, len(y), groups, **how)


@pytest.mark.parametrize("seed", range(20))
def test_it_keeps_the_groups_that_refitting_keeps(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(120, 14)) + rng.normal(size=(120, 1))
    y = X @ (rng.normal(size=14) * rng.choice([0, 0.1, 0.4], 14)) + rng.normal(size=120)
    groups = dict(enumerate(np.split(np.arange(14), [1, 2, 3, 4, 7, 9])))
    assert selected(X, y, groups).kept == literally(X, y, groups)


def test_many_useless_columns_hardly_ever_get_one_in_by_luck():
    lucky = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X, groups = rng.normal(size=(300, 100)), {j: np.array([j]) for j in range(100)}
        kept = selected(X, X[:, 0] + rng.normal(size=300), groups, candidates=100).kept
        assert 0 in kept
        lucky += len(kept) - 1
    assert lucky <= 4  # χ² expects 1.6 at a price of 2 + 2·ln 100, and 11 at 2 + ln 300


def test_a_town_goes_when_its_streets_are_worth_keeping_and_stays_when_they_are_not():
    rng = np.random.default_rng(0)
    street = rng.integers(0, 12, 300)
    X = np.column_stack([np.eye(3)[street // 4, 1:], np.eye(12)[street, 1:]])
    groups, noise = {"town": np.arange(2), "street": np.arange(2, 13)}, rng.normal(size=300)
    by_street = selected(X, street + noise, groups)
    assert (by_street.kept, by_street.redundant) == (["street"], ["town"])
    assert selected(X, 3 * (street // 4) + noise, groups).kept == ["town"]


def test_a_required_group_stays_and_one_of_two_rivals_goes():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    groups = {name: np.array([j]) for j, name in enumerate("abc")}
    found = selected(X, X @ [1, 2, 0] + rng.normal(size=200), groups, required="c", rivals=["ab"])
    assert found.kept == ["b", "c"]


def test_counting_gives_the_cross_products_of_the_columns_themselves():
    rng = np.random.default_rng(0)
    numbers, weights = rng.normal(5, 2, (2, 40)), rng.uniform(0.2, 1, 40)
    first, second = rng.integers(-1, 2, 40), rng.integers(-1, 3, 40)
    X = np.column_stack([first[:, None] == [0, 1], numbers.T, second[:, None] == [0, 1, 2]])
    categories = [(np.array([0, 1]), first), (np.array([4, 5, 6]), second)]
    expected = np.cov(X.T, aweights=weights, ddof=0) * weights.sum()
    assert centred_gram(numbers, np.array([2, 3]), categories, weights) == pytest.approx(expected)
