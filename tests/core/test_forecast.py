import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_core import MODES, Problem, cost, ladder, rates
from linreg_core.contours import Slice
from linreg_core.scaling import judge_range
from tests.core import literal


@pytest.mark.parametrize("mode", ["minmax", "mean", "zscore"])
@pytest.mark.parametrize("of_limit", [0.3, 0.95])
def test_the_count_is_the_first_iteration_within_tolerance(mode, of_limit):
    X, y = literal.houses(m=15, n=2)
    problem = Problem.from_data(X, y, mode)
    alpha = of_limit * problem.alpha_limit
    run = problem.descend(alpha)
    costs = literal.descend(*literal.prepared(X, y, mode), alpha, run.iterations + 5)[1]
    assert run.iterations == np.argmax(costs - literal.best_cost(X, y) <= 0.5e-8 * y.var())
    assert problem.descend(alpha, run.iterations - 1).status == "descending"


@pytest.mark.parametrize("mode", MODES)
def test_limit_and_condition_number_equal_the_eigenvalues(mode):
    X, y = literal.houses()
    rows = literal.prepared(X, y, mode)[0]
    curvatures, problem = np.linalg.eigvalsh(rows.T @ rows / len(y)), Problem.from_data(X, y, mode)
    assert problem.alpha_limit == pytest.approx(2 / curvatures[-1])
    assert problem.condition_number == pytest.approx(curvatures[-1] / curvatures[0])


def test_past_the_horizon_there_is_no_count():
    X, y = literal.houses()
    run = Problem.from_data(X * [1, 1, 1e9], y, "none").descend()
    assert run.status == "descending"
    assert run.iterations == 10**15
    assert run.iterations_to_converge is None


@given(literal.datasets(), st.sampled_from(MODES))
def test_no_rate_on_a_fine_grid_beats_the_fastest(data, mode):
    problem = Problem.from_data(*data, mode)
    grid = problem.iterations_needed(np.linspace(0.01, 0.999, 200) * problem.alpha_limit)
    fewest = min((count for count in grid if count is not None), default=None)
    if fewest is not None:
        assert rates.fastest(problem.forecast()).iterations <= fewest * 1.002 + 1


@pytest.mark.parametrize(
    ("mode", "iterations"), [("zscore", 16), ("mean", 241), ("max", 628), ("none", 350e6)]
)
def test_best_two_digit_rates_on_the_course_data(mode, iterations):
    best = rates.fastest(Problem.from_data(*literal.course(), mode).forecast(), digits=2)
    assert best.iterations == pytest.approx(iterations, rel=0.0015)


def test_grades_in_the_course_terms():
    problem, alphas = Problem.from_data(*literal.course()), [0.1, 0.3, 1, 1.3, 3]
    counts = problem.iterations_needed(alphas)
    forecast = problem.forecast()
    best = rates.fastest(forecast)
    rated = zip(alphas, counts, strict=True)
    grades = [rates.Showing.of(forecast, *rate, best).grade(16) for rate in rated]
    low, high = rates.good_range(forecast, best)
    edges = problem.iterations_needed([0.98 * low, low, high, 1.002 * high])
    assert [count <= 5 * best.iterations for count in edges] == [False, True, True, False]
    assert grades == ["too small", "good", "good", "zig-zagging", "too large"]


@given(literal.datasets(), st.sampled_from(MODES))
def test_the_search_starts_at_a_hundredth_and_finds_the_best_rung(data, mode):
    problem = Problem.from_data(*data, mode)
    tried = [rate for rate, _ in rates.search(problem.forecast())]
    every_rung = rates.try_rates(problem.forecast(), [ladder.rung(i) for i in range(-60, 4)])
    assert tried[0].alpha == 0.01
    assert min(tried).iterations == min(every_rung).iterations


def test_the_search_on_the_course_data():
    trials = rates.search(Problem.from_data(*literal.course()).forecast())
    assert [rate.alpha for rate, _ in trials] == [0.01, 0.03, 0.1, 0.3, 1, 3]
    assert [outcome for _, outcome in trials] == ["falls", *["better"] * 4, "rises"]


def test_the_ladder_moves_to_the_stable_range():
    assert ladder.around(0.3) == (0.01, 0.03, 0.1, 0.3, 1, 3, 10)
    assert ladder.around(1e-7) == (3e-9, 1e-8, 3e-8, 1e-7, 3e-7, 1e-6, 3e-6)


def test_default_alpha_is_one_when_the_largest_curvature_is_exactly_one():
    assert Problem.from_data(*literal.houses(), "mean").default_alpha == 1


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0, 3, "fine"),
        (-2, 0.5, "fine"),
        (0, 1 / 3, "fine"),
        (-100, 100, "too wide"),
        (-0.0001, 0.0001, "too narrow"),
    ],
)
def test_the_rule_of_thumb(low, high, verdict):
    assert judge_range(low, high) == verdict


@pytest.mark.parametrize("mode", ["none", "zscore"])
def test_j_is_constant_along_each_contour(mode):
    X, y = literal.houses()
    plane = Slice.through_minimum(Problem.from_data(X, y, mode), (1, 2))
    rows = literal.prepared(X, y, mode)[0][:, 1:]
    for level, points in plane.contours(radius=5):
        assert_allclose([cost(plane.theta_at(point), rows, y) for point in points[::17]], level)
