"""One house: a typical one to start from, and what makes up its price."""

import numpy as np

from linreg_core.arrays import Mask
from linreg_core.support import UNSUPPORTED
from linreg_lab.model.appraiser import Appraiser
from linreg_lab.model.design import in_money
from linreg_lab.model.variables import BLANK, OTHER, Category, Houses
from linreg_lab.training.trial import Trial

House = dict[str, float]  # by column: its value, or a position among its labels


def as_houses(house: House) -> Houses:
    return {name: np.array([value]) for name, value in house.items()}


def _is_nameless(category: Category) -> Mask:
    return np.isin(category.labels, [OTHER, BLANK])


def _commonest(category: Category) -> float:
    """A level with a name, if there is one."""
    return float(np.argmax(np.where(_is_nameless(category), 0, category.counts)))


def typical_house(appraiser: Appraiser, trial: Trial | None = None) -> House:
    """Medians and commonest levels, the most influential first. They need not go together, and
    where the training rows are at hand, the real house nearest to them then stands in."""
    variables = {name: appraiser.encoder.variables[name] for name in appraiser.by_influence}
    typical = {
        name: _commonest(each) if isinstance(each, Category) else float(f"{each.median:.6g}")
        for name, each in variables.items()
    }
    if not trial:
        return typical
    houses = trial.design.houses(trial.design.picture_rows)
    houses = {
        name: np.where(np.isnan(houses[name]), typical[name], houses[name]) for name in typical
    }
    levels = [
        houses[n] == typical[n] for n, each in variables.items() if isinstance(each, Category)
    ]
    with np.errstate(all="ignore"):
        leverage = appraiser.support.leverage(appraiser.encoder.encode(as_houses(typical)))[0]
    if leverage < UNSUPPORTED / 4 and np.all(levels, axis=0).any():
        return typical
    distances = [
        (houses[name] != typical[name]) + 3 * _is_nameless(each)[houses[name].astype(int)]
        if isinstance(each, Category)
        else abs(houses[name] - typical[name]) / (houses[name].std() or 1)
        for name, each in variables.items()
    ]
    nearest = np.sum(distances, axis=0).argmin()
    return {name: float(f"{values[nearest]:.7g}") for name, values in houses.items()}


def contributions(appraiser: Appraiser, house: House) -> tuple[float, dict[str, float]]:
    """The average house's estimate, and what each column adds to it, in money.

    A term of two columns is shared between them. With a logarithmic target the columns multiply,
    so the difference is shared out in proportion to their effects on the logarithm.
    """
    model, encoder, mean = appraiser.model, appraiser.encoder, appraiser.support.mean
    if model is None:
        return np.nan, {}
    row = encoder.encode(appraiser.cleaned(as_houses(house))[0])[0]
    sharers = np.bincount(np.concatenate(list(encoder.groups.values())))
    by_column = model.coefficients * (row - mean) / sharers
    parts = np.array([by_column[at].sum() for at in encoder.groups.values()])
    average, estimate = in_money(model.predict([mean, row]), appraiser.log_target)
    if appraiser.log_target:
        parts *= (estimate - average) / parts.sum() if abs(parts.sum()) > 1e-9 else average
    return float(average), dict(zip(encoder.groups, parts.tolist(), strict=True))
