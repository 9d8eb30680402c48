"""The models tried so far, side by side on the rows that they all have."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.validation import gain
from linreg_lab.experiment.settings import Settings
from linreg_lab.model.automatic.improving import Gain
from linreg_lab.model.timing import Later
from linreg_lab.model.validation import FEWEST_ROWS, Validation

Origin = Literal["start", "improved", "yours"]


@dataclass(frozen=True)
class Tried:
    origin: Origin
    number: int  # among those of its origin
    settings: Settings  # with the descent that it last had
    is_draft: bool = False  # the user is still choosing, so the next model replaces it


@dataclass(frozen=True)
class Standing:
    tried: Tried
    is_current: bool
    error: float  # held out, mean absolute, in money: the verdict's
    shared_error: float  # on the rows that all the models have
    later_error: float | None  # on the latest sales, if they are dated
    is_best: bool
    is_tie: bool  # with the best


@dataclass(frozen=True)
class Comparison:
    standings: list[Standing]
    rows: int
    has_same_rows: bool


def as_model(settings: Settings) -> Settings:
    """Keep only what decides the minimum. The scaling does so under ridge."""
    model = Settings(settings.reading, settings.model)
    return model.changed(scaling=settings.descent.scaling) if settings.model.ridge else model


def compare(
    validated: list[tuple[Tried, Validation]], later: list[Later | None], current: Settings
) -> Comparison | None:
    """Rank the models, or give none if the models have too few rows in common."""
    rows = reduce(np.intersect1d, (found.rows for _settings, found in validated))
    if len(rows) < FEWEST_ROWS:
        return None
    places = [found.rows.searchsorted(rows) for _settings, found in validated]
    errors = [found.errors[at] for (_, found), at in zip(validated, places, strict=True)]
    best = min(errors, key=np.mean)

    def is_tie(own: Floats) -> bool:
        return own is not best and not Gain(*gain(own, best), len(rows)).is_clear

    standings = [
        Standing(
            tried,
            as_model(tried.settings) == as_model(current),
            found.scores[1].mae,
            float(own.mean()),
            latest.scores.mae if latest else None,
            own is best,
            is_tie(own),
        )
        for (tried, found), own, latest in zip(validated, errors, later, strict=True)
    ]
    has_same_rows = all(len(found.rows) == len(rows) for _tried, found in validated)
    return Comparison(standings, len(rows), has_same_rows)
