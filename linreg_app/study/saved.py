"""A model as one JSON file: an `Appraiser`, field by field. docs/saved-models.md has the format.

People keep these files, so a change to any record inside it needs a new version and a migration.
"""

import json
import math
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from linreg_app.model import terms
from linreg_app.model.encoder import MOST_MODEL_COLUMNS
from linreg_app.model.filters import SIGNS
from linreg_app.model.terms import Pieces, Term
from linreg_app.model.variables import Category
from linreg_app.study.estimates import Appraiser
from linreg_app.study.trial import Trial
from linreg_core import DataError
from linreg_core.arrays import Floats

FORMAT, VERSION = "linreg-lab model", 1
_TERMS = {
    name.lower(): kind
    for name, kind in vars(terms).items()
    if isinstance(kind, type) and issubclass(kind, Term)
}


def is_saved_model(data: bytes) -> bool:
    return data[:20].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and FORMAT.encode() in data


def exposing_columns(trial: Trial) -> list[str]:
    """Those with a model column in which one row alone differs. `support` then holds that row."""
    data, encoder = trial.problem.data, trial.design.encoder
    spans = (data.maximum - data.minimum)[:-1]
    is_lone = (spans > 0) & np.isclose(
        data.deviation[:-1] * np.sqrt(data.m), spans * np.sqrt(1 - 1 / data.m), rtol=1e-6, atol=0
    )
    return [
        name
        for name, each in encoder.variables.items()
        if is_lone[encoder.groups[name]].any() or (isinstance(each, Category) and 1 in each.counts)
    ]


def save(appraiser: Appraiser) -> bytes:
    if appraiser.model is None:
        raise DataError("Descent diverged, so there is no model.")

    def plain(value: Any) -> Any:
        if is_dataclass(value):
            kind: dict[str, Any] = (
                {"kind": type(value).__name__.lower()} if isinstance(value, Term) else {}
            )
            return kind | {part.name: getattr(value, part.name) for part in fields(value)}
        return value.tolist()

    whole = {"format": FORMAT, "version": VERSION, **plain(appraiser)}
    return json.dumps(whole, default=plain, ensure_ascii=False, separators=(",", ":")).encode()


def load(data: bytes) -> Appraiser:
    try:
        whole = json.loads(data)
        if whole["format"] != FORMAT or not whole["version"] >= 1:
            raise ValueError
        if whole["version"] == VERSION:
            appraiser: Appraiser = _built(Appraiser, whole)
            _check(appraiser)
            return appraiser
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
        StopIteration,
    ) as error:
        raise DataError(
            "This is not a saved model, or it is damaged. Save the model again."
        ) from error
    raise DataError("This model was saved by a newer linreg-lab. Upgrade to open it.")


def _built(kind: Any, value: Any) -> Any:
    """`value` as a `kind`. Only records of this package, numbers and text can come of it."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind == Floats:
        cells = np.array(_that(value, isinstance(value, list)), dtype=object)
        array = _that(cells, set(map(type, cells.flat)) <= {int, float}).astype(float)
        return _that(array, np.isfinite(array).all())
    if origin in (Union, UnionType):
        return None if value is None and NoneType in parts else _built(parts[0], value)
    if origin is Literal:
        return _that(value, value in parts)
    if origin is tuple:
        return tuple(_built(parts[0], item) for item in _that(value, isinstance(value, list)))
    if origin is dict:
        return {name: _built(parts[1], item) for name, item in value.items()}
    if issubclass(kind, Term):
        kind = _that(named := _TERMS[value["kind"]], issubclass(named, kind))
    if is_dataclass(kind) and isinstance(kind, type):
        hints = get_type_hints(kind)
        return kind(
            **{part.name: _built(hints[part.name], value[part.name]) for part in fields(kind)}
        )
    if kind is float:
        return float(_that(value, type(value) in (int, float) and math.isfinite(value)))
    return _that(value, type(value) is kind)


def _that(value: Any, is_sound: object) -> Any:
    if not is_sound:
        raise ValueError
    return value


def _check(appraiser: Appraiser) -> None:
    """That the parts fit together, which pricing a house shows best."""
    encoder, n = appraiser.encoder, len(appraiser.encoder.names)
    _that(n, 0 < n <= MOST_MODEL_COLUMNS and appraiser.support.whitening.shape == (n, n))
    _that(n, appraiser.model and appraiser.support.mean.shape == (n,))
    _that(n, 0 < appraiser.support.base <= 1)
    _that(
        n, set(appraiser.by_influence) == encoder.variables.keys() <= appraiser.file_columns.keys()
    )
    _that(n, all(each.sign in SIGNS for each in appraiser.filters))
    for variable in (each for term in encoder.terms for each in term.variables):
        if isinstance(variable, Category):
            _that(n, len(variable.labels) == len(variable.counts) and min(variable.counts) > 0)
        else:
            _that(n, variable.low <= variable.median <= variable.high)
        _that(n, isinstance(variable, Category) == (variable.source.kind == "category"))
    for term in encoder.terms:
        for part in (part for part in (term, *vars(term).values()) if isinstance(part, Pieces)):
            _that(n, (np.diff(part.knots) > 0).all())
    if errors := appraiser.range:
        _that(n, errors.knots.shape == errors.below.shape == errors.above.shape)
        _that(n, (errors.below <= 0).all() and (errors.above >= 0).all())
        _that(n, (np.diff(errors.knots) >= 0).all())
    appraiser.estimate({name: np.array([0, np.nan]) for name in encoder.variables})
