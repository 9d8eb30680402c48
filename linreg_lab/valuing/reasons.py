"""Why this price: the way from the typical house to this one, a column at a time."""

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.model.design import in_money
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.typical import as_houses
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.variables import Houses


def reasons(predictor: Predictor, houses: Houses) -> tuple[float, dict[str, Floats]]:
    """The typical house's price, and what each column adds to reach each house's estimate.

    A term of several columns is shared by changing them in turn, in both orders. Under a logarithm
    the columns multiply, and the difference is shared in proportion to their effects on it.
    """
    model, encoder = predictor.model, predictor.encoder
    assert model
    houses = predictor.completed(houses).houses
    count = len(next(iter(houses.values())))
    typical = as_houses(predictor.typical)
    parts = {name: np.zeros(count) for name in encoder.variables}
    for term, span in zip(encoder.terms, encoder.spans, strict=True):
        own, theta = Encoder((term,)), model.coefficients[span]
        names = list(own.variables)
        for order in (orders := [names, names[::-1]][: len(names)]):
            mixed = {name: np.repeat(typical[name], count) for name in names}
            before = own.predictions(mixed, theta)
            for name in order:
                mixed = mixed | {name: houses[name]}
                after = own.predictions(mixed, theta)
                parts[name] += (after - before) / len(orders)
                before = after
    start = float(model.predict(encoder.encode(typical))[0])
    base = float(in_money(np.array(start), predictor.log_target))
    if predictor.log_target:
        with np.errstate(all="ignore"):
            total = np.sum([*parts.values()], axis=0)
            worth = base * np.where(total == 0, 1, np.expm1(total) / total)
        parts = {name: part * worth for name, part in parts.items()}
    return base, parts
