import numpy as np
import pytest

from linreg_core import Problem, effects
from linreg_core.bands import student
from linreg_core.validation import ErrorRange, Scores
from tests.core import literal


def test_scores_on_a_worked_example():
    scores = Scores.of(np.array([2.0, 2, 7]), np.array([1.0, 2, 3]))
    assert (scores.rmse, scores.mae, scores.r_squared) == pytest.approx(
        ((17 / 3) ** 0.5, 5 / 3, -7.5)
    )


@pytest.mark.parametrize("shift", [0, -500])
def test_the_range_covers_nine_in_ten_of_skewed_errors_at_every_price(shift):
    rng = np.random.default_rng(0)
    estimates = rng.lognormal(5, 0.6, 30_000)
    actual, estimates = estimates * rng.gamma(6, 1 / 6, 30_000) + shift, estimates + shift
    low, high = ErrorRange.learn(estimates[:10_000], actual[:10_000]).around(estimates[10_000:])
    inside = (low <= actual[10_000:]) & (actual[10_000:] <= high)
    for tenth in np.array_split(np.argsort(estimates[10_000:]), 10):
        assert 0.86 < inside[tenth].mean() < 0.94


def test_the_range_holds_the_estimate_widens_with_it_and_stays_positive():
    rng = np.random.default_rng(0)
    actual = rng.uniform(100, 500, 30)
    estimates = np.array([-50.0, 1, 200, 400, 4000])
    low, high = ErrorRange.learn(actual + rng.normal(0, 60, 30), actual).around(estimates)
    assert np.isnan([low[0], high[0]]).all()
    assert (low[1:] > 0).all()
    assert ((low <= estimates) & (estimates <= high))[1:].all()
    assert (np.diff((high - low)[2:]) > 0).all()


def test_too_few_rows_give_no_range():
    assert ErrorRange.learn(np.arange(19.0), np.arange(19.0)) is None


def test_a_bedroom_lowers_the_price_because_it_comes_with_size():
    X, y = literal.course()
    problem = Problem.from_data(X, y)
    (reversal,) = effects.reversals(problem.exact, problem.data)
    assert (reversal.column, reversal.partner) == (1, 0)


@pytest.mark.parametrize(("freedom", "point"), [(1, 12.706), (3, 3.182), (4, 2.776), (30, 2.042)])
def test_students_t_matches_the_table(freedom, point):
    assert student(freedom) == pytest.approx(point, abs=1e-3)
