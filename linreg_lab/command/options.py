"""What the commands share: their options, their files, and how they ask a question."""

import argparse
import shlex
from collections.abc import Iterable
from functools import partial
from typing import Any, NoReturn

from linreg_core import DataError
from linreg_lab.command import progress
from linreg_lab.experiment import parameters
from linreg_lab.experiment.settings import Settings
from linreg_lab.exports.files import write_page
from linreg_lab.model.design import Design, settled_by
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import PricedRows
from linreg_lab.reading.options import DECIMALS
from linreg_lab.valuing.valuation import Valuation
from linreg_lab.valuing.views.sheet import sheets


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

    def add_valuing(self) -> None:
        self.add_argument("--explain", action="store_true", help="add reasons and comparables")
        self.add_argument(
            "--sheet-out", metavar="HTML", help="write a valuation sheet for each house"
        )

    def settings(self, given: argparse.Namespace) -> Settings:
        texts = {name: value for name, value in vars(given).items() if isinstance(value, list)}
        settings, _view, errors = parameters.from_texts(texts)
        if errors:
            raise DataError(f"--{errors[0]}")
        return settings


def valuations(
    given: argparse.Namespace, predictor: Predictor, design: Design | None, priced: PricedRows
) -> list[Valuation]:
    """Writes their sheets if that is asked for, and returns those that are to be printed."""
    if not (given.explain or given.sheet_out):
        return []
    found = Valuation.of_rows(predictor, design, priced)
    with progress.shown("Finding comparable sales"):
        for each in found:
            each.comparables  # noqa: B018  # they are kept for the sheets and the result
    if given.sheet_out:
        write_page(given.sheet_out, sheets(found))
    return found if given.explain else []


def _option(column: str, kind: str) -> str:
    if kind in DECIMALS:
        return f"--decimal {kind.removeprefix('decimal-')}"
    return shlex.quote(f"--type={column}={kind}")


answerable = partial(settled_by, _option)
