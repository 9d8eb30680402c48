"""Units that convert into one another: those of area, and the periods of a rent."""

import re

from linreg_lab.reading.cells import normalise, unit_key

_FOOT = 0.3048
_AREAS = {  # in square metres
    r"m2|qm|sqm|sqmt?rs?|(sq|square)met(er|re)s?|平米|平方米|м2|квм": 1.0,
    r"ft2|sf|sqft|(sq|square)(ft|feet|foot)": _FOOT**2,
    r"yd2|(sq|square)(yds?|yards?)": (3 * _FOOT) ** 2,
    r"acres?": 43_560 * _FOOT**2,
    r"ha|hectares?": 10_000.0,
    r"坪|평": 400 / 121,
}
_PERIODS = {  # in a year
    r"(per|a|/)(week|wk|semana|semaine|woche)|weekly|p/?w": 52.0,
    r"(per|a|/)(calendar)?(month|mth|mo|mes|mois|monat)|monthly|p/?c?m|/月": 12.0,
    r"(per|a|/)(year|yr|annum|año|an|jahr)|yearly|annually|p/?a|/年": 1.0,
}


def _measure(unit: str) -> tuple[str, float]:
    """What a unit measures, and its size. One that converts to nothing measures only itself."""
    key = unit_key(unit)
    for spellings, size in _AREAS.items():
        if re.fullmatch(spellings, key):
            return "m2", size
    for spellings, times in _PERIODS.items():
        if found := re.fullmatch(rf"(?P<money>.*?)({spellings})", key):
            return unit_key(found["money"]) + "/year", times
    return key, 1.0


def factor(unit: str, wanted: str) -> float | None:
    """What turns a number in `unit` into one in `wanted`; None if nothing does."""
    (measure, size), (other, other_size) = _measure(unit), _measure(wanted)
    return size / other_size if measure == other else None


def is_periodic(unit: str) -> bool:
    return _measure(unit)[0].endswith("/year")


def area_in(name: str) -> str:
    """The unit of area that ends a column's name, as in `size_sqft`; "" if none does."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalise(name)))
    endings = (" ".join(words[-count:]) for count in (2, 1))
    return next((ending for ending in endings if factor(ending, "m2")), "")
