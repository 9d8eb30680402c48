import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core import DataError, Problem, cost
from linreg_core.descent import MOST_KEPT, Stop, descend
from linreg_core.methods import Plain
from linreg_core.minibatch import Batches
from tests.core import literal

X, y = literal.houses()
PROBLEM = Problem.from_data(X, y)


def run(size, alpha=None, iterations=None, **dealing):
    batches = Batches(lambda rows: (X[rows], y[rows]), len(y), size, PROBLEM.scaling, **dealing)
    return descend(PROBLEM, Plain(), alpha, Stop(iterations), batches=batches)


def test_a_full_size_batch_is_batch_descent():
    thetas, costs = literal.descend(*literal.prepared(X, y, "zscore"), 0.1, 300)
    assert_allclose(run(len(y), 0.1, 300).thetas, thetas, atol=1e-9)
    assert_allclose(run(len(y), 0.1, 300).costs, costs)
    assert run(len(y), 0.1).iterations == PROBLEM.descend(0.1).iterations


def test_steps_equal_a_literal_loop_over_the_shuffled_rows():
    rng, (rows, _) = np.random.default_rng(3), literal.prepared(X, y, "zscore")
    order, theta = np.concatenate([rng.permutation(40) for _ in range(3)]), np.zeros(4)
    for batch in order[: 7 * 15].reshape(15, 7):
        theta = literal.descend(rows[batch], y[batch], 0.1, 1, theta)[0][-1]
    result = run(7, 0.1, 15, seed=3)
    assert_allclose(result.theta, theta)
    assert result.cost == pytest.approx(cost(theta, rows[:, 1:], y))


def test_j_goes_up_and_down_and_a_smaller_alpha_calms_it():
    rough, calm = (run(4, alpha, 1000) for alpha in (0.2, 0.02))
    assert (np.diff(rough.costs) > 0).sum() > 100
    assert calm.excess[-300:].mean() < rough.excess[-300:].mean() / 10
    assert (rough.status, rough.iterations_to_converge) == ("descending", None)


def test_the_work_is_capped_and_reports_progress():
    seen = []
    result = run(1, 0.01, 10**9, progress=seen.append)
    assert (result.iterations, result.ending) == (MOST_KEPT, "work cap")
    assert len(seen) > 1


@pytest.mark.parametrize("alpha", [5, 1e308])
def test_a_blow_up_is_diverged_and_finite(alpha):
    result = run(2, alpha, 500)
    assert result.status == "diverged"
    assert np.isfinite(result.costs).all()


def test_an_empty_batch_is_refused():
    with pytest.raises(DataError, match="batch size"):
        run(0)
