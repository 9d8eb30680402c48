"""The form on the Predict page. A field moves only when it is touched.

So an edit first fixes every other field at the value that it shows. The exception is a field that
cannot keep its value beside the new one, as a position cannot when the district changes.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from linreg_lab.model.pricing.typical import as_houses
from linreg_lab.text.formats import shortest
from linreg_lab.valuing.valuation import Valuation, text_of, value_of


class Form(NamedTuple):
    """A field that is in neither mapping is filled from similar houses."""

    typed: Mapping[str, str]
    rest: Mapping[str, str]


def edited(form: Form, shown: Valuation, changes: Mapping[str, str]) -> Form:
    """Give the form after some fields are set. `shown` is its valuation before. "" clears one."""
    variables, sold = shown.predictor.encoder.variables, shown.predictor.sold
    moved = {*changes, *_tied(form, shown, changes)}
    typed = {name: text for name, text in form.typed.items() if name not in moved}
    untouched = (name for name in variables if name not in (*moved, *typed, sold))
    rest = {name: text_of(variables[name], shown.house[name]) for name in untouched}
    for name, level in changes.items():
        if spot := shown.predictor.spots.get(name, {}).get(level):
            rest |= dict(zip(shown.predictor.place[:2], map(shortest, spot), strict=True))
    return Form(_filled_in({**typed, **changes}), _filled_in(rest))


def refilled(form: Form, place: Sequence[str]) -> Form:
    """Free the untouched fields to be filled from similar houses. The house stays where it is."""
    return Form(form.typed, {name: text for name, text in form.rest.items() if name in place})


def _filled_in(fields: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in fields.items() if text}


def _tied(form: Form, shown: Valuation, changes: Mapping[str, str]) -> set[str]:
    """Find the fields that must follow the changed ones."""
    predictor, tied = shown.predictor, set[str]()
    axes, districts = predictor.place[:2], predictor.place[2:]
    given = _filled_in(changes)
    if given.keys() & set(districts):
        tied |= set(predictor.place)
    if given.keys() & set(axes):
        tied |= set(districts)
    variables = predictor.encoder.variables
    house = shown.house | {name: value_of(variables[name], text) for name, text in given.items()}
    for nesting in predictor.imputer.nestings if predictor.imputer else ():
        pair = {nesting.inner, nesting.outer}
        home = nesting.home_of(as_houses(house))[0]
        if pair & given.keys() and abs(home - house[nesting.outer]) > 0:
            tied |= pair - form.typed.keys()
    return tied - changes.keys()
