from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_core import MODES, DataError, Problem, cost, gradient, hypothesis
from linreg_core.descent import steps as every_step
from linreg_core.methods import Plain
from tests.core import literal


def take_steps(problem, start, alpha, count):
    taken = islice(every_step(Plain(), alpha, start, problem.gradient), count + 1)
    return np.array([theta for theta, _gradient, _move in taken])


def test_definitions_on_a_worked_example():
    X, y, theta = [[1, 2], [3, 5]], [4, 10], [1, 2, 1]
    assert hypothesis(theta, X).tolist() == [5, 12]
    assert cost(theta, X, y) == (1 + 4) / 4
    assert gradient(theta, X, y).tolist() == [1.5, 3.5, 6]


@given(
    literal.datasets(),
    st.sampled_from(MODES),
    st.booleans(),
    st.sampled_from([0.001, 0.3, 0.5, 0.97, 1.05]),
    st.sampled_from([None, 7]),
)
def test_history_equals_a_literal_loop(data, mode, scale_target, of_limit, seed):
    problem = Problem.from_data(*data, mode, scale_target)
    alpha = of_limit * problem.alpha_limit
    start = None if seed is None else problem.random_start(seed)
    rows, y = literal.prepared(*data, mode, scale_target)
    thetas, costs = literal.descend(rows, y, alpha, 30, start)
    run = problem.descend(alpha, 30, start=start)
    assert run.steps.tolist() == list(range(31))
    assert_allclose(run.costs, costs, rtol=1e-7, atol=1e-14 * costs[0])
    lengths = np.linalg.norm(rows, axis=0)  # so that every θⱼ is held to its effect on h
    assert_allclose(run.thetas * lengths, thetas * lengths, atol=1e-8 * np.linalg.norm(y))


@given(literal.datasets(), st.sampled_from(MODES), st.sampled_from([1e-9, 0.2, 0.5, 0.999, 1.001]))
def test_closed_form_equals_the_stepped_loop(data, mode, of_limit):
    problem = Problem.from_data(*data, mode)
    alpha, forecast, steps = of_limit * problem.alpha_limit, problem.forecast(), np.arange(400)
    stepped = take_steps(problem, forecast.start, alpha, 399)
    size = np.linalg.norm(problem.b)
    assert_allclose(
        forecast.states(alpha, steps)[0] @ problem.A.T, stepped @ problem.A.T, atol=1e-9 * size
    )
    moves = forecast.states(alpha, steps)[1][:-1]
    assert_allclose(moves @ problem.A.T, -np.diff(stepped @ problem.A.T, axis=0), atol=1e-9 * size)
    assert_allclose(forecast.excess(alpha, steps), problem.excess(stepped), atol=1e-9 * size**2)


def test_a_run_past_the_stepping_limit_keeps_every_iteration():
    X, y = literal.houses(m=12)
    thetas, costs = literal.descend(*literal.prepared(X, y, "minmax"), 0.01, 2500)
    run = Problem.from_data(X, y, "minmax").descend(0.01, 2500)
    assert_allclose(run.costs, costs, rtol=1e-9)
    assert_allclose(run.thetas, thetas, rtol=1e-9)


@given(literal.datasets(), st.sampled_from(MODES), st.booleans())
def test_theta_in_file_units_predicts_what_descent_saw(data, mode, scale_target):
    X, y = data
    problem = Problem.from_data(X, y, mode, scale_target)
    run = problem.descend(iterations=5)
    errors = problem.model(run.theta).predict(X) - y
    assert problem.rmse(run.cost) == pytest.approx(
        np.sqrt(np.mean(errors**2)), abs=1e-8 * abs(y).max()
    )
    assert_allclose(problem.scaling.apply(X), literal.prepared(X, y, mode)[0][:, 1:], atol=1e-9)


def test_steps_never_touch_the_rows_again():
    X, y = literal.houses()
    expected = literal.descend(*literal.prepared(X, y, "mean"), 0.1, 20)[0]
    problem = Problem.from_data(X, y)
    X[:], y[:] = np.nan, np.nan
    assert_allclose(problem.with_scaling("mean").descend(0.1, 20).thetas, expected)


def test_random_start_follows_its_seed():
    problem = Problem.from_data(*literal.houses())
    assert problem.random_start(1).tolist() == problem.random_start(1).tolist()
    assert problem.random_start(1).tolist() != problem.random_start(2).tolist()


def test_the_course_result():
    run = Problem.from_data(*literal.course(), "zscore", scale_target=True).descend(0.01, 10_000)
    assert_allclose(run.theta, [0, 0.884765988, -0.0531788197], atol=1e-9)


@pytest.mark.parametrize(
    ("alpha", "costs"), [(9.9e-7, [95588.4, 128213, 172159]), (9e-7, [66461.6, 61899.0, 57657.2])]
)
def test_the_lab_results_either_side_of_the_limit(alpha, costs):
    X, y = literal.course("houses.txt")
    run = Problem.from_data(X[1:], y[1:], "none").descend(alpha, 3)
    assert_allclose(run.costs[1:], costs, rtol=5e-6)
    assert run.status == ("diverged" if alpha > 9.164e-7 else "descending")


def test_the_course_stop_rule_stops_early():
    run = Problem.from_data(*literal.course(), "zscore", True).descend(0.01, epsilon=0.001)
    assert run.iterations == 85
    assert run.status == "descending"
    assert run.ending == "small fall"
    assert run.theta[2] == pytest.approx(0.159, abs=5e-4)


@pytest.mark.parametrize("of_limit", [0.01, 0.9, 1.02])
def test_stop_rule_matches_a_literal_loop(of_limit):
    X, y = literal.houses()
    problem = Problem.from_data(X, y, "zscore", True)
    alpha = of_limit * problem.alpha_limit
    costs = literal.descend(*literal.prepared(X, y, "zscore", True), alpha, 300)[1]
    assert problem.descend(alpha, epsilon=1e-3).iterations == np.argmax(-np.diff(costs) < 1e-3) + 1


def test_a_diverging_run_ends_when_j_passes_a_million_times_its_start():
    run = Problem.from_data(*literal.houses()).descend(3, 1000)
    assert run.status == "diverged"
    assert run.ending == "blow-up"
    assert run.iterations_to_converge is None
    assert run.costs[-2] <= 1e6 * run.costs[0] < run.costs[-1]


def test_just_past_the_limit_is_diverged_before_j_rises():
    problem = Problem.from_data(*literal.houses())
    run = problem.descend(1.001 * problem.alpha_limit, 2)
    assert run.status == "diverged"
    assert not run.has_risen


def test_exactly_at_the_limit_bounces_for_ever():
    run = Problem.from_data(*literal.houses(), "mean").descend(2)
    assert (run.status, run.ending) == ("diverged", "horizon")
    assert abs(run.thetas[-1, 0] - run.thetas[-2, 0]) == pytest.approx(
        2 * literal.houses()[1].mean()
    )


@given(
    literal.datasets(),
    st.sampled_from(MODES),
    st.sampled_from([5e-324, 1e-300, 1e-12, 1, 1e9, 1e150, 1.7e308]),
    st.sampled_from([None, 0, 10, 10**15]),
    st.sampled_from([1, 1e-85, 1e85]),
    st.sampled_from([1, 1e-85, 1e85]),
)
def test_every_result_is_finite(data, mode, alpha, iterations, x_unit, y_unit):
    problem = Problem.from_data(data[0] * x_unit, data[1] * y_unit, mode)
    run = problem.descend(alpha, iterations)
    figures = [problem.condition_number, problem.r_squared(run.cost), problem.rmse(run.cost)]
    for values in (
        run.costs,
        run.thetas,
        problem.model(run.theta).theta,
        problem.exact.theta,
        figures,
    ):
        assert np.isfinite(values).all()


def test_a_billion_iterations_keep_the_first_steps_and_the_last():
    run = Problem.from_data(*literal.houses(), "none").descend(1e-9, 10**9).thinned(300)
    assert len(run.steps) == 300
    assert run.steps[:50].tolist() == list(range(50))
    assert run.iterations == 10**9


def test_thinning_keeps_the_lowest_point():
    problem = Problem.from_data(*literal.houses(), "minmax")
    alpha = problem.alpha_limit * (1 + 1e-4)
    start = problem.best_theta + 1e3 * problem.spectrum.Vt[-1] + 1e-3 * problem.spectrum.Vt[0]
    run = problem.descend(alpha, start=start)
    stepped = problem.excess(take_steps(problem, start, alpha, 5000))
    thin = run.thinned(30)
    assert run.iterations > 20_000
    assert thin.steps[thin.excess.argmin()] == stepped.argmin()


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0},
        {"alpha": -1},
        {"alpha": float("nan")},
        {"alpha": "0.1"},
        {"iterations": -1},
        {"iterations": 2.5},
        {"iterations": 10**400},
        {"epsilon": 0},
        {"start": [1, 2]},
        {"start": [1e200] * 4},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(DataError):
        Problem.from_data(*literal.houses()).descend(**settings)
