"""Improve on King County, beside one cross-validation of gradient boosting."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

from benchmarks.harness import Line, seconds, timed
from linreg_lab.dataset import Dataset
from linreg_lab.model.design import Design
from linreg_lab.model.fit import Basis
from linreg_lab.model.settings import Settings
from tests.files import REFERENCE

FILE = REFERENCE / "houses" / "king_county.csv"


def measure() -> Iterator[Line]:
    if not FILE.exists():
        yield Line("Improve", "skipped: no reference data", "")
        return
    table, dataset = pd.read_csv(FILE), Dataset(FILE.name, FILE.read_bytes(), Settings())
    X, y, start = (
        table.drop(columns=["id", "date", "price"]),
        np.log(table["price"]),
        dataset.settings,
    )
    zipcodes = (TargetEncoder(target_type="continuous"), ["zipcode"])
    boosting = make_pipeline(
        make_column_transformer(zipcodes, remainder="passthrough"),
        HistGradientBoostingRegressor(random_state=0),
    )

    def search() -> None:
        dataset.chosen = Settings()
        dataset.improve()

    def fit() -> None:
        Basis(Design.build(dataset.table, dataset.settings.design))

    searching, fitting, theirs = timed(
        search, fit, lambda: cross_val_predict(boosting, X, y), rounds=5
    )
    assert dataset.settings != start
    label = "five-fold `HistGradientBoostingRegressor`"
    yield Line.of("Improve on King County", seconds, searching, theirs, label, at_most=1)
    yield Line.of("with the fit of the model that it finds", seconds, searching + fitting, theirs)
