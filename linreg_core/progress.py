"""How long work reports the share of itself that is done, from 0 to 1."""

from collections.abc import Callable

Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    """Ignore a report of progress, since nobody is waiting."""
