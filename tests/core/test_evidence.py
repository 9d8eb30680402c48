"""Row weights, a penalty for each column, and the marginal likelihood."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core import MODES, DataError, Problem, Reduction, evidence, inference
from linreg_core.evidence import Evidence

RNG = np.random.default_rng(0)
GROUPS = np.repeat([0, 1, 2], [3, 70, 8])
X = RNG.random((200, len(GROUPS))) * RNG.uniform(0.1, 50, len(GROUPS))
SIZES = np.array([3, 0.3, 0])[GROUPS] / np.ptp(X, axis=0)
Y = 40 + X @ (RNG.normal(size=len(GROUPS)) * SIZES) + RNG.normal(0, 0.3, 200)
W = RNG.uniform(0.1, 3, 200)


@pytest.mark.parametrize("how", ["whole", "blocks", "rough", "without"])
def test_weights_give_weighted_least_squares(how):
    sm, x = pytest.importorskip("statsmodels.api"), X[:, :5]
    wls = sm.WLS(Y, sm.add_constant(x), W).fit()
    data = Reduction.from_data(x, Y, weights=W, is_rough=how == "rough")
    if how == "blocks":
        data = Reduction.from_blocks((x[at], Y[at], W[at]) for at in np.split(np.arange(200), 4))
    if how == "without":
        others = Reduction.from_data(x[:50] + 1, Y[:50])
        data = data.merge(others).without(others)
    problem = Problem.from_reduction(data)
    assert_allclose(problem.exact.theta, wls.params, 1e-6)
    assert_allclose(inference.standard_errors(problem), wls.bse, 1e-6)
    assert problem.best_cost == pytest.approx(wls.ssr / 400)
    assert problem.r_squared(problem.best_cost) == pytest.approx(wls.rsquared, rel=1e-6)


def test_negative_weights_are_refused():
    with pytest.raises(DataError, match="Weights"):
        Reduction.from_data(X, Y, weights=-W)


@pytest.mark.parametrize("mode", MODES)
def test_penalties_give_one_minimum_under_every_scaling_and_descent_is_the_literal_loop(mode):
    x, penalties = X[:, :4], np.array([0.5, 900, 3e4, 7])
    problem = Problem.from_reduction(Reduction.from_data(x, Y, weights=W), mode, False, penalties)
    rows, root = np.column_stack([np.ones(200), x]), np.sqrt(W)
    stacked = np.vstack([rows * root[:, None], np.diag(np.sqrt([0, *penalties]))])
    expected = np.linalg.lstsq(stacked, np.append(Y * root, np.zeros(5)))[0]
    assert_allclose(problem.model(problem.best_theta).theta, expected, 1e-8)
    rows[:, 1:] = problem.scaling.apply(x)
    lambdas, theta = np.append(0, penalties / problem.scaling.scale**2), np.zeros(5)
    for _ in range(30):
        theta -= problem.default_alpha * (rows.T @ (W * (rows @ theta - Y)) + lambdas * theta) / 200
    run = problem.descend(iterations=30)
    assert_allclose(run.theta, theta, 1e-8)
    assert run.cost == pytest.approx((W @ (rows @ theta - Y) ** 2 + lambdas @ theta**2) / 400)


def log_likelihood(logs):
    """Of the 199 contrasts of y, from their full covariance, with σ² at its best; and the prior."""
    contrasts = np.linalg.svd(np.ones((200, 1)))[0][:, 1:].T
    x, y = contrasts @ (X / np.ptp(X, axis=0)), contrasts @ Y
    covariance = np.eye(199) + (x / np.exp(logs)[GROUPS]) @ x.T
    fit = 199 * np.log(y @ np.linalg.solve(covariance, y)) + np.linalg.slogdet(covariance)[1]
    return (evidence.PRIOR * (logs - np.exp(logs)).sum() - fit) / 2


def test_the_penalties_maximise_the_marginal_likelihood():
    optimize, data = pytest.importorskip("scipy.optimize"), Reduction.from_data(X, Y)
    best = optimize.minimize(lambda logs: -log_likelihood(logs), np.zeros(3))
    assert_allclose(Evidence.maximise(data, GROUPS, rounds=300).lambdas, np.exp(best.x), 0.01)
    usual = Evidence.maximise(data, GROUPS).lambdas
    assert log_likelihood(np.log(usual)) > -best.fun - 0.1
    assert usual[0] * 10 < usual[1] < usual[2] / 10


def test_a_group_that_is_left_out_is_as_if_absent():
    kept = GROUPS < 2
    found = Evidence.maximise(Reduction.from_data(X, Y), np.where(kept, GROUPS, -1)).model
    expected = Evidence.maximise(Reduction.from_data(X[:, kept], Y), GROUPS[kept]).model
    assert_allclose(found.theta, np.append(expected.theta, np.zeros(8)), 1e-8)
