"""The starting model's columns and logarithms, chosen by one criterion.

`linreg_core.elimination` has the criterion. It is applied to the price and to its logarithm, and
the better of the two models is kept.
"""

from dataclasses import dataclass, replace

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.elimination import centred_gram, eliminate
from linreg_lab.model.columns import roles
from linreg_lab.model.columns.copies import near_copies
from linreg_lab.model.columns.helpfulness import help_alone
from linreg_lab.model.design import Design
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms import logarithms
from linreg_lab.model.terms.encoder import MOST_MODEL_COLUMNS, Encoder
from linreg_lab.model.terms.parts import parts_of
from linreg_lab.model.terms.single import Levels, Transform
from linreg_lab.model.terms.variables import MOST_COMMON_LEVELS, Quantity
from linreg_lab.reading.table import Table
from linreg_lab.text.i18n import Message

SAMPLE_ROWS = 15_000  # on which a larger table is judged
RANKING_ROWS = 3_000  # by which the candidates are put in order
MOST_CELLS = 10_000_000  # of the matrix on which columns are tried
NO_HELP = Message("adds too little to what the other columns say")
REDUNDANT = Message("the other columns determine it")
NO_ROOM = Message("no room within the limit of {n:,} model columns", n=MOST_MODEL_COLUMNS)
MANY_LEVELS = Message(
    "too many levels for a model column each, and the commonest {n} add too little",
    n=MOST_COMMON_LEVELS,
)
UNHELPFUL = (NO_HELP, REDUNDANT, NO_ROOM, MANY_LEVELS)


@dataclass(frozen=True)
class Candidate:
    """Columns that stay or go together: one, or a longitude with its latitude."""

    names: tuple[str, ...]
    is_log: bool = False


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The columns that nothing rules out, among which the criterion chooses."""

    table: Table
    spec: ModelSpec  # with the target, and how levels are pooled
    names: list[str]
    required: list[str]  # those of them that stay whatever they are worth
    may_log: bool

    def relearned(self, design: Design, rows: Ints) -> Design:
        """Choose and learn a model from some of a design's rows, as if they were the whole file."""
        target = self.table[design.target.name]
        usable = rows[target.values[rows] > (0 if self.may_log else -np.inf)]
        spec = select(self, self.table.shuffled(usable, SAMPLE_ROWS))[0]
        if not spec.features:
            return design.relearned(rows)
        return Design(self.table, spec, target, Encoder.learn(self.table, spec, usable), usable)


def select(shortlist: Shortlist, rows: Ints) -> tuple[ModelSpec, dict[str, Message]]:
    """Choose the features and the logarithms, on some `rows` in their shuffled order.

    Returns the model, and the reason for each column that is left out.
    """
    table, spec, may_log = shortlist.table, shortlist.spec, shortlist.may_log
    names, required = shortlist.names, shortlist.required
    target = table[spec.target or ""]
    if not names or len(rows) < 3 or not np.ptp(target.values[rows]):
        return replace(spec, features=tuple(required)), dict.fromkeys(names, NO_HELP)
    # The fewer the rows, the fewer levels are common enough to need a column.
    width = sum(min(len(table[name].levels), MOST_COMMON_LEVELS) or 1 for name in names)
    rows = np.sort(rows[: MOST_CELLS // min(width, MOST_MODEL_COLUMNS)])
    prices = target.values[rows] / np.abs(target.values[rows]).max()
    targets = [prices, np.log(prices)] if may_log else [prices]
    encoders = _within_the_limit(shortlist, rows)
    copies = near_copies(table, [target], rows)
    weights = 1 / np.bincount(copies)[copies]  # so that a house counts once, however often listed
    gram, groups = _cross_products(table, encoders, targets, rows, weights)

    skewed = [n for n in names if may_log and logarithms.is_skewed(table[n], rows)]
    found = {}
    for is_log in (False, True) if may_log else (False,):
        if is_log:  # left straight, a long tail would be priced exponentially
            own = {c: at for c, at in groups.items() if c.is_log or c.names[0] not in skewed}
        else:
            own = {c: at for c, at in groups.items() if not c.is_log}
        rivals = [(replace(c, is_log=False), c) for c in own if c.is_log]
        kept = [c for c in own if c.names[0] in required]
        at = is_log - len(targets)
        found[is_log] = eliminate(gram, at, weights.sum(), own, kept, rivals, len(names))
    # On the logarithm, the likelihood of the prices themselves has this further term.
    is_log = may_log and (
        spec.log_target or found[True].criterion + 2 * weights @ targets[1] < found[False].criterion
    )

    chosen = found[is_log].kept
    features = tuple(name for name in names if any(name in each.names for each in chosen))
    if is_log:
        logged = [each.names[0] for each in chosen if each.is_log]
        spec = logarithms.with_logarithms(spec, [name for name in features if name in logged])
    reasons = dict.fromkeys(names, NO_ROOM)
    for each in encoders:
        has_many = len(table[each.names[0]].levels) > MOST_COMMON_LEVELS
        reason = MANY_LEVELS if has_many else NO_HELP
        reasons |= dict.fromkeys(
            each.names, REDUNDANT if each in found[is_log].redundant else reason
        )
    left_out = {name: why for name, why in reasons.items() if name not in features}
    return replace(spec, features=features), left_out


def _within_the_limit(shortlist: Shortlist, rows: Ints) -> dict[Candidate, Encoder]:
    """Encode the candidates for which there is room, those that say most by themselves first."""
    table, spec, may_log = shortlist.table, shortlist.spec, shortlist.may_log
    names, required = shortlist.names, shortlist.required
    shuffled = table.shuffled(rows, RANKING_ROWS)
    prices = table[spec.target or ""].values[shuffled]
    y = np.log(prices) if may_log else prices
    helps = {name: help_alone(table[name], y, shuffled) for name in names}
    position = roles.position(table) or ()
    together = position if set(position) <= set(names) else ()
    found, room = {}, MOST_MODEL_COLUMNS
    for name in sorted(names, key=lambda name: (name not in required, -round(helps[name], 6))):
        candidate = Candidate(together if name in together else (name,))
        plain = ModelSpec(features=candidate.names, fewest_per_level=spec.fewest_per_level)
        if candidate in found:
            continue
        encoder = Encoder(tuple(part.learn(table, rows) for part in parts_of(table, plain)))
        if len(encoder.names) <= room:
            found[candidate], room = encoder, room - len(encoder.names)
            variable = encoder.variables[name]
            has_log = may_log and name not in together and logarithms.can_take_log(table[name])
            if has_log and isinstance(variable, Quantity):
                found[replace(candidate, is_log=True)] = Encoder((Transform(variable, "log"),))
    return found


def _cross_products(
    table: Table,
    encoders: dict[Candidate, Encoder],
    targets: list[Floats],
    rows: Ints,
    weights: Floats,
) -> tuple[Floats, dict[Candidate, Ints]]:
    """Give the weighted cross-products of the centred model columns and then the targets, with
    each candidate's positions among them."""
    ends = np.cumsum([0, *(len(each.names) for each in encoders.values())])
    groups = {each: np.arange(ends[j], ends[j + 1]) for j, each in enumerate(encoders)}
    groups_of_levels, numbers, at = list[tuple[Ints, Ints]](), list[Floats](), list[int]()
    for candidate, encoder in encoders.items():
        houses, term = encoder.houses(table, rows), encoder.terms[0]
        if isinstance(term, Levels):
            groups_of_levels.append((groups[candidate], term.column_of(houses)))
        else:
            X = encoder.encode(houses)
            numbers += [*(X / np.abs(X).max(axis=0).clip(1e-300)).T]  # so that any can be squared
            at += groups[candidate].tolist()
    at += range(ends[-1], ends[-1] + len(targets))
    return centred_gram(
        np.array([*numbers, *targets]), np.array(at), groups_of_levels, weights
    ), groups
