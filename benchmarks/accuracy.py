"""Correct digits of the worst coefficient on NIST's certified problems, beside scikit-learn."""

import json
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LinearRegression

from benchmarks.harness import Line
from linreg_core import Problem
from linreg_core.arrays import Floats
from tests.files import REFERENCE


def digits(found: Floats, certified: list[float]) -> float:
    return max(0.0, -float(np.log10(max(np.abs(found / certified - 1).max(), 1e-15))))


def measure() -> Iterator[Line]:
    folder = REFERENCE / "nist"
    if not folder.exists():
        yield Line("NIST", "skipped: no reference data", "")
        return
    for name, case in json.loads((folder / "certified.json").read_text()).items():
        table = np.loadtxt(folder / case["file"], delimiter=",", skiprows=1)
        powers = range(1, case["degree"] + 1)
        X, y = np.column_stack([x**power for x in table[:, 1:].T for power in powers]), table[:, 0]
        theirs = LinearRegression().fit(X, y)
        thetas = Problem.from_data(X, y).exact.theta, np.append(theirs.intercept_, theirs.coef_)
        ours, beside = (digits(theta, case["coefficients"]) for theta in thetas)
        yield Line(f"NIST {name}", f"{ours:.1f} digits", f"`LinearRegression`: {beside:.1f}")
