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
from linreg_lab.model.appraiser import Appraiser, Tested
from linreg_lab.model.encoder import MOST_MODEL_COLUMNS, Encoder
from linreg_lab.model.filters import SIGNS, Filter
from linreg_lab.model.likeness import Likeness
from linreg_lab.model.records import Damaged, Record, require
from linreg_lab.model.terms import Term
from linreg_lab.model.typical import House, as_houses, medians
from linreg_lab.model.variables import Category, Source, Vocabulary

FORMAT, VERSION = "linreg-lab model", 3


def is_saved_model(data: bytes) -> bool:
    return data[:20].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and FORMAT.encode() in data


def save(appraiser: Appraiser) -> bytes:
    assert appraiser.model
    support, errors = appraiser.support, appraiser.range
    whole = {
        "format": FORMAT,
        "version": VERSION,
        "target": appraiser.target.saved(),
        "log_target": appraiser.log_target,
        "is_never_negative": appraiser.is_never_negative,
        "encoder": {"terms": [term.saved() for term in appraiser.encoder.terms]},
        "model": {"theta": appraiser.model.theta},
        "has_converged": appraiser.has_converged,
        "by_influence": appraiser.by_influence,
        "support": {"mean": support.mean, "whitening": support.whitening, "base": support.base},
        "range": errors
        and {
            "knots": errors.knots,
            "below": errors.below,
            "above": errors.above,
            "cheapest": errors.cheapest,
        },
        "filters": [
            {"column": f.column, "sign": f.sign, "value": f.value} for f in appraiser.filters
        ],
        "filtered": [source.saved() for source in appraiser.filtered],
        "file_columns": appraiser.file_columns,
        "encoding": appraiser.encoding,
        "decimal": appraiser.decimal,
        "likeness": appraiser.likeness and appraiser.likeness.saved(),
        "typical": appraiser.typical,
        "place": appraiser.place,
        "tested": appraiser.tested and appraiser.tested._asdict(),
    }
    return json.dumps(
        whole, default=np.ndarray.tolist, ensure_ascii=False, separators=(",", ":")
    ).encode()


def load(data: bytes) -> Appraiser:
    try:
        whole = Record(json.loads(data))
        require(whole.get("format", str) == FORMAT and whole.number("version") >= 1)
        if whole.number("version") in range(1, VERSION + 1):
            return _appraiser(whole)
    except (Damaged, ValueError, LookupError, ArithmeticError, RecursionError) as error:
        raise DataError(
            "This is not a saved model, or it is damaged. Save the model again."
        ) from error
    raise DataError("This model was saved by a newer linreg-lab. Upgrade to open it.")


def _appraiser(whole: Record) -> Appraiser:
    """Each version only adds to the one before."""
    encoder = Encoder(tuple(map(Term.opened, whole.record("encoder").records("terms"))))
    require(0 < (n := len(encoder.names)) <= MOST_MODEL_COLUMNS)
    columns, errors = whole.get("file_columns", dict), whole.optional("range", dict)
    appraiser = Appraiser(
        target=Source.opened(whole.record("target")),
        log_target=whole.get("log_target", bool),
        is_never_negative=whole.get("is_never_negative", bool),
        encoder=encoder,
        model=Model(whole.record("model").array("theta")),
        has_converged=whole.get("has_converged", bool),
        by_influence=whole.several("by_influence", str),
        support=_support(whole.record("support"), n),
        range=None if errors is None else _range(Record(errors)),
        filters=tuple(
            Filter(each.get("column", str), each.choice("sign", SIGNS), each.get("value", str))
            for each in whole.records("filters")
        ),
        filtered=tuple(map(Source.opened, whole.records("filtered"))),
        file_columns={name: Record(columns).get(name, str) for name in columns},
        encoding=whole.optional("encoding", str),
        decimal=whole.optional("decimal", str),
        typical=medians(encoder.variables, None, ()),
        likeness=None,
        place=(),
        tested=None,
    )
    if whole.number("version") > 1:
        appraiser = _with_version_2(appraiser, whole)
    if whole.number("version") > 2:
        appraiser = replace(appraiser, typical=_typical(whole.record("typical"), encoder))
    require(set(appraiser.by_influence) == encoder.variables.keys() <= columns.keys())
    # Whether the parts fit together, pricing a house shows best.
    blank = {name: "" if value == "" else np.nan for name, value in appraiser.typical.items()}
    for house in (appraiser.typical, blank):
        appraiser.estimate(as_houses(house))
    return appraiser


def _with_version_2(appraiser: Appraiser, whole: Record) -> Appraiser:
    variables = appraiser.encoder.variables
    levels = {n: len(each.labels) for n, each in variables.items() if isinstance(each, Category)}
    require({*(place := whole.several("place", str))} <= variables.keys() and len(place) != 1)
    likeness, tested = (whole.optional(key, dict) for key in ("likeness", "tested"))
    opened = None if likeness is None else Likeness.opened(Record(likeness), levels)
    return replace(
        appraiser,
        typical=medians(variables, opened, place),
        likeness=opened,
        place=place,
        tested=None if tested is None else _tested(Record(tested)),
    )


def _typical(record: Record, encoder: Encoder) -> House:
    house: House = {}
    for name, each in encoder.variables.items():
        house[name] = record.get(name, str) if isinstance(each, Vocabulary) else record.number(name)
        require(not isinstance(each, Category) or house[name] in range(len(each.labels)))
    return house


def _tested(record: Record) -> Tested:
    rest = (record.optional(key, float) for key in ("median_share", "since"))
    return Tested(record.get("houses", int), record.number("mae"), *rest)


def _support(record: Record, n: int) -> Support:
    mean, whitening, base = (
        record.array("mean"),
        record.array("whitening", 2),
        record.number("base"),
    )
    require(mean.shape == (n,) and whitening.shape == (n, n) and 0 < base <= 1)
    return Support(mean, whitening, base)


def _range(record: Record) -> ErrorRange:
    knots, below, above = map(record.array, ("knots", "below", "above"))
    require(len(knots) == len(below) == len(above) > 0 and (np.diff(knots) >= 0).all())
    require((below <= 0).all() and (above >= 0).all())
    return ErrorRange(knots, below, above, record.number("cheapest"))
