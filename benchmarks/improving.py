"""Improve: beside one fit of CatBoost, on a million rows, and in what it then writes."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from catboost import CatBoostRegressor
from threadpoolctl import threadpool_limits

import linreg_lab
from benchmarks.harness import Line, in_processes, seconds, timed
from benchmarks.listings import listings
from linreg_lab.experiment import presets
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from tests.files import REFERENCE

FILE = REFERENCE / "houses" / "king_county.csv"


def beside_catboost() -> Iterator[Line]:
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


def on_a_million_rows() -> Iterator[Line]:
    with TemporaryDirectory() as folder:
        table, commands = listings(1_000_000), []
        for rows in (1_000_000, 100_000):
            file = Path(folder, f"{rows}.csv")
            table[:rows].to_csv(file, index=False)
            commands.append(["-m", "linreg_lab", "fit", "--json", "--improve", str(file)])
        many, few = in_processes(*commands, rounds=1)
    yield Line.of(
        "`fit --improve` on 1,000,000 listings", seconds, many[0], few[0], "on 100,000", at_most=3
    )


def what_it_writes() -> Iterator[Line]:
    """The sheets are timed beside the same houses valued one at a time, of which 20 are tried."""
    if not FILE.exists():
        return
    table = pd.read_csv(FILE)
    with TemporaryDirectory() as folder, threadpool_limits(1, "blas"):
        fit, houses = linreg_lab.fit(table[:-1000]).improve(), table[-1000:]
        sheet, model = Path(folder, "sheets.html"), Path(folder, "model.json")
        together, apart = timed(
            lambda: fit.sheet(houses, sheet),
            lambda: [fit.sheet(houses[j : j + 1], sheet) for j in range(20)],
            rounds=3,
        )
        work = "reasons, comparables and sheets for 1,000 houses"
        yield Line.of(work, seconds, together, 50 * apart, "one at a time", at_most=0.1)
        fit.save(model)
        size = model.stat().st_size
    yield Line("its saved model", f"{size / 1000:.0f} kB", "1 MB", size / 1e6, at_most=1)


def measure() -> Iterator[Line]:
    yield from beside_catboost()
    yield from what_it_writes()
    yield from on_a_million_rows()
