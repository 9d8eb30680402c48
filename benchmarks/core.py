"""Descent from raw arrays, beside the loops that students write and beside scikit-learn."""

from collections.abc import Iterator

import numpy as np
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import Line, houses, seconds, timed
from linreg_core import Problem, Run
from linreg_core.arrays import Floats
from tests.core import literal

RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)  # all stable here, so that none ends early
ITERATIONS, STEPS_TIMED = 1_500, 20


def compare_rates(X: Floats, y: Floats) -> list[Run]:
    problem = Problem.from_data(X, y)
    return [problem.descend(alpha, ITERATIONS) for alpha in RATES]


def numpy_loop(rows: Floats, y: Floats, alpha: float, iterations: int) -> Floats:
    theta, costs = np.zeros(rows.shape[1]), []
    for _ in range(iterations):
        errors = rows @ theta - y
        costs.append(errors @ errors / (2 * len(y)))
        theta = theta - alpha * (rows.T @ errors) / len(y)
    return theta


def measure() -> Iterator[Line]:
    X, y = houses(1_000_000)
    rows = np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)])
    runs, exact = compare_rates(X, y), LinearRegression().fit(X, y)
    assert all(run.iterations == ITERATIONS for run in runs)
    assert_allclose(runs[4].thetas[STEPS_TIMED], numpy_loop(rows, y, RATES[4], STEPS_TIMED), 1e-9)
    assert_allclose(Problem.from_data(X, y).model(runs[5].theta).coefficients, exact.coef_, 1e-7)

    ours, loop, direct, floor = timed(
        lambda: compare_rates(X, y),
        lambda: numpy_loop(rows, y, RATES[4], STEPS_TIMED),
        lambda: LinearRegression().fit(X, y),
        lambda: X.T @ X,
    )
    loop *= len(RATES) * ITERATIONS / STEPS_TIMED
    work, same = "7 rates × 1,500 iterations on 1,000,000 × 20", "the same"
    extrapolated = f"a numpy loop: {seconds(loop)}, extrapolated from {STEPS_TIMED} steps"
    yield Line(work, seconds(ours), extrapolated, loop / ours, at_least=1500)
    yield Line(
        same,
        seconds(ours),
        f"one `LinearRegression.fit`: {seconds(direct)}",
        direct / ours,
        at_least=3,
    )

    sgd = make_pipeline(StandardScaler(), SGDRegressor(random_state=0))
    (stochastic,) = timed(lambda: sgd.fit(X, y), rounds=1)
    above = np.mean((sgd.predict(X) - y) ** 2) / 2 / runs[0].best_cost - 1
    beside = f"one `SGDRegressor.fit`: {seconds(stochastic)}, ending {above:.1%} above J*"
    yield Line(same, seconds(ours), beside, stochastic / ours)
    yield Line(same, seconds(ours), f"`X.T @ X` alone, the floor: {seconds(floor)}", floor / ours)

    X, y = houses(47, 2)
    prepared = literal.prepared(X, y, "zscore")
    assert_allclose(
        Problem.from_data(X, y).descend(0.01, 10_000).costs,
        literal.descend(*prepared, 0.01, 10_000)[1],
    )
    ours, loop = timed(
        lambda: Problem.from_data(X, y).descend(0.01, 10_000),
        lambda: literal.descend(*prepared, 0.01, 10_000),
    )
    beside = f"a Python loop over the rows: {seconds(loop)}"
    yield Line("47 rows × 10,000 iterations", seconds(ours), beside, loop / ours, at_least=50)
