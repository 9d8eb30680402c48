"""A model as one JSON file. docs/saved-models.md has the format.

People keep these files, so every key is written out, here and in the terms. A change to any of them
needs a new version, and the old one must still open.
"""

import json
from dataclasses import replace

import numpy as np

from linreg_core import DataError, Model
from linreg_core.support import Support
from linreg_core.validation import ErrorRange
from linreg_lab.model.filters import SIGNS, Filter
from linreg_lab.model.pricing import packing
from linreg_lab.model.pricing.imputer import Imputer
from linreg_lab.model.pricing.predictor import Predictor, Tested
from linreg_lab.model.pricing.spots import Spots
from linreg_lab.model.pricing.typical import House, as_houses, medians
from linreg_lab.model.terms.encoder import MOST_MODEL_COLUMNS, Encoder
from linreg_lab.model.terms.records import Damaged, Json, JsonObject, require
from linreg_lab.model.terms.single import Term
from linreg_lab.model.terms.variables import Category, Source, Vocabulary

FORMAT, VERSION = "linreg-lab model", 3
MOST_WRITTEN_OUT = 150  # model columns, beyond which the support is packed


def is_saved_model(data: bytes) -> bool:
    return data[:20].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and FORMAT.encode() in data


def save(predictor: Predictor) -> bytes:
    assert predictor.model
    errors = predictor.range
    whole = {
        "format": FORMAT,
        "version": VERSION,
        "target": predictor.target.saved(),
        "log_target": predictor.log_target,
        "is_never_negative": predictor.is_never_negative,
        "encoder": {"terms": [term.saved() for term in predictor.encoder.terms]},
        "model": {"theta": predictor.model.theta},
        "has_converged": predictor.has_converged,
        "by_influence": predictor.by_influence,
        "support": _saved_support(predictor),
        "range": errors
        and {
            "knots": errors.knots,
            "below": errors.below,
            "above": errors.above,
            "cheapest": errors.cheapest,
        },
        "filters": [
            {"column": f.column, "sign": f.sign, "value": f.value} for f in predictor.filters
        ],
        "filtered": [source.saved() for source in predictor.filtered],
        "file_columns": predictor.file_columns,
        "encoding": predictor.encoding,
        "decimal": predictor.decimal,
        "likeness": predictor.imputer and predictor.imputer.saved(),
        "typical": predictor.typical,
        "place": predictor.place,
        "spots": predictor.spots,
        "tested": predictor.tested and predictor.tested._asdict(),
    }
    return json.dumps(
        whole, default=np.ndarray.tolist, ensure_ascii=False, separators=(",", ":")
    ).encode()


def _saved_support(predictor: Predictor) -> Json:
    support = predictor.support
    record = {"mean": support.mean, "base": support.base}
    if len(support.mean) <= MOST_WRITTEN_OUT:
        return record | {"whitening": support.whitening}
    return record | {"packed": packing.pack(support.whitening), "spreads": predictor.spreads}


def load(data: bytes) -> Predictor:
    try:
        whole = JsonObject(json.loads(data))
        require(whole.get("format", str) == FORMAT and whole.number("version") >= 1)
        if whole.number("version") in range(1, VERSION + 1):
            return _predictor(whole)
    except (Damaged, ValueError, LookupError, ArithmeticError, RecursionError) as error:
        raise DataError(
            "This is not a saved model, or it is damaged. Save the model again."
        ) from error
    raise DataError("This model was saved by a newer linreg-lab. Upgrade to open it.")


def _predictor(whole: JsonObject) -> Predictor:
    """Read a predictor of any version. Each version only adds to the one before."""
    encoder = Encoder(tuple(map(Term.opened, whole.record("encoder").records("terms"))))
    require(0 < (n := len(encoder.names)) <= MOST_MODEL_COLUMNS)
    columns, errors = whole.get("file_columns", dict), whole.optional("range", dict)
    predictor = Predictor(
        target=Source.opened(whole.record("target")),
        log_target=whole.get("log_target", bool),
        is_never_negative=whole.get("is_never_negative", bool),
        encoder=encoder,
        model=Model(whole.record("model").array("theta")),
        has_converged=whole.get("has_converged", bool),
        by_influence=whole.several("by_influence", str),
        support=_support(whole.record("support"), n),
        range=None if errors is None else _range(JsonObject(errors)),
        filters=tuple(
            Filter(each.get("column", str), each.choice("sign", SIGNS), each.get("value", str))
            for each in whole.records("filters")
        ),
        filtered=tuple(map(Source.opened, whole.records("filtered"))),
        file_columns={name: JsonObject(columns).get(name, str) for name in columns},
        encoding=whole.optional("encoding", str),
        decimal=whole.optional("decimal", str),
        typical=medians(encoder.variables, None, ()),
        imputer=None,
        place=(),
        tested=None,
    )
    if whole.number("version") > 1:
        predictor = _with_version_2(predictor, whole)
    if whole.number("version") > 2:
        typical = _typical(whole.record("typical"), encoder)
        predictor = replace(predictor, typical=typical, spots=_spots(whole, predictor.place))
    if whole.record("support").has("packed"):
        spreads = whole.record("support").record("spreads")
        exact = {name: spreads.number(name) for name in encoder.variables}
        predictor = replace(predictor, exact_spreads=exact)
    require(set(predictor.by_influence) == encoder.variables.keys() <= columns.keys())
    # Whether the parts fit together, pricing a house shows best.
    blank = {name: "" if value == "" else np.nan for name, value in predictor.typical.items()}
    for house in (predictor.typical, blank):
        predictor.estimate(as_houses(house))
    return predictor


def _with_version_2(predictor: Predictor, whole: JsonObject) -> Predictor:
    variables = predictor.encoder.variables
    levels = {n: len(each.labels) for n, each in variables.items() if isinstance(each, Category)}
    require({*(place := whole.several("place", str))} <= variables.keys() and len(place) != 1)
    imputer, tested = (whole.optional(key, dict) for key in ("likeness", "tested"))
    opened = None if imputer is None else Imputer.opened(JsonObject(imputer), levels)
    return replace(
        predictor,
        typical=medians(variables, opened, place),
        imputer=opened,
        place=place,
        tested=None if tested is None else _tested(JsonObject(tested)),
    )


def _typical(record: JsonObject, encoder: Encoder) -> House:
    house: House = {}
    for name, each in encoder.variables.items():
        house[name] = record.get(name, str) if isinstance(each, Vocabulary) else record.number(name)
        require(not isinstance(each, Category) or house[name] in range(len(each.labels)))
    return house


def _spots(whole: JsonObject, place: tuple[str, ...]) -> Spots:
    spots: dict[str, dict[str, tuple[float, float]]] = {}
    for name in whole.get("spots", dict):
        require(name in place[2:])
        levels, spots[name] = whole.record("spots").record(name), {}
        for level in whole.record("spots").get(name, dict):
            east, north = levels.array(level).tolist()
            spots[name][level] = east, north
    return spots


def _tested(record: JsonObject) -> Tested:
    rest = (record.optional(key, float) for key in ("median_share", "since"))
    return Tested(record.get("houses", int), record.number("mae"), *rest)


def _support(record: JsonObject, n: int) -> Support:
    mean, base = record.array("mean"), record.number("base")
    if record.has("packed"):
        whitening = packing.unpack(record.record("packed"), n)
    else:
        whitening = record.array("whitening", 2)
    require(mean.shape == (n,) and whitening.shape == (n, n) and 0 < base <= 1)
    return Support(mean, whitening, base)


def _range(record: JsonObject) -> ErrorRange:
    knots, below, above = map(record.array, ("knots", "below", "above"))
    require(len(knots) == len(below) == len(above) > 0 and (np.diff(knots) >= 0).all())
    require((below <= 0).all() and (above >= 0).all())
    return ErrorRange(knots, below, above, record.number("cheapest"))
