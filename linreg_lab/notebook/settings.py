"""Keyword arguments as settings. They go through a link's own parsers, and so its checks."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from linreg_lab.experiment import parameters
from linreg_lab.experiment.parameters import Parameter
from linreg_lab.experiment.settings import Changes, DescentSpec
from linreg_lab.model.design import settled_by
from linreg_lab.reading.options import DECIMALS

DESCENT = [each for each in parameters.FITTING if each.field in vars(DescentSpec())]
MODEL = [
    each
    for each in (*parameters.FITTING, *parameters.READING)
    if each not in DESCENT or each.name == "scaling"  # which ridge's minimum depends on
]


def changes(given: Mapping[str, Any], allowed: Iterable[Parameter]) -> Changes:
    known, found = {each.name.replace("-", "_"): each for each in allowed}, {}
    for name, value in given.items():
        if name not in known:
            is_of_a_run = any(each.name == name.replace("_", "-") for each in DESCENT)
            where = (
                "Give it to descend()."
                if is_of_a_run and allowed is MODEL
                else f"These are: {', '.join(known)}."
            )
            raise TypeError(f"“{name}” is no setting here. {where}")
        if value is not None:
            found[known[name].field] = known[name].value_of(_texts(known[name], value))
    return found


def _texts(parameter: Parameter, value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return parameter.texts({str(name): _tupled(item) for name, item in value.items()})
    if not parameter.collect:
        return [parameters.as_text(_tupled(value))]
    is_pair = isinstance(value, tuple) and parameter.name in ("product", "ratio")
    is_one = not isinstance(value, Iterable) or isinstance(value, str)
    is_one = is_one or (is_pair and isinstance(value[0], str))
    return parameter.texts([_tupled(item) for item in ([value] if is_one else value)])


def _tupled(value: Any) -> Any:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _keyword(column: str, kind: str) -> str:
    return (
        f"decimal={kind.removeprefix('decimal-')!r}"
        if kind in DECIMALS
        else f"type={ {column: kind} }"
    )


answerable = partial(settled_by, _keyword)
