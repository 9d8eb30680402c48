"""`linreg-lab fit`: the dashboard's job, through the same code, printed."""

import json
import sys
from pathlib import Path

from linreg_lab.checking import pasted
from linreg_lab.checking.check import check
from linreg_lab.command import printable, progress
from linreg_lab.command.options import Parser, answerable, valuations
from linreg_lab.experiment import parameters, presets
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import DescentSpec
from linreg_lab.explaining.views.remarks import about_saving
from linreg_lab.exports.files import contents, write_model, write_page
from linreg_lab.exports.summary import Summary
from linreg_lab.model.automatic.improving import gains
from linreg_lab.model.pricing.exposure import shareable
from linreg_lab.model.pricing.to_price import FileToPrice
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.reader import read_table
from linreg_lab.reading.source import as_text
from linreg_lab.reading.table import no_such_column


def parser() -> Parser:
    parser = Parser("fit", "Fit a linear regression to FILE by gradient descent.")
    parser.add_argument("file", metavar="FILE", help="CSV, text, Excel or Parquet")
    parser.add_argument("--improve", action="store_true", help="add every plausible term first")
    parser.add_argument("--save", metavar="MODEL", help="write the model, for `linreg-lab predict`")
    parser.add_argument("--report", metavar="HTML", help="write a report to read or print")
    parser.add_argument("--check", metavar="HISTORY", help="compare your own J values or θ")
    parser.add_argument("--predict", metavar="FILE", help="price the houses in another file")
    parser.add_argument("--predict-encoding", metavar="NAME", help="that file's encoding")
    parser.add_argument("--predict-sheet", metavar="NAME", help="that file's sheet")
    parser.add_valuing()
    parser.add_settings("fitting", parameters.FITTING)
    parser.add_settings("reading the file", parameters.READING)
    return parser


def fit(arguments: list[str]) -> str:
    options = parser()
    given = options.parse_args(arguments)
    settings = options.settings(given)
    if (given.explain or given.sheet_out) and not given.predict:
        options.error("--explain and --sheet-out need houses to value: add --predict FILE.")
    name = Path(given.file).name
    table = read_table(contents(given.file), name, settings.reading.layout)  # and the bytes can go
    experiment = Experiment.open(name, table, settings)
    for name in experiment.missing_columns:
        raise no_such_column(name, experiment.table.names)
    with answerable():
        start = experiment.start
        bought = None
        if given.improve:
            with progress.shown("Improving the model"):
                experiment, gain = presets.improved(experiment, settings.model.features is None)
            bought = {"all": gain, **gains(experiment.fit())} if gain else {}
            if settings.descent != DescentSpec(settings.descent.scaling):  # it was asked for
                experiment = experiment.changed(descent=settings.descent)
        trial, priced = experiment.trial(), None
        if given.predict:
            how = ReadOptions(given.predict_encoding, sheet=given.predict_sheet)
            houses = FileToPrice(Path(given.predict).name, contents(given.predict), how)
            priced = houses.priced(trial.predictor)
    checked = check(trial, pasted.read(_text(given.check))) if given.check else None
    valued = valuations(given, trial.predictor, trial.design, priced) if priced else []
    summary = Summary(trial, start, priced, bought, checked, bool(given.save), valued)
    result = (
        json.dumps(summary.as_data(), indent=2, allow_nan=False)
        if given.json
        else summary.as_text()
    )
    if given.report:
        from linreg_lab.exports.report import report  # here, as it loads the views of every page

        write_page(given.report, report(trial, experiment))
    if given.save:  # last, so that a command that fails leaves the old model
        write_model(given.save, shareable(trial.fit))
        if exposure := about_saving(trial.fit):
            print("linreg-lab:", printable(exposure), file=sys.stderr, flush=True)
    return result


def _text(name: str) -> str:
    return as_text(contents(name), ReadOptions())[0].decode()
