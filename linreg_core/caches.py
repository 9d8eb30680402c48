"""Results that are computed once and kept. A result lives on the object that it was computed from.

So it goes when that object goes, and one visitor never sees another's.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def cached(size: int = 1) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Keep a function's latest `size` results on its first argument.

    The other arguments are the key, so the function must depend on nothing else, and they must be
    frozen. They are compared with ==, and need no hash.
    """

    def decorate(compute: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        name = f"{compute.__module__}.{compute.__qualname__}"

        @wraps(compute)
        def look_up(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
            store, key = arguments[0].__dict__, (arguments[1:], keywords)
            entry: tuple[object, Value] | None
            entry = next((kept for kept in store.get(name, []) if kept[0] == key), None)
            if entry is None:
                entry = key, compute(*arguments, **keywords)
            others = [kept for kept in store.get(name, []) if kept is not entry]
            store[name] = [entry, *others][:size]
            return entry[1]

        return look_up

    return decorate


class once(Generic[Value]):
    """A property that is computed once.

    It is `cached_property` without the lock with which Python 3.11 makes visitors wait for each
    other.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, owner: object, _class: type | None = None) -> Value:
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value
