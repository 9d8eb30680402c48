import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core import MODES, DataError, Problem, inference, radial
from linreg_core.support import Support
from tests.core import literal

X, y = literal.houses()
FREE = np.diag([0.0, 1, 1, 1])


def minimum(rows, targets, ridge):
    return np.linalg.solve(
        rows.T @ rows + ridge * FREE[: rows.shape[1], : rows.shape[1]], rows.T @ targets
    )


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("ridge", [0.01, 7, 1e6])
def test_ridge_is_the_courses(mode, ridge):
    problem, (rows, _) = (
        Problem.from_data(X, y).with_ridge(ridge).with_scaling(mode),
        literal.prepared(X, y, mode),
    )
    alpha, theta = problem.default_alpha, np.zeros(4)
    for _ in range(30):
        theta = theta - alpha * (rows.T @ (rows @ theta - y) + ridge * FREE @ theta) / 40
    run, errors = problem.descend(iterations=30), rows @ theta - y
    assert_allclose(run.theta, theta, rtol=1e-8)
    assert run.cost == pytest.approx((errors @ errors + ridge * theta[1:] @ theta[1:]) / 80)
    assert problem.rmse_at(theta) == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert_allclose(problem.best_theta, minimum(rows, y, ridge), rtol=1e-7)
    path = inference.ridge_path(problem.data, problem.scaling.scale, np.array([ridge]))
    assert_allclose(path[0], problem.exact.theta, rtol=1e-7)


def test_ridge_settles_dependent_columns():
    twice = np.column_stack([X[:, :2], X[:, 0]])
    problem = Problem.from_data(twice, y).with_ridge(2)
    assert_allclose(problem.best_theta, minimum(literal.prepared(twice, y, "zscore")[0], y, 2))


def test_a_negative_penalty_is_refused():
    with pytest.raises(DataError, match="λ must be"):
        Problem.from_data(X, y).with_ridge(-1)


def test_leverage_includes_the_penalty():
    rows = literal.prepared(X, y, "minmax")[0]
    expected = np.diag(rows @ np.linalg.inv(rows.T @ rows + 3 * FREE) @ rows.T)
    support = Support.learn(Problem.from_data(X, y, "minmax").with_ridge(3))
    assert_allclose(support.leverage(X), expected, rtol=1e-6)


def test_standard_errors_equal_statsmodels():
    api = pytest.importorskip("statsmodels.api")
    expected = api.OLS(y, api.add_constant(X)).fit().bse
    assert_allclose(inference.standard_errors(Problem.from_data(X, y, "mean", True)), expected)


def test_radial_basis_functions_sum_to_one_near_and_far():
    points = np.random.default_rng(0).random((200, 2))
    at, asked = radial.centres(points, 12), np.vstack([points, [1e6, 0]])
    radial.heights(at, radial.widths(at), asked, heights := np.empty((len(at), 201)))
    assert_allclose(heights.sum(axis=0), 1)
    assert (np.linalg.norm(at[heights[:, :200].argmax(axis=0)] - points, axis=1) < 0.35).all()
