"""Large files through `linreg-lab fit`: untidy listings, clean numbers, and European ones."""

import compileall
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from numpy.testing import assert_allclose

from benchmarks.harness import Line, house_table, in_processes, megabytes, seconds
from benchmarks.listings import listings
from tests.tables import lstsq

ROWS = 715_000
PANDAS = ["-c", "import sys, pandas; pandas.read_csv(sys.argv[1])"]
FIT = ["-m", "linreg_lab", "fit", "--json"]


def write_files(folder: Path, table: pd.DataFrame) -> tuple[Path, Path]:
    clean, european = folder / "clean.csv", folder / "european.csv"
    table.to_csv(clean, index=False)
    swap = str.maketrans(",.", ".,")
    prices = [f"{price:,.2f} €".translate(swap) for price in table["price"]]
    table.assign(price=prices).to_csv(european, index=False, sep=";", decimal=",")
    return clean, european


def measure() -> Iterator[Line]:
    for package in ("linreg_lab", "linreg_core"):  # as pip leaves them, and as it left pandas
        compileall.compile_dir(package, quiet=1)
    yield from untidy()
    yield from numeric()


def untidy() -> Iterator[Line]:
    with TemporaryDirectory() as folder:
        listings(1_000_000).to_csv(file := Path(folder, "listings.csv"), index=False)
        size = megabytes(file.stat().st_size)
        named = [f"--feature={name}" for name in ("beds", "sqft", "lot_sqft", "year_built")]
        commands = [*PANDAS, str(file)], [*FIT, str(file), *named], [*FIT, str(file)]
        theirs, plain, ours = in_processes(*commands, rounds=7)
    assert {"neighborhood", "sold_date"} < set(json.loads(ours[2])["features"])
    work = f"1,000,000 untidy listings, {size}, through `linreg-lab fit` on four quantities"
    yield Line.of(work, seconds, plain[0], theirs[0], "only `pandas.read_csv`", at_most=1.5)
    work = "the same with no options, so that its categories are chosen and fitted"
    yield Line.of(work, seconds, ours[0], theirs[0], at_most=2)
    yield Line.of("its peak memory", megabytes, ours[1], theirs[1], at_most=2)


def numeric() -> Iterator[Line]:
    table = house_table(ROWS)
    with TemporaryDirectory() as folder:
        clean, european = write_files(Path(folder), table)
        size = megabytes(clean.stat().st_size)
        theirs, ours, messy = in_processes(
            [*PANDAS, str(clean)],
            [*FIT, str(clean)],
            [*FIT, str(european)],
            rounds=7,
        )
    for _time, _peak, output in (ours, messy):
        found = json.loads(output)["exact"]["coefficients"]
        assert_allclose([*found.values()], lstsq(table[[*found]], table["price"])[1:], 1e-6)
    work = f"a clean {size} CSV through `linreg-lab fit`"
    yield Line.of(work, seconds, ours[0], theirs[0], "only `pandas.read_csv`")
    yield Line.of("its peak memory", megabytes, ours[1], theirs[1])
    work = "the same with decimal commas, and prices like `412.345,67 €`"
    yield Line.of(work, seconds, messy[0], ours[0], "the clean file", at_most=4)
