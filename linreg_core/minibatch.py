"""Mini-batches as a source of gradients: each sees a few real rows, so J can also rise."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.errors import DataError
from linreg_core.progress import Progress, unwatched
from linreg_core.scaling import Scaling

MOST_CELLS = 100_000_000  # read over a whole run, as steps × batch size × parameters
OPEN_ENDED_STEPS = 1_000  # "until converged": with a fixed α, the noise seldom lets it


@dataclass(frozen=True, eq=False)
class Batches:
    """`rows(indices)` gives the unscaled X and y of some of the m rows, and any weights."""

    rows: Callable[[Ints], tuple[Floats, ...]]
    m: int
    size: int
    scaling: Scaling
    ridge: float | Floats = 0.0  # one λ, or one for each feature
    seed: int = 0
    progress: Progress = unwatched

    def __post_init__(self) -> None:
        if not isinstance(self.size, Integral) or self.size < 1:
            raise DataError("The batch size must be a whole number, 1 or more.")

    def most_steps(self, is_open_ended: bool) -> int:
        parameters = len(self.scaling.shift) + 1
        most = max(1, MOST_CELLS // ((self.size + parameters) * parameters))
        return min(most, OPEN_ENDED_STEPS) if is_open_ended else most

    def gradients(self, steps: int) -> Callable[[Floats], Floats]:
        """Make a function that gives the gradient on the next batch at each call."""
        dealt = self._dealt(steps + 1)
        penalty = np.append(0, np.full(len(self.scaling.shift), self.ridge / self.m))

        def on_next_batch(theta: Floats) -> Floats:
            X, y, w = next(dealt)
            rows = np.column_stack([np.ones(len(y)), X])
            found: Floats = (w * (theta @ rows.T - y)) @ rows / len(y) + penalty * theta
            return found

        return on_next_batch

    def _dealt(self, count: int) -> Iterator[tuple[Floats, ...]]:
        """Scaled batches, from one shuffle of the rows after another."""
        rng, deck = np.random.default_rng(self.seed), np.empty(0, dtype=np.int64)
        together = max(1, 8192 // self.size)  # batches fetched in one call
        for done in range(0, count, together):
            self.progress(done / count)
            needed = self.size * min(together, count - done)
            if shuffles := range(-((len(deck) - needed) // self.m)):
                deck = np.concatenate([deck, *(rng.permutation(self.m) for _ in shuffles)])
            X, y, *weights = self.rows(deck[:needed])
            w = weights[0] if weights else np.ones(needed)
            X, y, deck = self.scaling.apply(X), self.scaling.apply_to_target(y), deck[needed:]
            for first in range(0, needed, self.size):
                yield tuple(each[first : first + self.size] for each in (X, y, w))
