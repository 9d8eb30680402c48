"""The clean table, and shorthands for reading and fitting in tests."""

import numpy as np

from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from linreg_lab.explaining import drivers
from linreg_lab.model.pricing.to_price import FileToPrice
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.reader import read_table
from tests.files import FORMS

BASE = FORMS / "base.csv"
HEADER, *LINES = BASE.read_text().splitlines()
NAMES = HEADER.split(",")
ROWS = np.loadtxt(BASE, delimiter=",", skiprows=1)


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(data, "houses.csv", ReadOptions(**options))


def numbers(table):
    return np.column_stack([table[name].values for name in table.names])


def text(*lines):
    return "\n".join(lines) + "\n"


def experiment_of(content=None, **changes):
    data = BASE.read_bytes() if content is None else content
    data = data.encode() if isinstance(data, str) else data
    return Experiment.open("houses.csv", data, Settings().changed(**changes))


def trial(content=None, **changes):
    return experiment_of(content, **changes).trial()


def price_file(trained, content):
    return FileToPrice("new.csv", content.encode()).priced(trained.predictor)


def lstsq(X, y):
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]


def effects_of(fit):
    return [drivers.explained(fit, driver) for driver in drivers.drivers(fit)]
