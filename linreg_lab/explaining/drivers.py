"""What drives the price: one importance and one effect for each of the file's columns.

An effect is how the model's output moves as one column is set to each value for the same houses.
"""

from dataclasses import dataclass

import numpy as np

from linreg_core import effects
from linreg_core.arrays import Floats
from linreg_core.caches import cached
from linreg_core.support import ENDLESS, Support
from linreg_lab.explaining.places import Places, places
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.changes import Change, price_change, typical_with
from linreg_lab.model.pricing.from_fit import typical_of
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.single import Transform, Words
from linreg_lab.model.terms.variables import Category, Houses, Quantity, Vocabulary, is_nameless

GRID, COMPANY = 41, 24  # points of a curve; houses that each is averaged over
MOST_LEVELS, MOST_WORDS = 15, 6
MOST_LISTED = 30  # columns, in the table of effects
COMMON = 0.01  # the share of the houses that a level needs, to be named in a sentence


@dataclass(frozen=True)
class Contrast:
    """What going from one value to another does to the typical house's estimate."""

    start: float
    end: float
    money: Change
    is_confounded: bool  # other columns fix these values, as streets do a town


@dataclass(frozen=True, eq=False)
class Input:
    """A column, before its effect is asked for."""

    variable: Quantity | Category
    importance: float  # its mean distance from the median house's effect

    @property
    def name(self) -> str:
        return self.variable.source.name


@dataclass(frozen=True, eq=False)
class Effect(Input):
    """A column's effect against the average house. It is a share if the target is a logarithm."""

    at: Floats  # values, or positions among the labels
    middle: Floats
    low: Floats
    high: Floats
    houses: Floats  # how many are nearest to each of `at`
    headline: Contrast | None


@dataclass(frozen=True, eq=False)
class WordEffects:
    """The words of one column that clearly move the price, from the dearest to the cheapest."""

    name: str
    importance: float
    words: dict[str, float]  # what each adds, as an `Effect` has it


Driver = Input | WordEffects | Places
Explained = Effect | WordEffects | Places


@cached()
def drivers(fit: FittedModel) -> list[Driver]:
    """List what the estimates depend on, the most important first."""
    houses, where = fit.design.houses(fit.design.picture_rows), places(fit)
    found: list[Driver] = [where] if where else []
    for name, variable in fit.design.encoder.variables.items():
        if isinstance(variable, Vocabulary):
            found.append(_wording(fit, variable, houses))
        elif not (where and name in where.columns):
            _at, counts, X = _crossed(fit, variable, houses)
            theta = fit.model.coefficients[fit.design.encoder.groups[name]]
            found.append(Input(variable, _importance(X @ theta, counts)))
    return sorted(found, key=lambda effect: -effect.importance)


@cached(MOST_LISTED + 1)
def explained(fit: FittedModel, driver: Driver) -> Explained:
    return _effect(fit, driver) if isinstance(driver, Input) else driver


def _wording(fit: FittedModel, of: Vocabulary, houses: Houses) -> WordEffects:
    theta = fit.model.coefficients[at := fit.design.encoder.groups[of.source.name]]
    effect = Encoder((Words(of),)).encode(houses) @ theta
    margins = fit.bands.margin(np.eye(len(fit.design.names))[at]) if fit.bands else np.inf
    clear = [j for j in np.argsort(-theta) if (np.abs(theta) > margins)[j]]
    shown = [j for j in clear[:MOST_WORDS] if theta[j] > 0]
    shown += [j for j in clear[-MOST_WORDS:] if theta[j] < 0]
    sizes = np.expm1(np.minimum(theta, 20)) if fit.design.spec.log_target else theta
    words = {of.words[j]: float(sizes[j]) for j in shown}
    return WordEffects(of.source.name, _importance(effect, np.ones(len(effect))), words)


def _crossed(
    fit: FittedModel, variable: Quantity | Category, houses: Houses
) -> tuple[Floats, Floats, Floats]:
    """Give a column's grid, the houses at each point, and its own model columns there, over the
    same houses.
    """
    own = fit.design.encoder.of_each[name := variable.source.name]
    at, counts = _grid(variable, houses[name], fit.design.m)
    company = min(COMPANY if len(own.variables) > 1 else 1, len(houses[name]))
    crossed = {other: np.tile(houses[other][:company], len(at)) for other in own.variables}
    X = own.encode(crossed | {name: np.repeat(at, company)})
    return at, counts, X.reshape(len(at), company, -1).mean(axis=1)


def _effect(fit: FittedModel, of: Input) -> Effect:
    variable, name, theta = of.variable, of.name, fit.model.coefficients
    houses = fit.design.houses(fit.design.picture_rows)
    at, counts, X = _crossed(fit, variable, houses)
    rows = np.zeros((len(at), len(theta)))
    rows[:, fit.design.encoder.groups[name]] = X
    weights = _comparable(fit.support, rows, counts)
    differences = rows - np.average(rows, axis=0, weights=weights)
    middle = differences @ theta
    headline = None
    if len(at) > 1:
        if isinstance(variable, Category):
            choices = weights * ~is_nameless(variable), weights, counts
            pair = _extreme_levels(next(c for c in choices if np.count_nonzero(c) > 1), middle)
        else:
            pair = _round_step(variable, houses[name], typical_of(fit)[name])
        before, after = typical_with(fit, {name: np.array(pair)})
        is_confounded = bool(fit.support.is_endless(after - before))
        headline = Contrast(*pair, price_change(fit, {name: np.array(pair)}), is_confounded)
    if isinstance(variable, Category):
        is_named = np.isin(at, [headline.start, headline.end] if headline else [])
        shown = np.lexsort([-counts, weights == 0, ~is_named])[:MOST_LEVELS]
        shown = shown[np.argsort(middle[shown])]
        at, middle, differences, counts = (
            each[shown] for each in (at, middle, differences, counts)
        )
    margin = fit.bands.margin(differences) if fit.bands else np.zeros(len(at))
    ends = middle + np.array([0, -1, 1])[:, None] * margin
    middle, low, high = np.expm1(np.minimum(ends, 20)) if fit.design.spec.log_target else ends
    return Effect(variable, of.importance, at, middle, low, high, counts, headline)


def _comparable(support: Support, rows: Floats, counts: Floats) -> Floats:
    """Zero the counts of values that other columns fix, such as a town with its own station.

    In the average, one such value would make every band endless.
    """
    commonest = np.argsort(-counts, kind="stable")[:5]
    white = rows @ support.whitening
    near = (np.linalg.norm(white - white[j], axis=1) <= ENDLESS for j in commonest)
    return np.asarray(max((counts * each for each in near), key=np.sum))


def _importance(effect: Floats, counts: Floats) -> float:
    """Measure an effect's spread, without its outer 1%, so that one odd house cannot lead."""
    ends = np.quantile(effect, [0.01, 0.5, 0.99], weights=counts, method="inverted_cdf")
    return float(np.average(np.abs(effect.clip(ends[0], ends[2]) - ends[1]), weights=counts))


def _grid(variable: Quantity | Category, values: Floats, m: int) -> tuple[Floats, Floats]:
    """Choose where to draw the effect, and the houses there. An outlier is not drawn."""
    if isinstance(variable, Category):
        return np.arange(float(len(variable.labels))), np.array(variable.counts, dtype=float)
    values = np.where(np.isnan(values), variable.median, values)
    at = np.unique(values)
    if len(at) > GRID:
        low, high = np.quantile(values, [0.005, 0.995], method="nearest")
        at = np.unique(np.linspace(low, high, GRID))
    nearest = np.searchsorted((at[1:] + at[:-1]) / 2, values)
    return at, np.bincount(nearest, minlength=len(at)).astype(float) * m / len(values)


def _extreme_levels(counts: Floats, effect: Floats) -> tuple[float, float]:
    """Find the cheapest and the most expensive of the common levels."""
    common = np.flatnonzero(counts >= min(np.sort(counts)[-2], max(counts.sum() * COMMON, 5)))
    return float(common[effect[common].argmin()]), float(common[effect[common].argmax()])


def _round_step(variable: Quantity, values: Floats, typical: float) -> tuple[float, float]:
    """Step up from the typical value by a round amount, or up to it if no house lies so high.

    The amount is the power of ten just below the distance that houses usually lie from it. A
    date steps by a year, or by a month if the sales span less than two years. A step that would
    end where there are no houses, as between 0 and the years of renovation, goes on to them.
    """
    distances = np.abs(values[~np.isnan(values)] - typical)
    distances = distances[distances > 1e-5 * abs(typical)]  # as the typical value is rounded
    usual = np.median(distances) if len(distances) else (variable.high - variable.low) or 1.0
    step = 10.0 ** np.floor(np.log10(usual) + 1e-9)
    if variable.source.kind == "date":
        step = 1.0 if variable.high - variable.low >= 2 else 1 / 12
    is_up = typical + step <= variable.high or typical - step < variable.low
    end = typical + step if is_up else typical - step
    beyond = values[values > typical] if is_up else values[values < typical]
    if len(beyond) and np.abs(beyond - end).min() > step / 2:
        end = float(np.quantile(beyond, 0.5, method="nearest"))
    return min(typical, end), max(typical, end)


def elasticity(fit: FittedModel) -> tuple[str, float] | None:
    """Find the most important column that enters by its logarithm alone, and give its θ."""
    encoder, sizes = (
        fit.design.encoder,
        effects.per_deviation(fit.problem.exact, fit.problem.data),
    )
    logged = {
        span.start: term.of.source.name
        for term, span in zip(encoder.terms, encoder.spans, strict=True)
        if isinstance(term, Transform) and term.function == "log" and term.of.low > 0
        if len(encoder.groups[term.of.source.name]) == 1
    }
    j = max(logged, key=lambda j: abs(sizes[j]), default=None)
    return None if j is None else (logged[j], float(fit.problem.exact.coefficients[j]))
