"""Momentum and Adam against literal loops on the rows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_core import Adam, DataError, Momentum, Problem, rates
from linreg_core.best_settings import best_alpha, best_momentum


def houses(seed=0, overlap=0.9):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, 3))
    X[:, 1] = overlap * X[:, 0] + (1 - overlap) * X[:, 1]
    y = X @ [3, -2, 1] + 5 + rng.normal(size=30)
    return np.column_stack([np.ones(30), X]), y, Problem.from_data(X, y, "none")


def momentum_loop(X, y, alpha, beta, iterations):
    theta, v, thetas = np.zeros(4), np.zeros(4), []
    for _ in range(iterations + 1):
        thetas.append(theta)
        v = beta * v + X.T @ (X @ theta - y) / len(y)
        theta = theta - alpha * v
    thetas = np.array(thetas)
    gaps = (thetas - np.linalg.lstsq(X, y)[0]) @ X.T
    return thetas, np.mean(gaps**2, axis=1) / 2


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 99), st.sampled_from([0, 0.01, 0.25, 0.9, 0.97]), st.floats(0.02, 0.995))
def test_the_closed_form_is_the_loop_and_converged_means_staying(seed, beta, share):
    X, y, problem = houses(seed, overlap=0.6)
    alpha = share * 2 * (1 + beta) / np.linalg.eigvalsh(X.T @ X / 30)[-1]
    forecast = Momentum(beta).forecast(problem, np.zeros(4))
    (needed,) = forecast.needed([alpha])
    thetas, excess = momentum_loop(X, y, alpha, beta, needed + 500)
    found, moves = forecast.states(alpha, np.arange(len(thetas) - 1))
    assert_allclose(found, thetas[:-1], atol=1e-8)
    assert_allclose(moves, -np.diff(thetas, axis=0), atol=1e-8)
    assert needed == np.flatnonzero(excess > problem.tolerance)[-1] + 1
    assert forecast.limit == pytest.approx(alpha / share)


@pytest.mark.parametrize("rate", [0.25, 2.25, 1e-13])
def test_at_a_double_root_and_at_a_crawl(rate):
    X, y, problem = houses()
    alpha = rate / problem.spectrum.curvatures[0]
    found, _ = Momentum(0.25).forecast(problem, np.zeros(4)).states(alpha, np.arange(60))
    assert_allclose(found, momentum_loop(X, y, alpha, 0.25, 59)[0], rtol=1e-7, atol=1e-30)


def test_momentum_ends_where_the_loop_first_meets_the_rule():
    X, y, problem = houses()
    limit = 3.8 / problem.spectrum.curvatures[0]
    for alpha in (limit / 5, limit / 5000):
        falls = -np.diff(momentum_loop(X, y, alpha, 0.9, 9000)[1])
        run = problem.descend(alpha, epsilon=1e-4, method=Momentum())
        assert run.iterations == np.argmax(falls < 1e-4) + 1
    run = problem.descend(limit * 1.01, method=Momentum())
    excess = momentum_loop(X, y, limit * 1.01, 0.9, run.iterations)[1]
    assert (run.status, run.excess[-1]) == ("diverged", pytest.approx(excess[-1]))
    assert run.costs[-2] < 1e6 * run.costs[0] < run.costs[-1]


def test_adam_is_the_loop_and_its_own_alpha_converges():
    X, y, problem = houses()
    theta, mean, square = np.zeros((3, 4))
    for k in range(1, 51):
        gradient = X.T @ (X @ theta - y) / 30
        mean, square = 0.8 * mean + 0.2 * gradient, 0.999 * square + 0.001 * gradient**2
        theta = theta - 0.1 * mean / (1 - 0.8**k) / (np.sqrt(square / (1 - 0.999**k)) + 1e-8)
    assert_allclose(problem.descend(0.1, 50, method=Adam(0.8)).theta, theta)
    for unit in (1e-3, 1e6):
        assert Problem.from_data(X[:, 1:], y * unit).descend(method=Adam()).status == "converged"


def test_adam_has_converged_only_once_it_stays():
    problem = houses()[2]
    count = problem.descend(method=Adam()).iterations
    excess = problem.descend(iterations=count + 50, method=Adam()).excess
    assert excess[count - 1] > problem.tolerance >= excess[count:].max()


def test_the_best_momentum_needs_about_the_root_of_the_plain_count():
    X, y, problem = houses(overlap=0.99)
    method, rate = best_momentum(problem, np.zeros(4))
    excess = momentum_loop(X, y, rate.alpha, method.beta, 2 * rate.iterations)[1]
    assert rate.iterations == np.flatnonzero(excess > problem.tolerance)[-1] + 1
    assert rate.iterations < 6 * rates.fastest(problem.forecast()).iterations ** 0.5


def test_adams_best_rung_beats_its_neighbours():
    problem = houses()[2]
    best = best_alpha(problem, Adam(), np.zeros(4))
    low, own, high = (problem.descend(best * k, method=Adam()).iterations for k in (0.1, 1, 10))
    assert own <= min(low, high)


@pytest.mark.parametrize("beta", [-0.1, 1, np.nan])
def test_beta_is_checked(beta):
    with pytest.raises(DataError, match="β must be"):
        Momentum(beta)
