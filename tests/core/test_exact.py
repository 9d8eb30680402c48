import json

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from linreg_core import MODES, DataError, Problem
from tests.core import literal
from tests.files import reference

DIGITS = {
    "Norris": 11.5,
    "Pontius": 11.5,
    "Longley": 13,
    "Filip": 7,
    "Wampler1": 8.5,
    "Wampler2": 12,
    "Wampler3": 8.5,
    "Wampler4": 7,
    "Wampler5": 5,
}


@given(literal.datasets())
def test_best_cost_equals_lstsq(data):
    X, y = data
    expected = literal.best_cost(X, y)
    assert Problem.from_data(X, y).best_cost == pytest.approx(
        expected, rel=1e-7, abs=1e-16 * y.var()
    )


@pytest.mark.parametrize("name", DIGITS)
def test_certified_digits(name):
    case = json.loads(reference("nist/certified.json").read_text())[name]
    table = np.loadtxt(reference(f"nist/{case['file']}"), delimiter=",", skiprows=1)
    powers = range(1, case["degree"] + 1)
    X = np.column_stack([column**power for column in table[:, 1:].T for power in powers])
    theta = Problem.from_data(X, table[:, 0]).exact.theta
    assert_allclose(theta, case["coefficients"], rtol=10 ** -DIGITS[name])


@pytest.mark.parametrize("mode", MODES)
def test_dependent_columns_are_named_and_give_the_pseudoinverse(mode):
    X, y = literal.houses()
    X = np.column_stack([X, 0.3 * X[:, 0] - X[:, 2] + 7])
    problem = Problem.from_data(X, y, mode)
    (dependence,) = problem.fit.dependences
    assert (dependence.column, dependence.sources) == (3, [0, 2])
    assert_allclose([dependence.offset, *dependence.weights], [7, 0.3, 0, -1, 0], atol=1e-9)
    expected = np.linalg.pinv(literal.prepared(X, y, mode)[0], rcond=1e-12) @ y
    assert_allclose(problem.best_theta, expected, rtol=1e-7)
    assert problem.descend().status == "converged"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("value", [0, 0.7, 1e9])
def test_a_constant_column_changes_no_prediction(mode, value):
    X, y = literal.houses()
    padded = np.column_stack([np.full(len(y), value), X])
    problem = Problem.from_data(padded, y, mode, scale_target=True)
    assert [(d.column, d.sources) for d in problem.fit.dependences] == [(0, [])]
    design = np.column_stack([np.ones(len(y)), X])
    assert_allclose(problem.exact.predict(padded), design @ np.linalg.lstsq(design, y)[0])


def test_a_copy_in_other_units_is_dependent_despite_a_large_offset():
    rng = np.random.default_rng(0)
    year = 2000 + rng.random(50)
    problem = Problem.from_data(np.column_stack([year, year * 365.25]), rng.random(50))
    assert [dependence.sources for dependence in problem.fit.dependences] == [[0]]


def test_fewer_rows_than_features_fit_exactly():
    X, y = literal.houses(m=3, n=5)
    problem = Problem.from_data(X, y)
    run = problem.descend()
    assert run.status == "converged"
    assert_allclose(problem.exact.predict(X), y)
    assert_allclose(run.theta, problem.best_theta, atol=1e-3 * y.std())


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, 2, 3], [0.7] * 3, "nothing to predict"),
        ([[1, 2]], [3], "only one usable row"),
        ([], [], "no rows"),
        ([1, np.nan, 3], [1, 2, 3], "“x1” has missing values"),
        ([1, 2, 3], [1, np.inf, 3], "“y” has values beyond"),
        ([1e300, 2e300, 4e300], [1, 2, 3], "too large to square"),
        ([1e-300, 2e-300, 4e-300], [1, 2, 3], "too little to square"),
        ([1, 2, 3], [1, 2], "must hold 3 numbers"),
        (["a", "b"], [1, 2], "array of numbers"),
    ],
)
def test_unusable_data_gets_its_cause(X, y, cause):
    with pytest.raises(DataError, match=cause):
        Problem.from_data(X, y)
