"""Settings as text. A link's parameters and the command's options are these same names.

People bookmark links, so a name or a meaning here can never change; docs/links.md lists them.
"""

import base64
import math
import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlencode

import numpy as np

from linreg_core import MODES, DataError, Momentum
from linreg_core.methods import METHODS
from linreg_lab.experiment.settings import MOST_RATES, SECTIONS, Changes, Settings, View
from linreg_lab.model.filters import SIGNS, Filter
from linreg_lab.model.spec import EVIDENCE, MOST_DEGREE, MOST_PLACES, Place, Shape
from linreg_lab.model.terms.single import SHAPES
from linreg_lab.reading.entries import figure, float_or_nan, rate, whole
from linreg_lab.reading.options import SEPARATORS, TYPES
from linreg_lab.text.formats import shortest

T = TypeVar("T")
MOST_TEST_SHARE = 0.9
LONGEST_UNPACKED = 2_000  # characters, beyond which servers may refuse the URL
MOST_UNPACKED_BYTES = 2**20


def _one_of(choices: Iterable[str], text: str) -> str:
    if text not in choices:
        raise DataError(
            "“{text}” is not one of {choices}.", text=text[:40], choices=", ".join(choices)
        )
    return text


def _flag(text: str) -> bool:
    return _one_of(("0", "1"), text) == "1"


def _share(text: str) -> float:
    share = float_or_nan(text)
    if not 0 <= share <= MOST_TEST_SHARE:
        raise DataError(
            "“{text}” is not a share from 0 to {most}, such as 0.2.",
            text=text[:40],
            most=MOST_TEST_SHARE,
        )
    return share


def theta(text: str) -> tuple[float, ...]:
    values = tuple(map(float_or_nan, text.split(",")))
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


def _escaped(text: str, marks: str) -> str:
    """Put a backslash before each of `marks`, and before each backslash."""
    return re.sub(rf"[{marks}\\]", r"\\\g<0>", text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _renaming(text: str) -> tuple[str, str]:
    """A backslash precedes any = in the second part."""
    found = re.fullmatch(r"(.*?)=((?:\\.|[^\\=])*)", text, re.DOTALL)
    return (found[1], _unescaped(found[2])) if found else _assignment(None, text)


def _decimal(text: str) -> str:
    return {"point": ".", "comma": ","}[_one_of(("point", "comma"), text)]


def _unique(given: list[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(filter(None, given)))


def _lines(text: str) -> tuple[int, ...]:
    return tuple(sorted({whole(part, low=1) for part in text.split(",") if part}))


def _gap_values(text: str) -> tuple[str, tuple[float, ...]]:
    name, values = _assignment(None, text)
    return name, tuple(sorted({figure(part) for part in values.split(",")}))


def _filter(text: str) -> Filter:
    """The first sign that no backslash precedes ends the column's name."""
    signs = "|".join(SIGNS)
    if not (match := re.fullmatch(rf"((?:\\.|[^\\])+?)\s*({signs})\s*(.*)", text, re.DOTALL)):
        raise DataError(
            "“{text}” should be a column, then <, <=, >, >=, = or !=, then a value.", text=text[:40]
        )
    return Filter(_unescaped(match[1]), match[2], match[3])


def penalty(text: str) -> float:
    if float_or_nan(text.replace(",", ".")) == 0:
        return 0.0
    if (value := rate(text, "λ")) > 1e100:
        raise DataError("The values are too large.")
    return value


def beta(text: str) -> float:
    return Momentum(float_or_nan(text.replace(",", "."))).beta


def _named_shape(text: str) -> tuple[str, Shape]:
    name, given = _assignment(None, text)
    return name, shape(given)


def shape(text: str) -> Shape:
    kind, _, n = text.partition(":")
    form = SHAPES[_one_of(SHAPES, kind)].forms[kind]
    return Shape(kind, whole(n, 1, form.most) if form.most else 0)


def _listed(text: str, count: int) -> list[str]:
    """Separated by commas that no backslash precedes."""
    parts = re.findall(r"(?:\\.|[^\\,])+", text)
    if len(parts) != count:
        raise DataError(
            "“{text}” should be {n} parts, with commas between.", text=text[:40], n=count
        )
    return list(map(_unescaped, parts))


def _pair(text: str) -> tuple[str, str]:
    first, second = _listed(text, 2)
    return first, second


def _place(text: str) -> Place:
    east, north, centres = _listed(text, 3)
    return Place(east, north, whole(centres, 2, MOST_PLACES))


def _evidence(text: str) -> tuple[str, ...]:
    given = {_one_of(EVIDENCE, part) for part in text.split(",") if part}
    return tuple(kind for kind in EVIDENCE if kind in given or (given and kind == "lines"))


def as_text(value: object) -> str:
    if isinstance(value, Filter):
        space = " " if value.value.startswith("=") else ""
        return _escaped(value.column, "<>=!") + value.sign + space + value.value
    if isinstance(value, Shape):
        return f"{value.kind}:{value.n}" if value.n else value.kind
    if isinstance(value, tuple | Place):
        parts = astuple(value) if isinstance(value, Place) else value
        return ",".join(_escaped(as_text(part), ",") for part in parts)
    return shortest(float(value)) if isinstance(value, int | float | np.bool_) else str(value)


@dataclass(frozen=True)
class Parameter:
    name: str
    field: str  # of one of the settings' records, or of the View
    parse: Callable[[str], Any]
    placeholder: str | None  # None for a switch
    help: str
    collect: Callable[[list[Any]], Any] | None = None  # for one that may be repeated

    def value_of(self, texts: list[str]) -> Any:
        try:
            parsed = list(map(self.parse, texts))
        except DataError as error:
            raise DataError("{name}: {reason}", name=self.name, reason=error) from error
        return self.collect(parsed) if self.collect else parsed[-1]

    def texts(self, value: Any) -> list[str]:
        if self.field in ("names", "house", "rest"):
            value = {old: _escaped(new, "=") for old, new in value.items()}
        if isinstance(value, Mapping):
            return [f"{name}={as_text(item)}" for name, item in value.items()]
        if self.collect:
            return list(map(as_text, value)) or [""]
        if self.field == "decimal":
            return ["point" if value == "." else "comma"]
        return [as_text(value)]


_SHAPES = ", ".join(f"{k}:N" if term.forms[k].most else k for k, term in SHAPES.items())

# fmt: off
FITTING = (
    Parameter("target", "target", str, "NAME", "the column to predict"),
    Parameter("feature", "features", str, "NAME", "a column to predict from; repeat it", _unique),
    Parameter("keep", "filters", _filter, "FILTER",
              "fit only rows such as 'area<4000' or 'town=Kent'; repeat it", _unique),
    Parameter("drop-lines", "dropped_lines", _lines, "L,M,…", "leave these lines of the file out"),
    Parameter("test", "test_share", _share, "SHARE",
              "set this share of the rows aside as a test set, such as 0.2"),
    Parameter("fill", "filled", str, "NAME", "fill this feature's gaps with its median", _unique),
    Parameter("pool", "fewest_per_level", partial(whole, low=1), "N",
              "pool the levels that fewer than N rows have"),
    Parameter("fill-gaps", "fill_gaps", _flag, None, "fill gaps in features with the median"),
    Parameter("degree", "degree", partial(whole, low=1, high=MOST_DEGREE), "D",
              "add powers of each numeric feature, up to D"),
    Parameter("log-target", "log_target", _flag, None, "fit the logarithm of the target"),
    Parameter("shape", "shapes", _named_shape, "NAME=SHAPE",
              _SHAPES, dict),
    Parameter("product", "products", _pair, "A,B", "add the product of two columns", _unique),
    Parameter("ratio", "ratios", _pair, "A,B", "add the ratio of two columns", _unique),
    Parameter("location", "location", _place, "LONG,LAT,N", "price the map, with N centres"),
    Parameter("words", "words", str, "NAME", "price the words in this column; repeat it", _unique),
    Parameter("evidence", "evidence", _evidence, "KINDS",
              "give each term its own penalty; any of " + ",".join(EVIDENCE)),
    Parameter("automatic", "is_automatic", _flag, None,
              "these features were chosen automatically, so the test on later sales chooses again"),
    Parameter("ridge", "ridge", penalty, "L", "the penalty λ, on the scaled θ"),
    Parameter("scaling", "scaling", partial(_one_of, MODES), "MODE", ", ".join(MODES)),
    Parameter("scale-target", "scale_target", _flag, None, "scale the target too"),
    Parameter("alpha", "alpha", rate, "A", "the learning rate"),
    Parameter("slow", "is_slowed", _flag, None, "lower an automatic α that arrives at once"),
    Parameter("method", "method", partial(_one_of, METHODS), "NAME", ", ".join(METHODS)),
    Parameter("beta", "beta", beta, "B", "for momentum and Adam (default: 0.9)"),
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
    Parameter("gap", "gaps", _gap_values, "NAME=V,W,…", "read these values as gaps", dict),
    Parameter("rename", "names", _renaming, "NAME=NEW", "rename a column", dict),
)
VIEWING = (
    Parameter("drop-check", "dropped", str, "SUM", "a checksum of the lines in drop-lines"),
    Parameter("rates", "rates", rates, "A,B,…", "the rates on the Compare page"),
    Parameter("race", "race", partial(_one_of, ("rates", "grid", "methods")), "WHAT", "on Compare"),
    Parameter("panels", "panels", _flag, None, "a panel for each rate"),
    Parameter("held-out", "held_out", _flag, None, "draw held-out J too"),
    Parameter("across", "across", whole, "J", "the parameter across the contours"),
    Parameter("up", "up", whole, "J", "the parameter up the contours"),
    Parameter("column", "column", str, "NAME", "the column plotted on the Data page"),
    Parameter("against", "against", str, "NAME", "the column that it is plotted against"),
    Parameter("section", "section", partial(_one_of, SECTIONS), "NAME", "of the Model page"),
    Parameter("house", "house", _renaming, "NAME=VALUE", "of the house to value", dict),
    Parameter("rest", "rest", _renaming, "NAME=VALUE", "of its fields that were not typed", dict),
    Parameter("sale", "sale", partial(whole, low=1), "LINE", "that the house began as"),
    Parameter("map", "map", partial(_one_of, ("price", "error")), "BY", "show the map instead"),
)
# fmt: on
READING_TO_PRICE = [each for each in READING if each.name not in ("unit", "gap", "rename")]

Texts = dict[str, list[str]]


def to_texts(settings: Settings, view: View | None = None) -> Texts:
    """Whatever differs from the defaults."""
    changes, usual = settings.differences(Settings()), vars(View())
    changes |= {name: value for name, value in vars(view or View()).items() if value != usual[name]}
    every = (*FITTING, *VIEWING, *READING)
    return {p.name: p.texts(changes[p.field]) for p in every if p.field in changes}


def from_texts(texts: Texts) -> tuple[Settings, View, list[DataError]]:
    """Read the settings and the view from a link, with an error for each parameter that had to be
    ignored.
    """
    errors = []

    def values(parameters: Iterable[Parameter]) -> Changes:
        found = {}
        for parameter in parameters:
            try:
                if given := texts.get(parameter.name):
                    found[parameter.field] = parameter.value_of(given)
            except DataError as error:
                errors.append(error)
        return found

    return Settings().changed(**values((*READING, *FITTING))), View(**values(VIEWING)), errors


def fitting_a_url(texts: Texts) -> Texts:
    """Pack a link's parameters if they are long."""
    return (
        {"packed": [pack(texts)]} if len(urlencode(texts, doseq=True)) > LONGEST_UNPACKED else texts
    )


def pack(texts: Texts) -> str:
    """Servers refuse very long URLs."""
    packed = zlib.compress(urlencode(texts, doseq=True).encode(), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def unpack(packed: str) -> Texts:
    try:
        stream = zlib.decompressobj()
        query = stream.decompress(base64.urlsafe_b64decode(packed + "=="), MOST_UNPACKED_BYTES)
        if stream.eof:
            return parse_qs(query.decode(), keep_blank_values=True)
    except (ValueError, zlib.error):
        pass
    raise DataError("Its packed part is damaged or cut short.")
