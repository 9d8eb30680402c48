"""What drives the price: one importance and one effect for each of the file's columns.

An effect is how the model's output moves as one column is set to each value for the same houses.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core import effects, inference
from linreg_core.arrays import Floats
from linreg_lab.model.encoder import Encoder
from linreg_lab.model.terms import Curve
from linreg_lab.model.variables import Category, Houses, Quantity
from linreg_lab.training.trial import Trial

SURE = 1.96  # standard errors, for 95%
GRID, COMPANY = 41, 24  # points of a curve; houses that each is averaged over
MOST_LEVELS = 15
ENDLESS = 100  # times the noise of one house, as a standard error
OVERLAP = 0.2  # of a column's effect is its own, at most


@dataclass(frozen=True)
class Contrast:
    """The change from one value to another, with its 95% interval: in money, or as a share."""

    kind: Literal["slope", "peak", "levels"]
    start: float
    end: float
    change: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Effect:
    """Against the average house: in money, or as a share if the target is a logarithm."""

    variable: Quantity | Category
    importance: float  # its mean distance from the median house's effect
    at: Floats  # values, or positions among the labels
    middle: Floats
    low: Floats
    high: Floats
    houses: Floats  # how many are nearest to each of `at`
    headline: Contrast | None
    is_confounded: bool  # other columns fix its headline's values, as streets do a town


def drivers(trial: Trial) -> list[Effect]:
    """The most important first."""
    houses = trial.design.houses(trial.design.picture_rows)
    found = [_effect(trial, name, houses) for name in trial.design.encoder.variables]
    return sorted(found, key=lambda effect: -effect.importance)


def _effect(trial: Trial, name: str, houses: Houses) -> Effect:
    encoder, is_log = trial.design.encoder, trial.design.spec.log_target
    variable, columns = encoder.variables[name], encoder.groups[name]
    own = Encoder(tuple(term for term in encoder.terms if variable in term.variables))
    theta, whitening = (
        trial.model.coefficients[columns],
        trial.basis.support(trial.problem).whitening[columns],
    )
    noise = inference.noise(trial.problem) or 0.0

    def rows_at(values: Floats) -> Floats:
        company = min(COMPANY if len(own.variables) > 1 else 1, len(houses[name]))
        crossed = {other: np.tile(houses[other][:company], len(values)) for other in own.variables}
        X = own.encode(crossed | {name: np.repeat(values, company)})
        return np.asarray(X.reshape(len(values), company, -1).mean(axis=1))

    def interval(differences: Floats) -> Floats:
        change, margin = (
            differences @ theta,
            SURE * noise * np.linalg.norm(differences @ whitening, axis=-1),
        )
        ends = np.array([change, change - margin, change + margin])
        return np.expm1(np.minimum(ends, 20)) if is_log else ends

    at, counts = _grid(variable, houses[name], trial.design.m)
    rows = rows_at(at)
    weights = _comparable(rows @ whitening, counts)
    middle, low, high = interval(rows - np.average(rows, axis=0, weights=weights))
    headline, is_confounded = None, False
    if found := _ends(variable, at, weights if np.count_nonzero(weights) > 1 else counts, middle):
        kind, start, end, per = found
        difference = np.diff(rows_at(np.array([start, end])), axis=0)[0]
        change = interval(difference * per).tolist()
        is_confounded = bool(np.linalg.norm(difference @ whitening) > ENDLESS)
        headline = Contrast(kind, start, start + (end - start) * per, *change)
    importance = _importance(rows @ theta, counts)
    if isinstance(variable, Category):
        is_named = np.isin(at, [headline.start, headline.end] if headline else [])
        shown = np.lexsort([-counts, weights == 0, ~is_named])[:MOST_LEVELS]
        shown = shown[np.argsort(middle[shown])]
        at, middle, low, high, counts = (each[shown] for each in (at, middle, low, high, counts))
    return Effect(variable, importance, at, middle, low, high, counts, headline, is_confounded)


def _comparable(whitened: Floats, counts: Floats) -> Floats:
    """`counts`, but 0 for values that other columns fix, such as a town with its own station.
    In the average, one such value would make every band endless."""
    commonest = np.argsort(-counts, kind="stable")[:5]
    near = (np.linalg.norm(whitened - whitened[j], axis=1) <= ENDLESS for j in commonest)
    return np.asarray(max((counts * each for each in near), key=np.sum))


def _importance(effect: Floats, counts: Floats) -> float:
    """The rarest hundredth counts as the next, so that one house's roof cannot lead."""
    ends = np.quantile(effect, [0.01, 0.5, 0.99], weights=counts, method="inverted_cdf")
    return float(np.average(np.abs(effect.clip(ends[0], ends[2]) - ends[1]), weights=counts))


def _grid(variable: Quantity | Category, values: Floats, m: int) -> tuple[Floats, Floats]:
    """Where to draw the effect, and the houses there. An outlier is not drawn."""
    if isinstance(variable, Category):
        return np.arange(float(len(variable.labels))), np.array(variable.counts, dtype=float)
    values = np.where(np.isnan(values), variable.median, values)
    if len(at := np.unique(values)) > GRID:
        low, high = np.quantile(values, [0.005, 0.995], method="nearest")
        at = np.unique(np.linspace(low, high, GRID))
    nearest = np.searchsorted((at[1:] + at[:-1]) / 2, values)
    return at, np.bincount(nearest, minlength=len(at)).astype(float) * m / len(values)


def _ends(
    variable: Quantity | Category, at: Floats, counts: Floats, effect: Floats
) -> tuple[Literal["slope", "peak", "levels"], float, float, float] | None:
    """Two values that sum up the effect, and the share of the way between that is spoken of."""
    if len(at) < 2:
        return None
    if isinstance(variable, Category):
        common = np.flatnonzero(counts >= min(np.sort(counts)[-2], max(counts.sum() / 100, 5)))
        return "levels", at[common[effect[common].argmin()]], at[common[effect[common].argmax()]], 1
    first, last = np.searchsorted(np.cumsum(counts) / counts.sum(), [0.1, 0.9])
    first, last = (first, last) if first < last else (0, len(at) - 1)
    usual = effect[first : last + 1]
    if np.ptp(usual) > 1.5 * abs(usual[-1] - usual[0]):
        return "peak", at[first + usual.argmin()], at[first + usual.argmax()], 1
    width = at[last] - at[first]
    step = 10.0 ** np.floor(np.log10(width / 2))
    if (at % 1 == 0).all():
        step = width if len(at) == 2 else max(step, 1)
    return "slope", at[first], at[last], step / width


def overlapping(trial: Trial) -> list[str]:
    """Columns whose effect others could mostly stand in for, or whose sign those have turned."""
    data, groups, found = trial.problem.data, trial.design.encoder.groups, set[int]()
    whitening = trial.basis.support(trial.problem).whitening
    for at in (at for at in groups.values() if not trial.problem.ridge):
        theta = trial.model.coefficients[at] / (np.abs(trial.model.coefficients[at]).max() or 1)
        alone = np.square(data.factor[1:, 1 + at] @ theta).sum()
        own = np.square(np.linalg.lstsq(whitening[at], theta)[0]).sum()
        if own < OVERLAP * alone:
            found.add(int(at[0]))
    single = {int(at[0]) for at in groups.values() if len(at) == 1}
    for reversal in effects.reversals(trial.model, data):
        if reversal.column in single:
            found |= {reversal.column, reversal.partner}
    return [name for name, at in groups.items() if found & set(at.tolist())]


def elasticity(trial: Trial) -> tuple[str, float] | None:
    """The weightiest column that enters by its logarithm alone, and its θ."""
    encoder, sizes = (
        trial.design.encoder,
        effects.per_deviation(trial.problem.exact, trial.problem.data),
    )
    logged = {
        span.start: term.of.source.name
        for term, span in zip(encoder.terms, encoder.spans, strict=True)
        if isinstance(term, Curve) and term.function == "log" and term.of.low > 0
        if len(encoder.groups[term.of.source.name]) == 1
    }
    j = max(logged, key=lambda j: abs(sizes[j]), default=None)
    return None if j is None else (logged[j], float(trial.problem.exact.coefficients[j]))
