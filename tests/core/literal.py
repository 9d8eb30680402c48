"""The course's algorithm written out row by row, sharing no code with the product."""

import statistics

import numpy as np
from hypothesis import strategies as st

from tests.files import reference


def scaled(column, mode):
    column = [float(value) for value in column]
    low, high, mean = min(column), max(column), statistics.mean(column)
    shift, scale = {
        "none": (0, 1),
        "max": (0, max(abs(low), abs(high))),
        "minmax": (low, high - low),
        "mean": (mean, high - low),
        "zscore": (mean, statistics.stdev(column)),
        "zscore-pop": (mean, statistics.pstdev(column)),
    }[mode]
    return [(value - shift) / (scale or 1) for value in column]


def prepared(X, y, mode, scale_target=False):
    columns = [[1.0] * len(y), *(scaled(column, mode) for column in np.transpose(X))]
    return np.transpose(columns), np.array(scaled(y, mode if scale_target else "none"))


def descend(rows, y, alpha, iterations, start=None):
    """The histories of θ and J."""
    rows, y = rows.tolist(), y.tolist()
    m, theta = len(y), [0.0] * len(rows[0]) if start is None else list(start)
    thetas, costs = [], []
    for _ in range(iterations + 1):
        errors = [
            sum(t * x for t, x in zip(theta, row, strict=True)) - y[i] for i, row in enumerate(rows)
        ]
        thetas.append(theta)
        costs.append(sum(error**2 for error in errors) / (2 * m))
        theta = [
            t - alpha * sum(errors[i] * rows[i][j] for i in range(m)) / m
            for j, t in enumerate(theta)
        ]
    return np.array(thetas), np.array(costs)


def best_cost(X, y):
    centred = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    design = np.column_stack([np.ones(len(y)), centred])
    errors = design @ np.linalg.lstsq(design, y - y.mean(), rcond=1e-9)[0] - (y - y.mean())
    return errors @ errors / (2 * len(y))


def houses(m=40, n=3, seed=0):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(m, n)) + rng.normal(size=(m, 1))) * 10.0 ** np.arange(n) + 50
    return X, 1000 + X @ (30 / 10.0 ** np.arange(n)) + rng.normal(0, 20, m)


def course(name="ex1data2.txt"):
    table = np.loadtxt(reference(f"course/{name}"), delimiter=",")
    return table[:, :-1], table[:, -1]


@st.composite
def datasets(draw):
    """Tall and wide tables whose columns differ in scale and sit far from zero."""
    m, n = draw(st.integers(2, 25)), draw(st.integers(1, 5))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    scales = 10.0 ** np.array(draw(st.lists(st.integers(-6, 6), min_size=n + 1, max_size=n + 1)))
    offset = draw(st.sampled_from([0, 1, -30, 1e4]))
    table = (rng.normal(size=(m, n + 1)) + rng.normal(size=(m, 1)) + offset) * scales
    return table[:, :-1], table[:, -1]
