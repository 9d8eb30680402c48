"""Reading a JSON object, in which each value must be of the type that is asked for."""

from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np

from linreg_core.arrays import Floats

Json = dict[str, Any]
T = TypeVar("T")


class Damaged(Exception):
    """A value is missing, of another type, or at odds with the rest."""


def require(is_sound: object) -> None:
    if not is_sound:
        raise Damaged


def _checked(value: Any, kind: type[T]) -> T:
    require(type(value) is kind)  # to `isinstance`, true is a number
    checked: T = value
    return checked


class JsonObject:
    def __init__(self, value: Any) -> None:
        self._values = _checked(value, dict)

    def get(self, key: str, kind: type[T]) -> T:
        return _checked(self._values.get(key), kind)

    def optional(self, key: str, kind: type[T]) -> T | None:
        require(key in self._values)
        return None if self._values[key] is None else self.get(key, kind)

    def has(self, key: str) -> bool:
        """Say whether a key is there, since an earlier version may lack it."""
        return key in self._values

    def flag(self, key: str, usual: bool) -> bool:
        """Read a switch, which version 1 lacks."""
        return self.get(key, bool) if key in self._values else usual

    def choice(self, key: str, choices: Collection[T]) -> T:
        found = [each for each in choices if each == self.get(key, str)]
        require(found)
        return found[0]

    def several(self, key: str, kind: type[T]) -> tuple[T, ...]:
        return tuple(_checked(item, kind) for item in self.get(key, list))

    def array(self, key: str, dimensions: int = 1) -> Floats:
        cells = np.array(self._values.get(key), dtype=object)
        require(cells.ndim == dimensions and set(map(type, cells.flat)) <= {int, float})
        array = cells.astype(float)
        require(np.isfinite(array).all())
        return array

    def number(self, key: str) -> float:
        return float(self.array(key, 0))

    def numbers(self, key: str) -> tuple[float, ...]:
        return tuple(self.array(key).tolist())

    def record(self, key: str) -> "JsonObject":
        return JsonObject(self._values.get(key))

    def records(self, key: str) -> list["JsonObject"]:
        return list(map(JsonObject, self.get(key, list)))
