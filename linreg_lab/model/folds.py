"""Which rows are held out together."""

import numpy as np

from linreg_core.arrays import Ints
from linreg_core.validation import FOLDS, folds
from linreg_lab.reading.table import Table

FEWEST_ROWS = 2 * FOLDS
# Seeds. An error from the folds that chose a model would flatter it.
JUDGING, CHOOSING = 0, 1


def fold_positions(table: Table, rows: Ints, originals: Ints, seed: int) -> list[Ints]:
    """A row's fold is fixed by its place in the table, so that all models are judged alike.

    But a near-copy goes with its original.
    """
    if len(np.unique(originals)) < FEWEST_ROWS:  # as when the target has two values
        originals = np.arange(len(rows))
    fold_of = np.empty(len(table), dtype=np.int8)
    for fold, members in enumerate(folds(len(table), seed)):
        fold_of[members] = fold
    found = (np.flatnonzero(fold_of[rows[originals]] == fold) for fold in range(FOLDS))
    return [positions for positions in found if 0 < len(positions) < len(rows)]
