"""Settings as text. A link's parameters and the command's options are these same names.

People bookmark links, so a name or a meaning here can never change; docs/links.md lists them.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from linreg_app.fitting.settings import MOST_DEGREE, MOST_RATES, Settings
from linreg_app.i18n import explain
from linreg_app.reading.cells import normalise
from linreg_app.reading.options import SEPARATORS, TYPES
from linreg_core import MODES, DataError
from linreg_core.spectrum import HORIZON


def _float(text: str) -> float:
    try:
        return float(normalise(text))
    except ValueError:
        return math.nan


def rate(text: str, name: str = "α") -> float:
    """A positive number, with a decimal point or comma."""
    value = _float(text.replace(",", "."))
    if not 0 < value < math.inf:
        raise DataError(
            "{name} must be a number above zero, such as 0.01 or 1e-7, not “{text}”.",
            name=name,
            text=text[:40],
        )
    return value


def whole(text: str, low: int = 0, high: int = HORIZON) -> int:
    """A whole number, such as 1500, 1,500 or 1e6."""
    digits = normalise(text).strip()
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,.' ]\d{3})+", digits)
    value = _float(re.sub(r"\D", "", digits) if is_grouped else digits)
    if not (low <= value <= high and value.is_integer()):
        raise DataError(
            "“{text}” is not a whole number from {low:,} to {high:,}.",
            text=text[:40],
            low=low,
            high=high,
        )
    return int(value)


def _one_of(choices: Iterable[str], text: str) -> str:
    if text not in choices:
        raise DataError(
            "“{text}” is not one of {choices}.", text=text[:40], choices=", ".join(choices)
        )
    return text


def _flag(text: str) -> bool:
    return _one_of(("0", "1"), text) == "1"


def theta(text: str) -> tuple[float, ...]:
    values = tuple(map(_float, text.split(",")))
    if not all(map(math.isfinite, values)):
        raise DataError("The starting θ is too large, or is not made of numbers.")
    return values


def rates(text: str) -> tuple[float, ...]:
    found = tuple(sorted({rate(part) for part in text.split(",") if part}))
    if len(found) > MOST_RATES:
        raise DataError("At most {most} rates can race at once. Remove one first.", most=MOST_RATES)
    return found


def _assignment(choices: Iterable[str] | None, text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise DataError("“{text}” should be a column, then =, then a value.", text=text[:40])
    return name, _one_of(choices, value) if choices else value


def _decimal(text: str) -> str:
    return {"point": ".", "comma": ","}[_one_of(("point", "comma"), text)]


def _features(names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if name))


def exact(value: float) -> str:
    """The shortest text that gives this very number back: 9.9e-7, 0.01, 3."""
    return repr(float(value)).removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


@dataclass(frozen=True)
class Parameter:
    name: str
    field: str  # of Settings, or of its ReadOptions
    parse: Callable[[str], Any]
    placeholder: str | None  # None for a switch
    help: str
    collect: Callable[[list[Any]], Any] | None = None  # for one that may be repeated

    def texts(self, value: Any) -> list[str]:
        if isinstance(value, Mapping):
            return [f"{name}={item}" for name, item in value.items()]
        if self.collect:
            return list(value) or [""]
        if isinstance(value, tuple):
            return [",".join(map(exact, value))]
        if self.field == "decimal":
            return ["point" if value == "." else "comma"]
        return [exact(value) if isinstance(value, int | float) else value]


# fmt: off
FITTING = (
    Parameter("target", "target", str, "NAME", "the column to predict"),
    Parameter("feature", "features", str, "NAME", "a column to predict from; repeat it", _features),
    Parameter("fill-gaps", "fill_gaps", _flag, None, "fill gaps in features with the median"),
    Parameter("degree", "degree", partial(whole, low=1, high=MOST_DEGREE), "D",
              "add powers of each numeric feature, up to D"),
    Parameter("log-target", "log_target", _flag, None, "fit the logarithm of the target"),
    Parameter("scaling", "scaling", partial(_one_of, MODES), "MODE", ", ".join(MODES)),
    Parameter("scale-target", "scale_target", _flag, None, "scale the target too"),
    Parameter("alpha", "alpha", rate, "A", "the learning rate"),
    Parameter("iterations", "iterations", whole, "N", "take N steps (default: until converged)"),
    Parameter("epsilon", "epsilon", partial(rate, name="ε"), "E",
              "stop when J falls by less than E in a step"),
    Parameter("batch-size", "batch_size", partial(whole, low=1), "B", "step on B rows at a time"),
    Parameter("seed", "seed", whole, "S", "start from a random θ with this seed"),
    Parameter("start", "start", theta, "T0,T1,…", "start from this θ, in the file's units"),
)
READING = (
    Parameter("encoding", "encoding", str, "NAME", "such as cp1251 or shift_jis"),
    Parameter("separator", "separator", partial(_one_of, SEPARATORS), "NAME",
              ", ".join(SEPARATORS)),
    Parameter("header", "header", partial(whole, high=10**6), "LINE", "its line; 0 for no header"),
    Parameter("sheet", "sheet", str, "NAME", "a workbook's sheet"),
    Parameter("decimal", "decimal", _decimal, "MARK",
              "point or comma, for numbers like 191.200 that fit both"),
    Parameter("type", "types", partial(_assignment, TYPES), "NAME=TYPE", ", ".join(TYPES), dict),
    Parameter("unit", "units", partial(_assignment, None), "NAME=UNIT",
              "read a column in this unit", dict),
)
RATES = Parameter("rates", "rates", rates, "A,B,…", "the rates on the Compare page")
# fmt: on


def to_texts(settings: Settings) -> dict[str, list[str]]:
    """The settings that differ from the defaults."""
    default = Settings()
    groups = [((*FITTING, RATES), settings, default), (READING, settings.reading, default.reading)]
    return {
        parameter.name: parameter.texts(value)
        for parameters, record, usual in groups
        for parameter in parameters
        if (value := getattr(record, parameter.field)) != getattr(usual, parameter.field)
    }


def from_texts(texts: Mapping[str, list[str]]) -> tuple[Settings, list[DataError]]:
    """The settings, and an error for each parameter that had to be ignored."""
    errors = []

    def values(parameters: Iterable[Parameter]) -> dict[str, Any]:
        found = {}
        for parameter in parameters:
            try:
                if parsed := [parameter.parse(text) for text in texts.get(parameter.name, [])]:
                    found[parameter.field] = (parameter.collect or (lambda all_: all_[-1]))(parsed)
            except DataError as error:
                reason = explain(error)
                errors.append(DataError("{name}: {reason}", name=parameter.name, reason=reason))
        return found

    default = Settings()
    reading = replace(default.reading, **values(READING))
    return replace(default, reading=reading, **values((*FITTING, RATES))), errors
