"""Improve on King County, beside one fit of CatBoost with its defaults."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from catboost import CatBoostRegressor
from threadpoolctl import threadpool_limits

from benchmarks.harness import Line, seconds, timed
from linreg_lab.experiment import presets
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from tests.files import REFERENCE

FILE = REFERENCE / "houses" / "king_county.csv"


def measure() -> Iterator[Line]:
    if not FILE.exists():
        yield Line("Improve", "skipped: no reference data", "")
        return
    table = pd.read_csv(FILE)
    experiment = Experiment.open(FILE.name, FILE.read_bytes(), Settings())
    X, y = table.drop(columns=["id", "date", "price"]), np.log(table["price"])

    def improve() -> None:
        afresh = Experiment.open(FILE.name, experiment.parsed, Settings())
        with threadpool_limits(1, "blas"):  # as in the app
            assert presets.improved(afresh)[1]

    def boost(categories: list[str]) -> None:
        CatBoostRegressor(verbose=0, allow_writing_files=False).fit(X, y, cat_features=categories)

    ours, theirs, as_number = timed(
        improve, lambda: boost(["zipcode"]), lambda: boost([]), rounds=3
    )
    yield Line.of(
        "Improve on King County, with its five folds",
        seconds,
        ours,
        theirs,
        "one CatBoost fit",
        at_most=1,
    )
    yield Line.of("the same", seconds, ours, as_number, "CatBoost with the postcode as a number")
