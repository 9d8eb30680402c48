"""How long work tells whoever is waiting how far it is, and learns that nobody is any more."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Event

from linreg_core.progress import Progress, unwatched

listener: ContextVar[Progress] = ContextVar("listener", default=unwatched)


class Abandoned(Exception):
    """Nobody wants the result any more."""


def report(done: float) -> None:
    listener.get()(done)


def check() -> None:
    """A place to stop, with no news of progress."""
    listener.get()(math.nan)


@contextmanager
def part(first: float, share: float) -> Iterator[None]:
    """Work inside reports from 0 to 1, which is this part of the whole."""
    whole = listener.get()
    whole(first)
    token = listener.set(lambda done: whole(first + share * done))
    try:
        yield
    finally:
        listener.reset(token)


@contextmanager
def until(unwanted: Event) -> Iterator[None]:
    """Work inside stops at its first report after this is set."""
    whole = listener.get()

    def hear(done: float) -> None:
        if unwanted.is_set():
            raise Abandoned
        whole(done)

    token = listener.set(hear)
    try:
        yield
    finally:
        listener.reset(token)


@cache
def one_thread_each() -> None:
    """For the server and the command. BLAS's threads spin on small matrices, and on shared
    cores they make a job several times slower."""
    import numpy  # noqa: F401  # whose BLAS must be loaded to be told
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")
