"""`linreg-lab fit`: the dashboard's job, through the same code, printed."""

import argparse
import json
from pathlib import Path
from typing import NoReturn

from linreg_app.exports import summary
from linreg_app.fitting import parameters
from linreg_app.fitting.defaults import fill_in
from linreg_app.fitting.design import Undecided
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.listings import price_file
from linreg_app.reading.options import DECIMALS, MOST_BYTES
from linreg_app.reading.reader import read_table
from linreg_app.reading.source import check_size
from linreg_app.reading.table import no_such_column
from linreg_core import DataError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DataError(message)


def parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="linreg-lab fit",
        description="Fit a linear regression to FILE by gradient descent.",
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, text or Excel")
    parser.add_argument("--predict", metavar="FILE", help="price the houses in another file")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    for title, group in (("fitting", parameters.FITTING), ("reading the file", parameters.READING)):
        section = parser.add_argument_group(title)
        for option in group:
            flag, how = f"--{option.name}", {"dest": option.name, "help": option.help}
            if option.placeholder:
                section.add_argument(flag, action="append", metavar=option.placeholder, **how)  # type: ignore[arg-type]
            else:
                section.add_argument(flag, action="append_const", const="1", **how)  # type: ignore[arg-type]
    return parser


def fit(arguments: list[str]) -> str:
    given = parser().parse_args(arguments)
    settings, errors = parameters.from_texts(
        {k: v for k, v in vars(given).items() if isinstance(v, list)}
    )
    if errors:
        raise DataError(f"--{errors[0]}")
    table = read_table(_contents(given.file), Path(given.file).name, settings.reading)
    for name in {*settings.reading.types, *settings.reading.units} - set(table.columns):
        raise no_such_column(name, list(table.columns))
    defaults = fill_in(table, settings)
    try:
        experiment = Experiment.prepare(table, defaults.settings)
        listings = (
            price_file(experiment, _contents(given.predict), given.predict)
            if given.predict
            else None
        )
    except Undecided as error:
        raise DataError(f"{error} {_how_to_answer(error)}") from error
    if given.json:
        return json.dumps(
            summary.as_data(experiment, defaults, listings), indent=2, allow_nan=False
        )
    return summary.as_text(experiment, defaults, listings)


def _contents(name: str) -> bytes:
    try:
        check_size(Path(name).stat().st_size)
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise DataError("Cannot read {name}: {cause}.", name=name, cause=error.strerror) from error


def _how_to_answer(error: Undecided) -> str:
    question = error.question
    options = [
        f"--decimal {kind.removeprefix('decimal-')} for {meaning}"
        if kind in DECIMALS
        else f"--type '{question.column}={kind}'"
        for kind, meaning in question.answers.items()
    ]
    return f"Add {' or '.join(options)}."
