"""What the commands share: their options, their files, and how they ask a question."""

import argparse
import shlex
from collections.abc import Iterable
from functools import partial
from typing import Any, NoReturn

from linreg_core import DataError
from linreg_lab.model import parameters
from linreg_lab.model.design import settled_by
from linreg_lab.model.settings import Settings
from linreg_lab.reading.options import DECIMALS


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"linreg-lab {command}", description=description, allow_abbrev=False)
        self.add_argument("--json", action="store_true", help="print the result as JSON")

    def error(self, message: str) -> NoReturn:
        raise DataError(message)

    def add_settings(self, title: str, options: Iterable[parameters.Parameter]) -> None:
        section = self.add_argument_group(title)
        for option in options:
            how: dict[str, Any] = {"action": "append_const", "const": "1"}
            if option.placeholder:
                how = {"action": "append", "metavar": option.placeholder}
            section.add_argument(f"--{option.name}", dest=option.name, help=option.help, **how)

    def settings(self, given: argparse.Namespace) -> Settings:
        texts = {name: value for name, value in vars(given).items() if isinstance(value, list)}
        settings, _view, errors = parameters.from_texts(texts)
        if errors:
            raise DataError(f"--{errors[0]}")
        return settings


def _option(column: str, kind: str) -> str:
    if kind in DECIMALS:
        return f"--decimal {kind.removeprefix('decimal-')}"
    return shlex.quote(f"--type={column}={kind}")


answerable = partial(settled_by, _option)
