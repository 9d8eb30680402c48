"""The clean table, and shorthands for reading and fitting in tests."""

import numpy as np

from linreg_app.fitting.defaults import fill_in
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.settings import Settings
from linreg_app.reading.options import ReadOptions
from linreg_app.reading.reader import read_table
from tests.files import FORMS

BASE = FORMS / "base.csv"
HEADER, *LINES = BASE.read_text().splitlines()
NAMES = HEADER.split(",")
ROWS = np.loadtxt(BASE, delimiter=",", skiprows=1)


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(data, "houses.csv", ReadOptions(**options))


def numbers(table):
    return np.column_stack([column.values for column in table.columns.values()])


def text(*lines):
    return "\n".join(lines) + "\n"


def experiment(content=None, **settings):
    settings = Settings(**settings)
    data = BASE.read_bytes() if content is None else content
    table = read_table(
        data.encode() if isinstance(data, str) else data, "houses.csv", settings.reading
    )
    return Experiment.prepare(table, fill_in(table, settings).settings)


def lstsq(X, y):
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]
