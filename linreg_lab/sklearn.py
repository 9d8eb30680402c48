"""The same fit as a scikit-learn estimator. It needs `pip install "linreg-lab[sklearn]"`."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from linreg_core.arrays import Floats
from linreg_lab.notebook.fit import fit
from linreg_lab.reading.frames import column_name
from linreg_lab.reading.table import unique_names
from linreg_lab.valuing.views.estimates import cautions


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The arguments are those of `linreg_lab.fit`, whose result is kept as `fit_`.

    `settings` holds any that has no argument of its own here.
    """

    def __init__(
        self,
        improve: bool = False,
        features: Sequence[str] | None = None,
        ridge: float = 0.0,
        scaling: str = "zscore",
        degree: int = 1,
        log_target: bool | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.improve, self.features, self.ridge, self.scaling = improve, features, ridge, scaling
        self.degree, self.log_target, self.settings = degree, log_target, settings

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the prices `y`, of shape (m,), to `X`, of shape (m, n). Its cells may be text."""
        if twice := sorted(set(self.settings or ()) & set(self.get_params(deep=False))):
            raise ValueError(f"Give {', '.join(twice)} as an argument, and not in `settings`.")
        frame, name = self._frame(X, reset=True), str(getattr(y, "name", None) or "target")
        target = unique_names(list(map(column_name, [*frame.columns, name])))[-1]
        own = {n: getattr(self, n) for n in ("ridge", "scaling", "degree", "log_target")}
        frame = frame.assign(**{target: column_or_1d(y, dtype=float, warn=True)})
        found = fit(frame, target, self.features, **own, **(self.settings or {}))
        self.fit_ = found.improve() if self.improve else found
        return self

    def predict(self, X: Any) -> Floats:
        """Estimate each row. A scorer takes no gaps, so a row that has no price gets the nearest
        of the training prices, with a warning."""
        check_is_fitted(self)
        found, design = self.fit_._priced(self._frame(X, reset=False)).estimates, self.fit_.design
        is_refused = np.isnan(found.price)
        if is_refused.any():
            warnings.warn(
                f"Rows with no price: {is_refused.sum():,}. They get the nearest training price "
                f"instead. The first is row {is_refused.argmax():,}. "
                + cautions(found)[is_refused.argmax()],
                stacklevel=2,
            )
        seen = design.target.values[design.rows]
        nearest = np.nan_to_num(found.unchecked, nan=np.median(seen)).clip(seen.min(), seen.max())
        return np.where(is_refused, nearest, found.price)

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """Named columns match by name, in any order; others by their position."""
        is_named = isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)
        if is_named and not reset and hasattr(self, "feature_names_in_"):
            return pd.DataFrame(X).reset_index(drop=True)
        X = X.toarray() if hasattr(X, "toarray") else X
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=1 + reset)
        validate_data(self, X, reset=reset, skip_check_array=True)
        frame = pd.DataFrame(X).reset_index(drop=True).infer_objects()
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(frame.shape[1])])
        return frame.set_axis(list(names), axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags
