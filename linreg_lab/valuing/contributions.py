"""What makes up one house's price."""

import numpy as np

from linreg_lab.model.appraiser import Appraiser
from linreg_lab.model.design import in_money
from linreg_lab.model.typical import House, as_houses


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
