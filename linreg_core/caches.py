"""Results that are computed once and kept."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """The results for the latest few keys. Keys are compared with ==, so they need no hash."""

    def __init__(self, size: int = 1) -> None:
        self._size = size
        self._kept: list[tuple[Key, Value]] = []

    def get(self, key: Key, compute: Callable[[], Value]) -> Value:
        entry = next((entry for entry in self._kept if entry[0] == key), None) or (key, compute())
        self._kept = [entry, *(other for other in self._kept if other is not entry)][: self._size]
        return entry[1]

    def values(self) -> list[Value]:
        return [value for _key, value in self._kept]

    def clear(self) -> None:
        self._kept = []


class once(Generic[Value]):
    """`cached_property` less the lock with which Python 3.11 makes visitors wait for each other."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, owner: object, _class: type | None = None) -> Value:
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value
