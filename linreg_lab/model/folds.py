"""Which rows are held out together."""

import numpy as np

from linreg_core.arrays import Ints
from linreg_core.validation import FOLDS
from linreg_lab.reading.table import Table

FEWEST_ROWS = 2 * FOLDS


def fold_positions(table: Table, rows: Ints, originals: Ints) -> list[Ints]:
    """Deal the table's shuffled rows into folds, so that all its models are judged alike.

    A near-copy goes with its original. The result has positions among `rows`.
    """
    if len(np.unique(originals)) < FEWEST_ROWS:  # as when the target has two values
        originals = np.arange(len(rows))
    fold_of = table.places[rows[originals]] % FOLDS
    found = (np.flatnonzero(fold_of == fold) for fold in range(FOLDS))
    return [positions for positions in found if 0 < len(positions) < len(rows)]
