"""House prices by linear regression and gradient descent. docs/notebooks.md has the manual."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linreg_lab.notebook.fit import DataError, Fit, SavedModel, fit, load

__all__ = ["DataError", "Fit", "SavedModel", "fit", "load"]


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that the command can answer `--help` without loading
    pandas.
    """
    if name not in __all__:
        raise AttributeError(f"module 'linreg_lab' has no attribute '{name}'")
    return getattr(import_module("linreg_lab.notebook.fit"), name)


def __dir__() -> list[str]:
    return __all__
