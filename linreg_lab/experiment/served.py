"""The file that every visitor starts on: the sample, unless `linreg-lab FILE` named another."""

from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings

_file: tuple[str, bytes] | None = None  # set once, before the server starts


def serve(name: str, data: bytes) -> None:
    global _file
    _file = name, data


def experiment(chosen: Settings | None = None) -> Experiment:
    return Experiment.open(*_file, chosen or Settings()) if _file else Experiment.sample(chosen)


def is_sample() -> bool:
    return _file is None
