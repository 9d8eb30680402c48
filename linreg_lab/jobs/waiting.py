"""How long work tells whoever is waiting how far it is, and learns that nobody is any more."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Event, Timer
from typing import TypeVar

from linreg_core.progress import Progress, unwatched

T = TypeVar("T")
R = TypeVar("R")
AT_ONCE = 2  # more would multiply a wide model's memory

listener: ContextVar[Progress] = ContextVar("listener", default=unwatched)


class Abandoned(Exception):
    """Nobody wants the result any more."""


def report(done: float) -> None:
    listener.get()(done)


def check() -> None:
    """Stop here if nobody wants the result, and report no progress."""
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


def side_by_side(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Do the items on two threads.

    That is for work that is mostly numpy's, which frees Python's lock. Progress is the items done.
    """
    whole, results = listener.get(), list[R]()

    def one(item: T) -> R:
        listener.set(lambda _done: whole(math.nan))
        check()
        return work(item)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        for future in [pool.submit(copy_context().run, one, item) for item in items]:
            results.append(future.result())
            report(len(results) / len(items))
    return results


class Turns:
    """Jobs that come at once go one by one: fighting over Python's lock, they would all end as
    late as the last. A job that outlasts its turn goes on beside the next."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._queue: list[Event] = []

    @contextmanager
    def taken(self) -> Iterator[None]:
        is_called = Event()
        self._queue.append(is_called)

        def give_up() -> None:
            with suppress(ValueError, IndexError):
                self._queue.remove(is_called)
                self._queue[0].set()

        timer = Timer(self._seconds, give_up)
        try:
            while self._queue[0] is not is_called:
                is_called.wait(self._seconds)
                check()
            timer.start()
            yield
        finally:
            timer.cancel()
            give_up()


@cache
def one_thread_each() -> None:
    """Give BLAS one thread, in the server and the command.

    Its threads spin on small matrices, and on shared cores they make a job several times slower.
    """
    import numpy  # noqa: F401  # whose BLAS must be loaded to be told
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")
