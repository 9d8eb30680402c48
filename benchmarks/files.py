"""A 100 MB file through `linreg-lab fit`, clean and as a European spreadsheet saves it."""

import compileall
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from numpy.testing import assert_allclose

from benchmarks.harness import Line, house_table, in_processes, megabytes, seconds
from tests.app.tables import lstsq

ROWS = 715_000


def write_files(folder: Path, table: pd.DataFrame) -> tuple[Path, Path]:
    clean, european = folder / "clean.csv", folder / "european.csv"
    table.to_csv(clean, index=False)
    swap = str.maketrans(",.", ".,")
    prices = [f"{price:,.2f} €".translate(swap) for price in table["price"]]
    table.assign(price=prices).to_csv(european, index=False, sep=";", decimal=",")
    return clean, european


def measure() -> Iterator[Line]:
    table = house_table(ROWS)
    for package in ("linreg_app", "linreg_core"):  # as pip leaves them, and as it left pandas
        compileall.compile_dir(package, quiet=1)
    with TemporaryDirectory() as folder:
        clean, european = write_files(Path(folder), table)
        size = megabytes(clean.stat().st_size)
        theirs, ours, messy = in_processes(
            ["-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", str(clean)],
            ["-m", "linreg_app", "fit", str(clean), "--json"],
            ["-m", "linreg_app", "fit", str(european), "--json"],
            rounds=7,
        )
    expected = lstsq(table.iloc[:, :-1], table["price"])
    for _time, _peak, output in (ours, messy):
        assert_allclose(
            list(json.loads(output)["exact"]["coefficients"].values()), expected[1:], 1e-6
        )
    work = f"a clean {size} CSV through `linreg-lab fit`"
    yield Line.of(work, seconds, ours[0], theirs[0], "only `pandas.read_csv`", at_most=2)
    yield Line.of("its peak memory", megabytes, ours[1], theirs[1], at_most=2)
    work = "the same with decimal commas, and prices like `412.345,67 €`"
    yield Line.of(work, seconds, messy[0], ours[0], "the clean file", at_most=4)
