"""`linreg-lab fit`: the dashboard's job, through the same code, printed."""

import json
from pathlib import Path

from linreg_app.command.options import Parser, answerable, contents
from linreg_app.exports.summary import Summary
from linreg_app.reading.options import ReadOptions
from linreg_app.reading.source import as_text
from linreg_app.reading.table import no_such_column
from linreg_app.study import parameters, pasted, saved
from linreg_app.study.check import check
from linreg_app.study.dataset import Dataset
from linreg_app.study.estimates import Appraiser
from linreg_app.study.to_price import FileToPrice
from linreg_core import DataError


def parser() -> Parser:
    parser = Parser("fit", "Fit a linear regression to FILE by gradient descent.")
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, text or Excel")
    parser.add_argument("--improve", action="store_true", help="search for a better model first")
    parser.add_argument("--save", metavar="MODEL", help="write the model, for `linreg-lab predict`")
    parser.add_argument("--check", metavar="HISTORY", help="compare your own J values or θ")
    parser.add_argument("--predict", metavar="FILE", help="price the houses in another file")
    parser.add_argument("--predict-encoding", metavar="NAME", help="that file's encoding")
    parser.add_argument("--predict-sheet", metavar="NAME", help="that file's sheet")
    parser.add_settings("fitting", parameters.FITTING)
    parser.add_settings("reading the file", parameters.READING)
    return parser


def fit(arguments: list[str]) -> str:
    options = parser()
    given = options.parse_args(arguments)
    settings = options.settings(given)
    dataset = Dataset(Path(given.file).name, contents(given.file), settings)
    del dataset.data  # only a page reads the file again, and the fit can use the room
    for name in dataset.missing_columns:
        raise no_such_column(name, dataset.table.names)
    with answerable():
        start = dataset.start
        steps = dataset.improve(settings.model.features is None) if given.improve else None
        trial, priced = dataset.trial(), None
        if given.predict:
            how = ReadOptions(given.predict_encoding, sheet=given.predict_sheet)
            houses = FileToPrice(Path(given.predict).name, contents(given.predict), how)
            priced = houses.priced(Appraiser.of(trial))
    if given.save:
        _write(Path(given.save), saved.save(Appraiser.of(trial)))
    checked = check(trial, pasted.read(_text(given.check))) if given.check else None
    summary = Summary(trial, start, priced, steps, checked)
    return (
        json.dumps(summary.as_data(), indent=2, allow_nan=False)
        if given.json
        else summary.as_text()
    )


def _text(name: str) -> str:
    return as_text(contents(name), ReadOptions())[0].decode()


def _write(path: Path, model: bytes) -> None:
    try:
        if path.is_file() and (there := path.read_bytes()) and not saved.is_saved_model(there):
            raise DataError("{name} is not a saved model, so it is not replaced.", name=path)
        path.write_bytes(model)
    except OSError as error:
        raise DataError("Cannot write {name}: {cause}.", name=path, cause=error.strerror) from error
