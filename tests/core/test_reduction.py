import ast
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core import Problem, Reduction, cost
from linreg_core.reduction import inverse_of, triangle
from tests.core import literal
from tests.files import ROOT


def awkward(kind, m=60_000):
    X, y = literal.houses(m, 4)
    match kind:
        case "sorted":
            order = np.argsort(X[:, 0])
            return X[order] + 1e7, y[order]
        case "dependent":
            X[:, 3] = X[:, 0] + X[:, 1]
        case "nearly dependent":
            X[:, 3] = X[:, 0] + 1e-7 * X[:, 3]
        case "rare level":
            X[:, 3] = np.arange(m) == 1001
        case "outlier":
            X[1001] *= 1e6
        case "perfect":
            y = X @ [1, 2, 3, 4]
    return X, y


@pytest.mark.parametrize(
    "kind", ["plain", "sorted", "dependent", "nearly dependent", "rare level", "outlier", "perfect"]
)
@pytest.mark.parametrize("pieces", [1, 7])
def test_large_tables_equal_lstsq(kind, pieces):
    X, y = awkward(kind)
    blocks = zip(np.array_split(X, pieces), np.array_split(y, pieces), strict=True)
    problem = Problem.from_reduction(Reduction.from_blocks(blocks))
    assert problem.best_cost == pytest.approx(
        literal.best_cost(X, y), rel=1e-9, abs=1e-24 * y.var()
    )
    assert len(problem.fit.dependences) == (kind == "dependent")
    assert_allclose(problem.data.deviation[:-1], X.std(axis=0), rtol=1e-10)
    assert_allclose(problem.data.mean[:-1], X.mean(axis=0), rtol=1e-10)
    assert problem.data.maximum.tolist() == [*X.max(axis=0), y.max()]


def test_cost_and_correlation_without_the_rows():
    X, y = literal.houses()
    data, thetas = Reduction.from_data(X, y), np.array([[1.0, 2, 3, 4], [900, 30, 3, 0.3]])
    assert_allclose(data.cost(thetas), [cost(theta, X, y) for theta in thetas])
    assert_allclose(data.correlation, np.corrcoef(X.T, y))


def test_a_constant_survives_merging_exactly():
    y = np.arange(7.0)
    data = Reduction.from_blocks([([0.7] * 3, y[:3]), ([], []), ([0.7] * 4, y[3:])])
    assert data.m == 7
    assert data.mean[0] == 0.7
    assert data.deviation[0] == 0


def test_the_core_imports_only_numpy_and_the_standard_library():
    imported = set()
    for path in (ROOT / "linreg_core").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    assert imported - sys.stdlib_module_names == {"numpy", "linreg_core"}


def test_a_large_triangles_inverse():
    factor = triangle(np.random.default_rng(0).standard_normal((400, 151)))
    assert_allclose(inverse_of(factor) @ factor, np.eye(151), atol=1e-13)
